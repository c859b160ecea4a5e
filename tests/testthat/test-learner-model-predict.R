test_that("classes and probabilities are aligned by name", {
  classes <- c("a", "b", "c")
  outputs <- function(answer, seen = classes) {
    model_outputs(answer, 2, seen, classes)
  }
  expected <- rbind(c(0.25, 0, 0.75), c(1, 0, 0))
  shuffled <- cbind(c = c(0.75, 0), a = c(0.25, 1))
  expect_equal(outputs(shuffled), expected)
  expect_equal(outputs(as.data.frame(shuffled)), expected)
  expect_equal(outputs(list(posterior = shuffled)), expected)
  expect_equal(outputs(c(0.75, 0), seen = c("a", "c")), expected)
  expect_equal(outputs(cbind(a = c(0.25, 1)), seen = c("a", "c")), expected)
  expect_equal(outputs(factor(c("c", NA))), rbind(c(0, 0, 1), NA))
})

test_that("an answer that cannot be read is an error that says why", {
  classes <- c("a", "b")
  expect_error(model_outputs(1:3, 2, NULL, NULL), "3 answers for 2 rows")
  expect_error(model_outputs(classes, 2, NULL, NULL), "not a number")
  expect_error(model_outputs(diag(2), 2, NULL, NULL), "not a number")
  expect_error(model_outputs(list(1, 2), 2, NULL, NULL), "not a vector")
  expect_error(model_outputs(c(-2, 3), 2, classes, classes), "outside 0 to 1")
  expect_error(model_outputs(diag(2), 2, classes, classes), "column names")
  expect_error(model_outputs(c("a", "z"), 2, classes, classes), "class \"z\"")
})

test_that("multinom gives probabilities, for one row too", {
  skip_if_not_installed("nnet")
  set.seed(1)
  logit <- learner(nnet::multinom, trace = FALSE)
  fit <- bag(Species ~ Sepal.Width, iris, logit, times = 2)
  expected <- mean_by_hand(fit, function(rows) {
    model <- nnet::multinom(Species ~ Sepal.Width, iris[rows, ], trace = FALSE)
    predict(model, iris, type = "probs")
  })
  expect_equal(unname(predict(fit, iris, type = "prob")), expected)
  expect_equal(c(predict(fit, iris[9, ], type = "prob")), expected[9, ])
  expect_true("virginica:Sepal.Width" %in% names(coef(fit)))
})

test_that("a polynomial in two variables predicts one row", {
  set.seed(2)
  fit <- bag(mpg ~ poly(wt, hp, degree = 2), mtcars, lm, times = 3)
  expect_equal(unname(predict(fit, mtcars[5, ])), predict(fit, mtcars)[[5]])
})
