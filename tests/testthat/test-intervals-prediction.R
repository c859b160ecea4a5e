# The noise grows with `a`, which has no effect on the mean.
fanned_data <- function(n, noise = rnorm(n)) {
  data <- data.frame(a = runif(n), b = runif(n))
  data$y <- 3 * data$b + (0.2 + 2 * data$a) * noise
  data
}

covered <- function(limits, y) limits[, "lwr"] <= y & y <= limits[, "upr"]

predict_interval <- function(fit, new = NULL, level = 0.9) {
  predict(fit, new, interval = "prediction", level = level)
}

test_that("intervals cover, and follow the noise, for any learner", {
  set.seed(1)
  data <- fanned_data(2000)
  new <- fanned_data(4000)
  noisy <- new$a > 0.5
  for (learner in list(learner_tree(), learner_linear(), learner(lm))) {
    fit <- bag(y ~ a + b, data, learner, times = 30)
    limits <- predict_interval(fit, new)
    hit <- covered(limits, new$y)
    width <- limits[, "upr"] - limits[, "lwr"]
    expect_equal(mean(hit), 0.9, tolerance = 0.03)
    expect_equal(mean(hit[noisy]), 0.9, tolerance = 0.05)
    expect_equal(mean(hit[!noisy]), 0.9, tolerance = 0.05)
    expect_equal(
      mean(width[noisy]) / mean(width[!noisy]), 17 / 7, tolerance = 0.2
    )
    expect_equal(
      mean(covered(predict_interval(fit), data$y)), 0.9, tolerance = 0.01
    )
  }
})

test_that("skewed noise leaves the stated share in each tail", {
  set.seed(2)
  fit <- bag(y ~ ., fanned_data(3000, rexp(3000)), learner_linear(), times = 20)
  new <- fanned_data(4000, rexp(4000))
  limits <- predict_interval(fit, new, 0.8)
  expect_equal(mean(new$y < limits[, "lwr"]) / 0.1, 1, tolerance = 0.3)
  expect_equal(mean(new$y > limits[, "upr"]) / 0.1, 1, tolerance = 0.3)
})

test_that("residuals from few members do not widen the interval", {
  set.seed(3)
  data <- fanned_data(6000)
  fit <- bag(y ~ ., data, times = 10, replace = FALSE, fraction = 0.85)
  new <- fanned_data(6000)
  expect_equal(
    mean(covered(predict_interval(fit, new), new$y)), 0.9, tolerance = 0.02
  )
})

test_that("with groups the interval is for a new group", {
  set.seed(4)
  repeated <- function(n) {
    data <- fanned_data(n)[rep(seq_len(n), each = 4), ]
    cbind(data, id = rep(seq_len(n), each = 4))
  }
  fit <- bag(y ~ a + b, repeated(800), groups = id, times = 50)
  new <- fanned_data(3000)
  expect_equal(
    mean(covered(predict_interval(fit, new), new$y)), 0.9, tolerance = 0.04
  )
})

test_that("other aggregates, own resamples and awkward columns are served", {
  set.seed(5)
  data <- fanned_data(600)
  data$g <- sample(c("p", "q", "r"), 600, TRUE)
  data$a[1:20] <- NA
  halves <- replicate(30, sample(600, 300), simplify = FALSE)
  fits <- list(
    bag(y ~ ., data, aggregate = "median", resamples = halves),
    bag(y ~ poly(b, 2) + g, data, lm, times = 20),
    bag(y ~ 1, data)
  )
  for (fit in fits) {
    expect_equal(
      mean(covered(predict_interval(fit), data$y)), 0.9, tolerance = 0.01
    )
    expect_true(all(is.finite(predict_interval(fit, data))))
  }
})

test_that("residuals of 0 give a finite interval", {
  set.seed(6)
  x <- data.frame(x = 1:200)
  expect_equal(c(predict_interval(bag(x, rep(2, 200)), x)), rep(2, 600))
  limits <- predict_interval(bag(x, c(numeric(100), rnorm(100))), x)
  width <- limits[, "upr"] - limits[, "lwr"]
  expect_lt(width[10], width[190] / 20)
})

test_that("a level needs enough residuals, and the response must be numeric", {
  set.seed(7)
  fit <- bag(mpg ~ wt, mtcars)
  expect_true(all(is.finite(predict_interval(fit, mtcars, 0.95))))
  expect_error(predict_interval(fit, mtcars, 0.99), "100 out-of-bag residuals")
  whole <- bag(mpg ~ wt, mtcars, replace = FALSE, fraction = 1)
  expect_error(predict_interval(whole, mtcars), "leave more rows out")
  flowers <- bag(Species ~ ., iris, times = 5)
  expect_error(
    predict(flowers, iris, "prob", interval = "prediction"), "numeric response"
  )
})
