test_that("the error is that of an infinite ensemble at every fraction", {
  set.seed(1)
  data <- sim_data(pure_noise(), 5000)
  fractions <- c(0.2, 0.5, 0.8)
  found <- tune_fraction(
    y ~ x, data, fractions, FALSE, nearest_neighbour(),
    times = 40
  )
  # The j-th nearest row has weight f (1 - f)^(j - 1).
  exact <- var(data$y) * (1 + fractions / (2 - fractions))
  table <- as.data.frame(found)
  expect_estimate(table, "error", exact, 0.06)
  expect_estimate(table[-1, ], "excess", exact[-1] - exact[1], 0.03)
  expect_estimate(found$unbagged, "error", 2 * var(data$y), 0.07)
  expect_equal(found$best, 0.2)
  expect_output(print(found), "Best fraction: 0.2")
  expect_drawn(found, c("Unbagged", "Without replacement"))
})

test_that("each row's loss is its mean product of out-of-bag errors", {
  set.seed(1)
  fit <- bag(dist ~ speed, cars, times = 6)
  errors <- predict(fit, type = "members") - cars$dist
  pairs <- apply(errors, 1, function(e) {
    e <- e[!is.na(e)]
    if (length(e) < 2) NA else mean(utils::combn(e, 2, prod))
  })
  expect_equal(limit_losses(fit$learner, fit$task, fit$bags, new_run()), pairs)
})

test_that("groups keep repeated measurements from favouring large fractions", {
  set.seed(1)
  data <- sim_data(pure_noise(), 300)[rep(1:300, 3), ]
  data$id <- rep(1:300, 3)
  tune <- function(...) {
    tune_fraction(y ~ x, data, c(0.1, 1), TRUE, nearest_neighbour(), 30, ...)
  }
  expect_equal(tune()$best, 1)
  expect_equal(tune(groups = data$id)$best, 0.1)
})

test_that("classes, strata and any learner can be tuned", {
  set.seed(1)
  found <- tune_fraction(Species ~ ., iris, times = 20, strata = Species)
  expect_equal(found$table$fraction, 1:10 / 10)
  expect_lt(min(found$table$error), 0.15)
  fit <- lm(dist ~ speed, cars)
  press <- mean((residuals(fit) / (1 - hatvalues(fit)))^2)
  linear <- tune_fraction(dist ~ speed, cars, 0.5, FALSE, lm, times = 60)
  expect_equal(linear$table$error, press, tolerance = 0.05)
})

test_that("a fraction that leaves too little out of bag is refused", {
  tune <- function(...) tune_fraction(dist ~ speed, cars, ...)
  expect_error(tune(1, replace = FALSE), "`fractions`.*below 1")
  expect_error(tune(c(0.5, NA)), "`fractions`")
  expect_error(tune(0.9, FALSE, times = 20), "0.9.*raise `times` to 6[67]")
  expect_error(tune(300), "Drop it from `fractions`\\.")
})
