test_that("the nearest neighbour does better on halves, by the known amount", {
  set.seed(1)
  found <- compare_sampling(
    pure_noise(), 200, nearest_neighbour(),
    trials = 60, times = 10, test_points = 300
  )
  exact <- sqrt(ensemble_mse(1, c(1 / 3, (exp(1) - 1) / (exp(1) + 1)), 10))
  table <- as.data.frame(found)
  expect_equal(table$sampling, c("half", "bootstrap"))
  expect_estimate(table, "rmse", exact, 0.012)
  gap <- found$difference
  expect_lt(abs(gap$estimate - (exact[1] - exact[2])), 4 * gap$se)
  expect_equal(gap$upper - gap$estimate, qt(0.975, 59) * gap$se)
  expect_equal(found$margin, 0.05 * table$rmse[2])
  expect_equal(found$verdict, "half")
  expect_output(print(found), "Halves are better")
  expect_drawn(found, c("Halves are better", "5% margin", "RMSE"))
})

test_that("pairing shows that the schemes are equivalent for the mean", {
  set.seed(1)
  found <- compare_sampling(
    sim_population(rnorm, 0), 20, mean,
    trials = 150, margin = 0.1
  )
  expect_equal(found$verdict, "equivalent")
  expect_lt(found$difference$se, min(found$table$rmse_se) / 2)
})

test_that("the difference's standard error matches its spread", {
  set.seed(1)
  runs <- repeat_runs(60, function() {
    gap <- compare_sampling(
      pure_noise(), 30,
      trials = 8, times = 3, test_points = 30, threads = 1
    )$difference
    data.frame(gap = gap$estimate, gap_se = gap$se)
  })
  expect_calibrated(runs, "gap")
})

test_that("cross-validation includes the noise, and so does the Brier score", {
  set.seed(1)
  data <- sim_data(pure_noise(), 2000)
  found <- compare_sampling(
    y ~ x, data, nearest_neighbour(),
    folds = 3, repeats = 2, times = 10
  )
  exact <- sd(data$y) * sqrt(1 + ensemble_mse(1, c(0.333, 0.462), 10))
  expect_estimate(found$table, "rmse", exact, 0.025)
  expect_lt(found$difference$upper, 0)

  real <- compare_sampling(Species ~ ., iris, sample_mean(), repeats = 1)
  expect_equal(real$table$brier, rep(2 / 3, 2), tolerance = 0.04)
  simulated <- compare_sampling(two_classes(), 200, sample_mean(), trials = 40)
  expect_estimate(simulated$table, "brier", 1 / 2 + 1 / (2 * 200), 0.002)
})

test_that("a difference that is merely not significant is inconclusive", {
  expect_equal(judge_difference(-2, 2, 1), "inconclusive")
  expect_equal(judge_difference(0.5, 2, 1), "inconclusive")
  expect_equal(judge_difference(0.2, 0.8, 1), "equivalent")
  expect_equal(judge_difference(1.1, 2, 1), "bootstrap")
  expect_equal(judge_difference(-2, -1.1, 1), "half")
})

test_that("a constant response is fitted exactly under both schemes", {
  flat <- data.frame(x = 1:20, y = 3)
  found <- compare_sampling(y ~ x, flat, folds = 2, repeats = 1, times = 2)
  expect_equal(unlist(found$difference, use.names = FALSE), numeric(4))
})

test_that("a faulty comparison gets an error that names the argument", {
  expect_error(compare_sampling(pure_noise(), 20, trials = 1), "`trials`")
  expect_error(compare_sampling(pure_noise(), 20, margin = 0), "`margin`")
  expect_error(compare_sampling(dist ~ ., cars, level = 95), "`level`")
  expect_error(compare_sampling(dist ~ ., cars, folds = 1), "`folds`")
  expect_error(compare_sampling(dist ~ ., cars, fraction = 1), "`fraction`")
  expect_error(compare_sampling(), "simulation.*or a formula")
})
