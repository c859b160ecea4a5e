test_that("a figure holds the estimate without each trial in turn", {
  set.seed(1)
  values <- matrix(1e9 + rnorm(20), 4)
  kept <- c(list(1:5), as.list(-(1:5)))
  slow <- function(f) sapply(kept, function(r) apply(values[, r], 1, f))
  expect_equal(mean_over_trials(values), slow(mean))
  expect_equal(variance_over_trials(values), slow(var), tolerance = 1e-6)
})

test_that("with one point the standard error of a mean is the usual one", {
  values <- c(2, 3, 5, 7, 11)
  figure <- mean_over_trials(t(values))
  expect_equal(figure_se(figure), sd(values) / sqrt(5))
  expect_equal(figure_mean(root_figure(figure)), sqrt(5.6))
  expect_equal(figure_se(root_figure(figure)), figure_se(figure) / 2 / 5.6^0.5)
})

test_that("trials, points and their interaction are each counted once", {
  set.seed(1)
  for (sd in list(c(1, 0, 1), c(0, 1, 1), c(0.3, 0.3, 2))) {
    variances <- replicate(400, {
      values <- outer(rnorm(30, sd = sd[1]), rnorm(20, sd = sd[2]), `+`) +
        rnorm(600, sd = sd[3])
      figure_se(mean_over_trials(values))^2
    })
    expect_equal(mean(variances) / sum(sd^2 / c(30, 20, 600)), 1,
      tolerance = 0.07
    )
  }
})
