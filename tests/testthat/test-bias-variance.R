decompose <- function(...) as.data.frame(decompose_bias_variance(...))

# The figures where each of three trials predicts one of `outcomes`, averaged
# over every way that they can fall.
expected_figures <- function(outcomes, chances, truth) {
  study <- list(truth = truth, noise = 1 - sum(truth^2), averages = FALSE)
  ways <- as.matrix(expand.grid(rep(list(seq_along(chances)), 3)))
  colSums(t(apply(ways, 1, function(way) {
    predictions <- lapply(outcomes[way], function(mean) list(mean = mean))
    figures <- split_squared_error(predictions, study, NULL)
    prod(chances[way]) * vapply(figures, figure_mean, 0)
  })))
}

test_that("bias and variance are unbiased even with three trials", {
  values <- c(0, 1, 5)
  chances <- c(0.5, 0.3, 0.2)
  found <- expected_figures(as.list(values), chances, matrix(1))
  centre <- sum(chances * values)
  expect_equal(found[["bias2"]], (centre - 1)^2)
  expect_equal(found[["variance"]], sum(chances * (values - centre)^2))
  expect_equal(found[["mse"]], sum(chances * (values - 1)^2))
})

test_that("noise, bias and variance add up to the expected Brier score", {
  truth <- c(0.6, 0.3, 0.1)
  forecasts <- list(c(1, 0, 0), c(0.2, 0.5, 0.3))
  chances <- c(0.7, 0.3)
  brier <- sapply(forecasts, function(p) sum(truth * colSums((diag(3) - p)^2)))
  found <- expected_figures(forecasts, chances, t(truth))
  parts <- found[c("noise", "bias2", "variance")]
  expect_equal(sum(parts), sum(chances * brier))
  centre <- 0.7 * forecasts[[1]] + 0.3 * forecasts[[2]]
  expect_equal(found[["bias2"]], sum((centre - truth)^2))
})

test_that("the 0-1 risk splits into parts, of which variance may be negative", {
  votes <- lapply(c(1, 1, 2, 2, 2), function(k) list(mean = t(diag(2)[k, ])))
  found <- sapply(split_zero_one(votes, list(truth = t(c(0.8, 0.2)))), `[`, 1)
  expect_equal(found, c(bias = 0.6, variance = -0.24, noise = 0.2, risk = 0.56))
})

test_that("the sample mean has its known variance, v and c", {
  set.seed(1)
  found <- decompose(
    sim_population(rnorm, 0), 10, mean,
    trials = 600, times = 4, replace = c(TRUE, FALSE), fraction = 0.5
  )
  within <- c(1 / 5, 5 / (5 * 9)) * 9 / 10
  expect_equal(found$estimator, c("unbagged", "bagged", "bagged"))
  expect_estimate(found, "variance", 0.1 + c(0, within / 4), 0.012)
  expect_estimate(found, "member_variance", 0.1 + c(0, within), 0.015)
  expect_estimate(found[-1, ], "member_covariance", 0.1, 0.012)
  expect_lt(max(abs(found$bias2)), 16 * 0.15 / 600)
  expect_equal(found$mse, found$bias2 + found$variance)
  expect_equal(found$rmse, sqrt(found$mse))
  expect_equal(
    found$variance[-1],
    ensemble_mse(found$member_variance[-1], found$member_covariance[-1], 4)
  )
})

test_that("bagging the squared mean adds bias and keeps its variance", {
  set.seed(1)
  found <- decompose(
    sim_population(rnorm, 0), 4, function(x) mean(x)^2,
    trials = 600, times = 9
  )
  g <- 3 / 16
  expect_estimate(found, "bias2", c(1 / 4, 1 / 4 + g)^2, 0.025)
  expect_estimate(found[1, ], "variance", 2 / 16, 0.04)
  expect_estimate(found[2, ], "member_covariance", 2 / 16 + g^2 * 2 / 3, 0.04)
})

test_that("bagging the sign of a mean cuts its variance to a third", {
  set.seed(1)
  found <- decompose(
    sim_population(rnorm, 0.5), 100, function(x) sum(x) <= 0,
    trials = 400, times = 9, replace = FALSE
  )
  expect_equal(found$variance[1], 1 / 4, tolerance = 0.04)
  expect_estimate(found[2, ], "member_covariance", 1 / 12, 0.006)
})

test_that("the nearest neighbour on noise has its known variances", {
  set.seed(1)
  n <- 100
  found <- decompose(
    pure_noise(), n, nearest_neighbour(),
    trials = 150, times = 10, replace = c(TRUE, FALSE), test_points = 200
  )
  # The chance that the j-th nearest row is the nearest one in a resample.
  bootstrap <- -diff((1 - 0:n / n)^n)
  half <- -diff(choose(n - 0:n, n / 2)) / choose(n, n / 2)
  limits <- c(sum(bootstrap^2), sum(half^2))
  expect_estimate(found, "member_variance", 1, 0.02)
  expect_estimate(found[-1, ], "member_covariance", limits, 0.012)
  expect_estimate(found, "bias2", 0, 0.002)
  expect_equal(found$noise, rep(1, 3))
})

