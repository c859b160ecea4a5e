test_that("disjoint training sets give the nearest neighbour's true variance", {
  set.seed(1)
  data <- sim_data(pure_noise(), 3000)
  data$y <- c(scale(data$y))
  found <- as.data.frame(decompose_bias_variance(
    y ~ x, data, nearest_neighbour(),
    trials = 10, times = 4, replace = FALSE
  ))
  expect_equal(found$training_size, c(1200, 1200))
  expect_estimate(found, "variance", c(1, 1 / 4 + 3 / 4 / 3), 0.06)
  expect_estimate(found, "bias2_plus_noise", 1, 0.06)
  expect_estimate(found, "member_variance", 1, 0.06)
  expect_estimate(found[2, ], "member_covariance", 1 / 3, 0.03)
  expect_equal(found$mse, found$bias2_plus_noise + found$variance)
  expect_equal(found$member_covariance[1], NA_real_)
})

test_that("the mean's bias stays with the noise, and its variance is exact", {
  set.seed(1)
  data <- data.frame(x = 1:200, y = 1:200)
  found <- as.data.frame(decompose_bias_variance(
    y ~ x, data, sample_mean(),
    trials = 200, times = 1, training_size = 5
  ))[1, ]
  expect_estimate(found, "variance", var(data$y) / 5, 90)
  expect_estimate(found, "bias2_plus_noise", var(data$y), 300)
})

test_that("standard errors match the spread over new data sets", {
  set.seed(1)
  wave <- sim_model(function(x) sin(6 * x), runif, 1)
  runs <- repeat_runs(50, function() {
    decompose_bias_variance(
      y ~ x, sim_data(wave, 200),
      trials = 20, times = 2, threads = 1
    )$table[2, ]
  })
  for (column in c("bias2_plus_noise", "variance", "rmse", "member_variance")) {
    expect_calibrated(runs, column)
  }
})

test_that("a group is never on both sides of a split", {
  set.seed(1)
  data <- sim_data(pure_noise(), 400)[rep(1:400, 4), ]
  data$id <- rep(1:400, 4)
  found <- decompose_bias_variance(
    y ~ x, data, nearest_neighbour(),
    trials = 10, times = 2, groups = id
  )
  expect_estimate(found$table[1, ], "mse", 2 * var(data$y), 0.3)
  expect_output(print(found), "Training sets: 160 groups")
})

test_that("classes give the Brier score, and rare levels are accounted for", {
  set.seed(1)
  found <- decompose_bias_variance(
    Species ~ ., iris, sample_mean(),
    trials = 10, times = 2
  )
  expect_estimate(found$table, "bias2_plus_noise", 2 / 3, 0.01)
  rare <- transform(cars, g = c("rare", rep_len(c("a", "b"), 49)))
  expect_output(
    print(decompose_bias_variance(dist ~ ., rare, lm, trials = 30, times = 1)),
    "Not scored: 1 row"
  )
})

test_that("the training sets must leave rows to score", {
  expect_error(
    decompose_bias_variance(dist ~ speed, cars, training_size = 25),
    "`training_size` must be at most 24"
  )
  expect_error(decompose_bias_variance(dist ~ ., cars[1:4, ]), "least 5 rows")
  expect_error(decompose_bias_variance(dist ~ ., cars, trials = 1), "`trials`")
})
