test_that("a mean over rows has the usual standard error, by row or by group", {
  values <- c(1, 4, 9, 16, 25, 36)
  plain <- mean_over_rows(c(values, NA), list(y = numeric(7)))
  expect_equal(c(plain$estimate, plain$se), c(91 / 6, sd(values) / sqrt(6)))
  expect_equal(plain$unscored, 1)
  grouped <- mean_over_rows(values, list(y = values, groups = gl(3, 2)))
  expect_equal(grouped$se, sd(c(2.5, 12.5, 30.5)) / sqrt(3))
  weighted <- mean_over_rows(values, list(y = values, weights = 1:6))
  expect_equal(weighted$estimate, weighted.mean(values, 1:6))
})

test_that("each repeat holds every row out once, with its whole group", {
  set.seed(1)
  task <- encode_xy(cars[1], cars$dist, list(groups = rep(1:10, 5)))
  results <- cross_validate(task, 4, 3, function(training, rows, run) {
    expect_length(intersect(training$groups, task$groups[rows]), 0)
    expect_setequal(c(training$rows, rows), 1:50)
    rows
  }, new_run())
  expect_equal(row_losses(results, identity, 3), matrix(1:50, 50, 3))
})
