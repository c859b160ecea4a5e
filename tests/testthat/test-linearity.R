linearity <- function(...) as.data.frame(decompose_linearity(...))

test_that("a grid's analysis of variance equals anova()'s", {
  set.seed(1)
  cells <- expand.grid(block = 1:4, rest = 1:4)
  values <- rnorm(16) + cells$block
  squares <- anova(lm(values ~ factor(block) + factor(rest), cells))$`Mean Sq`
  found <- analyse_grid(t(values), cells, 4)
  expect_equal(found$covariance, (squares[1] - squares[3]) / 4)
  expect_equal(found$variance, (squares[1] + squares[2]) / 4 + squares[3] / 2)
})

test_that("the mean is all linear, and bagging keeps that part", {
  set.seed(1)
  found <- linearity(
    pure_noise(), 10, sample_mean(),
    fits = 2500, shared = 4, times = 2, test_points = 2, threads = 1
  )
  expect_estimate(found, "linear_upper", 0.1, 0.015)
  expect_estimate(found[1, ], "linear_lower", 0.1, 0.02)
  expect_estimate(found, "nonlinear_lower", c(0, 0.09 / 2), 0.012)
})

test_that("the bounds hold the linear part of the sign of a mean", {
  set.seed(1)
  found <- linearity(
    sim_population(rnorm, 0.5), 10, function(x) sum(x) <= 0,
    fits = 2000, shared = 5, times = 1
  )[1, ]
  # Signs of normals with correlation r have covariance asin(r) / (2 pi).
  upper <- 2 * asin(0.5) / (2 * pi)
  lower <- (upper - 4 / 9 / 4) / (1 - 4 / 9)
  linear <- 10 * asin(0.1) / (2 * pi)
  expect_true(lower < linear && linear < upper)
  expect_estimate(found, "variance", 1 / 4, 0.012)
  expect_estimate(found, "linear_upper", upper, 0.025)
  expect_estimate(found, "linear_lower", lower, 0.04)
})

test_that("the nearest neighbour on noise is about half linear", {
  set.seed(1)
  found <- decompose_linearity(
    pure_noise(), 10, nearest_neighbour(),
    fits = 1500, shared = 1, times = 1, test_points = 50, threads = 1
  )
  unbagged <- as.data.frame(found)[1, ]
  expect_equal(unbagged$linear_lower, unbagged$linear_upper)
  expect_estimate(unbagged, "linear_upper", 10 / 19, 0.1)
  expect_estimate(unbagged, "variance", 1, 0.06)
  expect_output(print(found), "1,472 fits in 23 grids")
  expect_drawn(found, c("Linear", "Nonlinear", "Unbagged"))
})

test_that("a faulty call gets an error that names the argument", {
  expect_error(linearity(pure_noise(), 10, fits = 5), "`fits`")
  expect_error(linearity(pure_noise(), 10, shared = 10), "`shared`.*at most 9")
  expect_error(linearity(y ~ x, cars), "`sim`")
})
