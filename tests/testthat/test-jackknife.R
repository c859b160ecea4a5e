# The jackknife by its definition, from the members that left each unit out.
plain_jackknife <- function(fit, newdata) {
  members <- predict(fit, newdata, type = "members")
  absent <- inbag(fit) == 0
  shifts <- absent %*% t(members - rowMeans(members)) / rowSums(absent)
  colSums(shifts^2) * (1 - 1 / nrow(absent))
}

# The bagged stump of a table with one constant predictor is a bagged mean.
bag_mean <- function(y, ...) {
  bag(data.frame(x = numeric(length(y))), y, ...)
}

mean_se <- function(fit) {
  predict(fit, data.frame(x = 0), se.fit = TRUE)$se.fit
}

test_that("with many members the standard error is the jackknife's", {
  set.seed(1)
  data <- data.frame(x = runif(40), y = rnorm(40))
  new <- data.frame(x = c(0.2, 0.5, 0.8))
  allowance <- qt(0.975, 39) / qnorm(0.975)
  for (replace in c(TRUE, FALSE)) {
    fit <- bag(y ~ x, data, times = 20000, replace = replace)
    expect_equal(
      predict(fit, new, se.fit = TRUE)$se.fit / allowance,
      sqrt(plain_jackknife(fit, new)),
      tolerance = 0.03
    )
  }
})

test_that("a bagged mean has the textbook standard error at any fraction", {
  set.seed(2)
  y <- rexp(60)
  textbook <- sd(y) / sqrt(60) * qt(0.975, 59) / qnorm(0.975)
  schemes <- list(c(1, 1), c(1, 0.3), c(1, 2), c(0, 0.5), c(0, 0.2), c(0, 0.8))
  for (scheme in schemes) {
    fit <- bag_mean(
      y, times = 8000, replace = scheme[1] == 1, fraction = scheme[2]
    )
    expect_equal(mean_se(fit), textbook, tolerance = 0.07)
  }
})

test_that("groups are the units, and strata have their own rates", {
  set.seed(3)
  groups <- rep(1:30, each = 4)
  y <- rnorm(30)[groups] + rnorm(120, sd = 0.1)
  fit <- bag_mean(y, times = 5000, groups = groups)
  clustered <- sd(tapply(y, groups, mean)) / sqrt(30)
  expect_equal(mean_se(fit), clustered * qt(0.975, 29) / 1.96, tolerance = 0.07)

  strata <- rep(1:2, c(40, 160))
  y <- rnorm(200, mean = 100 * strata, sd = strata)
  fit <- bag_mean(y, times = 8000, strata = strata, fraction = c(1, 0.25))
  stratified <- sqrt(sum(tapply(y, strata, var) / c(40, 160)) / 4)
  expect_equal(mean_se(fit), stratified, tolerance = 0.07)
})

test_that("the pooled share is near the rows' mean, and knows its spread", {
  set.seed(4)
  data <- data.frame(x = runif(80), y = rnorm(80))
  pooled <- replicate(60, {
    fit <- bag(y ~ x, data, times = 60, replace = FALSE)
    unlist(pooled_share(fit, jackknife_design(fit$bags), NULL, new_run()))
  })
  fit <- bag(y ~ x, data, times = 6000, replace = FALSE)
  members <- predict(fit, type = "members")
  absent <- inbag(fit) == 0
  shares <- vapply(1:80, function(row) {
    values <- members[row, absent[row, ]]
    others <- absent[-row, absent[row, ]]
    shifts <- others %*% (values - mean(values)) / rowSums(others)
    sum(shifts^2) / var(values) - 79 / length(values)
  }, 0)
  # A share is a ratio, so 30 members for each row leave it a few per cent low.
  expect_equal(mean(pooled["share", ]), mean(shares), tolerance = 0.12)
  expect_equal(
    mean(pooled["se", ]) / sd(pooled["share", ]), 1, tolerance = 0.35
  )
})

test_that("overlaps and the units themselves give the same pair products", {
  set.seed(5)
  strata <- factor(rep(1:2, c(8, 12)))
  design <- jackknife_design(draw_bags(20, 7, TRUE, c(1, 0.5), strata))
  deviations <- matrix(rnorm(21), 3)
  absent <- absences(design, 1:20, 1:7)
  expected <- apply(deviations, 1, function(t) {
    terms <- outer(t, t) * crossprod(absent)
    sum(terms) - sum(diag(terms))
  })
  expect_equal(pair_products(deviations, design, NULL), expected)
  overlaps <- member_overlaps(design, 1:7)
  expect_equal(pair_products(deviations, design, overlaps), expected)
})
