set.seed(1)
d <- signal_table()

test_that("the error's standard error is over rows, or over groups", {
  fit <- seeded_bag(y ~ ., d, times = 40)
  losses <- residuals(fit)^2
  expect_equal(summary(fit)$error$se, sd(losses) / sqrt(60))
  expect_equal(
    summary(fit)$r_squared, 1 - sum(losses) / sum((d$y - mean(d$y))^2)
  )
  id <- rep(1:20, 3)
  fit <- seeded_bag(y ~ ., d, times = 40, groups = id)
  means <- tapply(residuals(fit)^2, id, mean)
  expect_equal(summary(fit)$error$se, sd(means) / sqrt(20))
})

test_that("errors scale with the response, however large or small", {
  figures <- function(scale) {
    fit <- seeded_bag(d[1:3], d$y * scale, times = 20)
    unlist(c(summary(fit)$error[-1], var_importance(fit, "a")[-1])) / scale^2
  }
  expect_equal(figures(2^490), figures(1))
  expect_equal(figures(2^-490), figures(1))
})

test_that("the confusion table counts observed against out-of-bag classes", {
  fit <- seeded_bag(g ~ ., d, times = 40)
  expect_equal(
    summary(fit)$confusion, table(observed = d$g, predicted = fitted(fit))
  )
})

test_that("many classes print as a line each", {
  many <- data.frame(x = rep(1:7, 2), y = letters[c(1:7, 1:6, 1)])
  fit <- bag(y ~ x, many, resamples = list(1:7))
  expect_output(print(summary(fit)), "a +2 +0.5 +g\n +b +1 +0.0 *\n")
})

test_that("the design is described", {
  design <- function(...) summary(bag(y ~ a, d, times = 2, ...))$sampling
  expect_equal(design(), "60 of 60 rows with replacement")
  expect_equal(
    design(replace = FALSE, strata = "g"),
    "30 of 60 rows without replacement, in 3 strata"
  )
  expect_equal(design(groups = "g"), "3 of 3 groups with replacement")
})

test_that("a fit and its summary print", {
  thirds <- list(-(1:10), -(11:20), -(21:32))
  thirds <- lapply(thirds, function(out) seq_len(32)[out])
  cars <- transform(mtcars, am = am == 1)
  expect_snapshot({
    summary(bag(mpg ~ wt, cars, lm, resamples = thirds))
    summary(bag(am ~ wt, cars, resamples = thirds[1:2], aggregate = "vote"))
  })
})

test_that("rows that members abstain on are told from those always drawn", {
  d <- data.frame(g = c("rare", rep(c("a", "b"), 10)), y = 0:20)
  fit <- bag(y ~ g, d, lm, resamples = list(1:10, c(2:3, 11:21)))
  expect_output(print(fit), "Never out of bag: 2 rows")
  expect_output(print(fit), "Abstained on: +1 out-of-bag row")
})

test_that("ordinary errors print without an exponent", {
  d <- data.frame(y = c(0, 20000, 0, 20000))
  fit <- bag(y ~ 1, d, resamples = list(c(1, 3), c(2, 4)))
  expect_output(print(fit), "MSE: 400,000,000 ")
})