test_that("the nearest neighbour has its known risk in both losses", {
  set.seed(1)
  run <- function(loss) {
    decompose(two_classes(), 200, nearest_neighbour(), 60, 2, loss = loss)[1, ]
  }
  brier <- run("squared")
  expect_estimate(brier, "noise", 1 / 3, 0.01)
  expect_estimate(brier, "variance", 1 / 3, 0.01)
  zero_one <- run("zero_one")
  expect_estimate(zero_one, "noise", 1 / 4, 0.01)
  expect_estimate(zero_one, "risk", 1 / 3, 0.01)
  expect_lt(zero_one$bias, 0.01)
})

test_that("standard errors match the spread over repeated runs", {
  set.seed(1)
  wave <- sim_model(function(x) sin(6 * x), runif, 0.5)
  runs <- repeat_runs(70, function() {
    decompose(
      wave, 30, learner_tree(max_leaves = 3),
      trials = 10, times = 3, relative = TRUE, test_points = 40, threads = 1
    )[2, ]
  })
  for (column in c("bias2", "variance", "noise", "rmse", "member_covariance")) {
    expect_calibrated(runs, column)
  }
})

test_that("`relative` divides by the target's variance where there is one", {
  run <- function(target, relative) {
    set.seed(1)
    decompose(sim_friedman_hall(target), 30, trials = 3, relative = relative)
  }
  expect_equal(run("linear", TRUE)$mse, run("linear", FALSE)$mse * 12 / 55)
  expect_equal(run("constant", TRUE), run("constant", FALSE))
})

test_that("any learner and any aggregate can be decomposed", {
  set.seed(1)
  line <- sim_model(identity, rnorm, 1)
  found <- decompose(line, 20, lm, trials = 60, times = 1, test_points = 100)
  expect_estimate(found[1, ], "variance", (1 + 21 / 17) / 20, 0.03)
  expect_equal(found$member_covariance, c(NA_real_, NA))

  run <- function(sim, learner, aggregate) {
    set.seed(1)
    decompose(sim, 20, learner, trials = 3, times = 5, aggregate = aggregate)
  }
  expect_equal(run(line, lm, mean)$mse, run(line, lm, "mean")$mse)
  pair <- sim_population(function(n) cbind(rnorm(n), rnorm(n)), c(3, 4))
  expect_equal(run(pair, colMeans, function(values) 0)$bias2, c(25, 25))
  expect_equal(run(pair, colMeans, "median")$member_variance, c(NA_real_, NA))
})

test_that("results depend on the seed, not on the threads or the plan", {
  run <- function(threads) {
    set.seed(1)
    decompose(sim_friedman_hall(), 50, trials = 4, times = 5, threads = threads)
  }
  plain <- run(1)
  expect_identical(run(2), plain)
  skip_on_cran()
  skip_if_not_installed("future.apply")
  skip_if_not(future::supportsMulticore())
  before <- future::plan(future::multicore, workers = 2)
  on.exit(future::plan(before))
  expect_identical(run(2), plain)
})

test_that("a faulty call gets an error that names the cause", {
  sim <- sim_friedman_hall()
  normal <- sim_population(rnorm, 0)
  expect_error(decompose(sim, 20, trials = 2), "`trials`.*at least 3")
  expect_error(decompose(sim, 1), "`n`")
  expect_error(decompose(sim, 20, times = 0), "`times`")
  expect_error(decompose(sim, 20, fraction = 0.01), "`fraction` gives")
  expect_error(decompose(sim, 20, replace = FALSE, fraction = 2), "`fraction`")
  expect_error(decompose(sim, 20, replace = NA), "`replace`")
  expect_error(decompose(sim, 20, loss = "zero_one"), "`loss`")
  expect_error(decompose(sim, 20, ntree = 3), "`ntree`")
  expect_error(decompose(sim, 20, trials = 1e7), class = "bagwise_error_limit")
  expect_error(decompose(cars, 20), "simulation.*or a formula")
  expect_error(decompose(sim_model(mean, runif, 1), 20), "`f.*length 1")
  expect_error(decompose(normal, 20), "`learner` must be a function")
  expect_error(decompose(normal, 20, function(x) NA), "statistic returned NA")
  expect_error(decompose(normal, 20, function(x) Inf), "infinite")
  expect_error(decompose(normal, 20, range), "2 values.*`truth` has length 1")
})
