test_that("the closed form covers every kind of correlation", {
  expect_equal(ensemble_mse(2, c(2, 1, 0, -2 / 3), 4), c(2, 1.25, 0.5, 0))
  expect_equal(ensemble_mse(2, 0.5, c(1, Inf)), c(2, 0.5))
  expect_error(ensemble_mse(1, 1.1, 5), "`covariance`")
  expect_error(ensemble_mse(1, -0.3, 4:5), "`covariance`.*not -0.3")
  expect_error(ensemble_mse(-1, 0, 5), "`variance`")
  expect_error(ensemble_mse(1, 0, 0), "`members`")
  expect_error(ensemble_mse(1:2, 0, 1:3), "one length")
})

test_that("the curve is the mean error over all subsets of members", {
  set.seed(1)
  errors <- matrix(rnorm(35), 7) + rnorm(7, sd = 2)
  loss <- function(columns) mean(rowMeans(errors[, columns, drop = FALSE])^2)
  found <- ensemble_error(errors, tolerance = 0.05)
  table <- as.data.frame(found)
  expect_equal(table$error, sapply(1:5, function(k) mean(combn(5, k, loss))))
  expect_equal(table$observed, sapply(1:5, function(k) loss(1:k)))
  expect_equal(table$error_se[5], sd(rowMeans(errors)^2) / sqrt(7))
  near <- ensemble_mse(found$v, found$c, found$members_needed - 0:1)
  expect_equal(near <= 1.05 * found$c, c(TRUE, FALSE))
  expect_equal(ensemble_error(as.data.frame(errors))$c, found$c)
})

test_that("missing errors are skipped, and so are rows with only one", {
  found <- ensemble_error(rbind(c(1, NA, 3), c(NA, 5, NA), c(2, 2, -1)))
  expect_equal(c(found$v, found$c), c(mean(c(5, 3)), mean(c(3, 0))))
  expect_equal(found$table$observed, c(2.5, 4, NA))
  expect_output(print(found), "Not scored: 1 row")
  expect_equal(ensemble_error(t(c(1, 3)))$c, 3)
})

test_that("identical members need one, and opposed ones have no limit", {
  expect_equal(ensemble_error(cbind(1:3, 1:3) / 7)$members_needed, 1)
  opposed <- ensemble_error(cbind(1:3, -(1:3)))
  expect_equal(opposed$c, -opposed$v)
  expect_equal(opposed$members_needed, Inf)
})

test_that("a fit's errors are its members', held out or out of bag", {
  set.seed(1)
  fit <- bag(dist ~ speed, cars[1:35, ], times = 12)
  new <- cars[36:50, ]
  held_out <- ensemble_error(fit, new)
  expect_equal(held_out$table$error[12], mean((predict(fit, new) - new$dist)^2))
  errors <- predict(fit, type = "members") - cars$dist[1:35]
  expect_equal(ensemble_error(fit)$table, ensemble_error(errors)$table)
  source <- fit_errors(fit, fit$task, fit$bags, new_run())
  expect_equal(sum_errors(source, cells = 180), sum_errors(source))
  expect_drawn(fit, c("Members k", "Observed", "Limit c"))
})

test_that("classes give the Brier score, and weights weight the rows", {
  set.seed(1)
  fit <- bag(Species ~ ., iris, times = 8)
  brier <- rowSums((predict(fit, iris, "prob") - diag(3)[iris$Species, ])^2)
  expect_equal(ensemble_error(fit, iris)$table$error[8], mean(brier))

  fit <- bag(dist ~ speed, cars, lm, times = 40, weights = speed)
  squares <- (predict(fit, type = "members") - cars$dist)^2
  expect_equal(
    ensemble_error(fit)$v,
    weighted.mean(rowMeans(squares, na.rm = TRUE), cars$speed)
  )
})

test_that("faulty errors get a message that names the cause", {
  expect_error(ensemble_error(1:3), "`x` must be a fit")
  expect_error(ensemble_error(cbind(1:3)), "at least 2")
  expect_error(ensemble_error(cbind(1:3, Inf)), "finite")
  expect_error(ensemble_error(diag(2), cars), "`newdata`")
  expect_error(ensemble_error(diag(2), tolerance = 0), "`tolerance`")
  whole <- bag(dist ~ speed, cars, times = 3, replace = FALSE, fraction = 1)
  expect_error(ensemble_error(whole), "out of bag.*`newdata`")
})

test_that("rows of a class that the fit cannot predict are not left out", {
  two <- iris[1:100, ]
  fit <- small_bag(Species ~ ., droplevels(two))
  expect_error(ensemble_error(fit, iris), "virginica.*all the levels")
  expect_gt(ensemble_error(small_bag(Species ~ ., two), iris)$c, 0.6)
})
