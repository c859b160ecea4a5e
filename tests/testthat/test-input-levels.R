test_that("a call sees a factor's own levels, whatever a resample holds", {
  d <- data.frame(o = ordered(rep(c(1:3, 5:6), c(20, 20, 1, 20, 20)), 1:6))
  d$s <- factor(rep_len(c(" Male", " Female"), 81))
  d$g <- factor(d$o, ordered = FALSE)
  cases <- list(
    list(y ~ as.integer(o), 10 * as.integer(d$o)),
    list(y ~ I(o >= "3"), 5 * (d$o >= "3")),
    list(y ~ I(s == " Male"), 2 * (d$s == " Male")),
    list(y ~ s + as.integer(s) + as.integer(o), as.integer(d$o) - 0),
    list(y ~ relevel(g, "3"), as.integer(d$o)^2)
  )
  for (case in cases) {
    d$y <- case[[2]]
    for (learner in list(learner_linear(), lm)) {
      set.seed(1)
      fit <- bag(case[[1]], d, learner, times = 20)
      expect_equal(predict(fit, d), d$y, label = deparse(case[[1]]))
    }
  }
  d$y <- cases[[1]][[2]]
  fit <- bag(y ~ as.integer(o), d, lm, times = 20)
  expect_equal(unname(coef(fit)), c(0, 10))
})
