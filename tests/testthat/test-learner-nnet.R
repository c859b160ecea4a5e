test_that("a member is nnet() on its standardised resample", {
  skip_if_not_installed("nnet")
  set.seed(1)
  fit <- bag(mpg ~ wt + hp, mtcars, learner_nnet(2, 0.1, maxit = 8), times = 2)
  rows <- resampled_rows(fit)[[2]]
  x <- scale(mtcars[rows, c("wt", "hp")])
  y <- mtcars$mpg[rows]
  network <- with_seed(fit$bags$seeds[2], nnet::nnet(
    x, scale(y),
    size = 2, decay = 0.1, maxit = 8, linout = TRUE, trace = FALSE
  ))
  expected <- mean(y) + sd(y) * c(predict(network, x))
  expect_equal(member_answers(fit, mtcars)[rows, 2], expected, tolerance = 1e-6)
})

test_that("weights move the fit", {
  skip_if_not_installed("nnet")
  set.seed(2)
  table <- data.frame(x = 1, y = c(0, 10))
  network <- learner_nnet(1)
  fit <- bag(y ~ x, table, network, resamples = list(1:2), weights = c(1, 4))
  expect_equal(unname(predict(fit, table)), c(8, 8), tolerance = 1e-3)
})

test_that("classes are learned, and one that a resample lacks gets 0", {
  skip_if_not_installed("nnet")
  set.seed(3)
  network <- learner_nnet(3, 0.1)
  fit <- bag(Species ~ ., iris, network, times = 15)
  expect_lt(oob_error(fit)[["error"]], 0.1)
  for (rows in list(51:150, 51:100)) {
    fit <- bag(Species ~ ., iris, network, resamples = list(rows))
    chances <- unname(predict(fit, iris, type = "prob"))
    expect_equal(chances[, 1], rep(0, 150))
    expect_equal(rowSums(chances), rep(1, 150))
    expect_gt(mean(chances[51:100, 2]), 0.8)
  }
})

test_that("a member abstains on a level that it lacked", {
  skip_if_not_installed("nnet")
  set.seed(4)
  table <- data.frame(g = c("a", "b", "c"), y = 1:3)[rep(1:3, each = 2), ]
  fit <- bag(y ~ g, table, learner_nnet(2), resamples = list(3:6))
  expected <- c(NA, NA, 2, 2, 3, 3)
  expect_equal(c(member_answers(fit, table)), expected, tolerance = 0.01)
})

test_that("bad settings and huge networks are refused", {
  skip_if_not_installed("nnet")
  expect_error(learner_nnet(size = 0), "`size`")
  expect_error(learner_nnet(decay = -1), "`decay`")
  expect_error(bag(mpg ~ ., mtcars, learner_nnet(5000)), "limit is 10,000")
})
