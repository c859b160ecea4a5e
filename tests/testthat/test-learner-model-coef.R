test_that("a member that lacks a level is skipped for its interactions", {
  set.seed(1)
  for (sizes in list(c(50, 50, 6), c(6, 50, 50))) {
    d <- data.frame(g = factor(rep(c("a", "b", "c"), sizes)), x = rnorm(106))
    d$y <- d$x * c(1, 3, 11)[d$g]
    fit <- suppressWarnings(
      bag(y ~ x * g, d, lm, times = 60, replace = FALSE, fraction = 0.3)
    )
    rare <- colSums(inbag(fit)[d$g == letters[which.min(sizes)], ])
    expect_true(any(rare == 0))
    # One row of a level cannot tell its slope from its intercept.
    resamples <- apply(inbag(fit)[, rare != 1] > 0, 2, which, simplify = FALSE)
    fit <- bag(y ~ x * g, d, lm, resamples = resamples)
    expect_equal(coef(fit)[c("x:gb", "x:gc")], c("x:gb" = 2, "x:gc" = 10))
  }
})
