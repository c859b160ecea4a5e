wavy_data <- function(n) {
  data <- data.frame(a = runif(n), b = runif(n), c = runif(n))
  data$y <- sin(3 * data$a) + rnorm(n)
  data$class <- factor(data$y > 0.6)
  data
}

standard_error <- function(...) predict(..., se.fit = TRUE)$se.fit

test_that("default ensembles' confidence intervals cover their expectation", {
  set.seed(1)
  new <- wavy_data(100)
  coverage <- function(formula, type, replace) {
    runs <- replicate(30, {
      fit <- bag(formula, wavy_data(150), replace = replace)
      matrix(predict(fit, new, type, interval = "confidence"), ncol = 3)
    })
    expectation <- rowMeans(runs[, 1, ])
    mean(runs[, 2, ] <= expectation & expectation <= runs[, 3, ])
  }
  for (replace in c(TRUE, FALSE)) {
    covered <- c(
      coverage(y ~ a + b + c, "response", replace),
      coverage(class ~ a + b + c, "prob", replace)
    )
    expect_gt(min(covered), 0.92)
    expect_lt(max(covered), 0.995)
  }
})

test_that("a bagged lm has about lm's own standard errors", {
  set.seed(2)
  data <- wavy_data(100)
  data$y <- data$a + rnorm(100)
  new <- wavy_data(30)
  fit <- bag(y ~ a + b, data, learner_linear(), times = 1000)
  expected <- standard_error(lm(y ~ a + b, data), new)
  expect_equal(standard_error(fit, new), unname(expected), tolerance = 0.2)
})

test_that("a row's result does not depend on the other rows or the seed", {
  set.seed(3)
  data <- wavy_data(120)
  fit <- bag(y ~ a + b, data, times = 60)
  state <- .Random.seed
  for (interval in c("confidence", "prediction")) {
    all <- predict(fit, data, se.fit = TRUE, interval = interval)
    one <- predict(fit, data[7, ], se.fit = TRUE, interval = interval)
    expect_equal(one$fit, all$fit[7, , drop = FALSE], tolerance = 1e-12)
    expect_equal(one$se.fit, all$se.fit[7], tolerance = 1e-12)
    none <- predict(fit, data[0, ], se.fit = TRUE, interval = interval)
    expect_equal(dim(none$fit), c(0, 3))
    expect_length(none$se.fit, 0)
  }
  expect_identical(.Random.seed, state)
})

test_that("the interval is the normal one for the standard error", {
  set.seed(4)
  fit <- bag(mpg ~ ., mtcars)
  found <- predict(
    fit, mtcars, se.fit = TRUE, interval = "confidence", level = 0.8
  )
  expect_equal(
    found$fit[, "upr"] - found$fit[, "fit"], qnorm(0.9) * found$se.fit
  )
  expect_equal(
    found$fit[, "fit"] - found$fit[, "lwr"], qnorm(0.9) * found$se.fit
  )
})

test_that("standard errors follow the response's scale and not its origin", {
  data <- withr::with_seed(5, wavy_data(80))
  scaled <- function(scale, shift = 0) {
    set.seed(1)
    fit <- bag(data["a"], data$y * scale + shift, times = 50)
    standard_error(fit, data) / scale
  }
  expected <- scaled(1)
  expect_equal(scaled(2^-40), expected)
  expect_equal(scaled(2^498), expected)
  expect_equal(scaled(1, 1e9), expected, tolerance = 1e-4)
})

test_that("members that agree still leave a standard error above 0", {
  set.seed(6)
  step <- data.frame(x = 1:60, y = rep(c(0, 10), each = 30))
  fit <- bag(y ~ x, step)
  se <- standard_error(fit, step)
  expect_true(all(se > 0) && all(standard_error(fit) > 0))
  expect_lt(se[1], se[30] / 10)
  expect_equal(standard_error(bag(step["x"], rep(0.1, 60)), step), numeric(60))
})

test_that("probabilities have errors above 0 and limits within 0 and 1", {
  set.seed(7)
  for (aggregate in c("mean", "vote")) {
    fit <- bag(
      Species ~ ., iris, learner_tree(min_leaf = 3), aggregate = aggregate
    )
    for (new in list(iris, NULL)) {
      found <- predict(fit, new, "prob", se.fit = TRUE, interval = "confidence")
      limits <- found$fit
      expect_equal(dim(found$se.fit), c(150, 3))
      expect_true(all(found$se.fit > 0 & is.finite(found$se.fit)))
      expect_true(all(limits >= 0 & limits <= 1))
      expect_true(all(limits[, , "lwr"] <= limits[, , "fit"]))
      expect_true(all(limits[, , "fit"] <= limits[, , "upr"]))
      expect_true(all(limits[, , "lwr"] < limits[, , "upr"]))
    }
  }
})

test_that("a class share has the standard error of a proportion", {
  set.seed(8)
  class <- rep(c("a", "b", "c"), c(10, 20, 30))
  fit <- bag(data.frame(x = numeric(60)), class, times = 5000)
  share <- 1:3 / 6
  expect_equal(
    c(standard_error(fit, data.frame(x = 0), "prob")),
    sqrt(share * (1 - share) / 59),
    tolerance = 0.08
  )
})

test_that("members that abstain leave the others to give the error", {
  set.seed(9)
  data <- data.frame(g = rep(c("a", "b", "c"), c(20, 19, 1)), y = rnorm(40))
  fit <- bag(y ~ g, data, lm, times = 60)
  expect_true(all(standard_error(fit, data) > 0))
  for (interval in c("confidence", "prediction")) {
    found <- predict(fit, se.fit = TRUE, interval = interval)
    expect_equal(which(is.na(found$se.fit)), 40)
    expect_equal(which(is.na(found$fit[, "upr"])), 40)
    expect_false(any(is.nan(c(found$se.fit, found$fit))))
  }
})

test_that("too few members are refused, with the number to add", {
  set.seed(10)
  fit <- bag(mpg ~ ., mtcars, times = 10)
  expect_error(
    standard_error(fit), "add_members(fit, 37)",
    fixed = TRUE, class = "bagwise_error_members"
  )
  expect_length(standard_error(add_members(fit, 37)), 32)
})

test_that("a design that the jackknife does not fit is refused", {
  refused <- function(reason, ...) {
    fit <- bag(mpg ~ wt, mtcars, ...)
    expect_error(standard_error(fit), reason, class = "bagwise_error_design")
  }
  refused("`aggregate`", aggregate = "median")
  refused("`resamples`", resamples = rep(list(1:16, 17:32), 30))
  refused("`fraction`", replace = FALSE, fraction = 1)
  refused("`fraction`", fraction = 50)
  refused("two rows in each stratum", strata = mtcars$carb)
})

test_that("an offset in the response changes no standard error", {
  set.seed(1)
  x <- data.frame(a = runif(100))
  y <- round(x$a + rnorm(100, sd = 0.1), 2)
  errors <- function(y) {
    set.seed(2)
    fit <- bag(x, y, learner = learner_tree(max_leaves = 4), times = 500)
    predict(fit, x[1:5, , drop = FALSE], se.fit = TRUE)$se.fit
  }
  expect_equal(errors(y + 1e12), errors(y), tolerance = 0.05)
})
