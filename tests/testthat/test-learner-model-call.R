test_that("step() and update() see the resample, whatever it is called", {
  decoy <- transform(swiss, Fertility = rev(Fertility))
  local_globals(data = decoy, d = decoy, train = decoy)
  forward <- ~ Agriculture + Education + Catholic
  fitters <- list(
    function(formula, data) step(lm(formula, data), forward, trace = 0),
    function(f, d) step(lm(f, data = d), forward, trace = 0),
    function(formula, data) {
      train <- data
      step(update(lm(formula, train), . ~ .), forward, trace = 0)
    }
  )
  for (fitter in fitters) {
    set.seed(1)
    fit <- bag(Fertility ~ Agriculture + Education + Catholic, swiss, fitter, 3)
    expect_equal(member_answers(fit, swiss), by_hand(fit, function(rows) {
      part <- swiss[rows, ]
      model <- lm(Fertility ~ Agriculture + Education + Catholic, part)
      predict(step(model, forward, trace = 0), swiss)
    }))
  }
})

test_that("a variable of `fit` in a formula lasts until prediction", {
  local_globals(power = 7)
  fitter <- function(formula, data) {
    power <- 2
    lm(update(formula, . ~ . + I(wt^power)), data)
  }
  set.seed(2)
  fit <- bag(mpg ~ wt, mtcars, fitter, times = 3)
  expect_equal(member_answers(fit, mtcars), by_hand(fit, function(rows) {
    predict(lm(mpg ~ wt + I(wt^2), mtcars[rows, ]), mtcars)
  }))
})

test_that("weights reach the model, directly or through a wrapper", {
  set.seed(3)
  w <- runif(32)
  fitters <- list(
    lm,
    function(formula, data, weights) lm(formula, data, weights = weights),
    function(formula, data, ...) lm(formula, data, ...),
    function(f, d, case.weights) { # nolint: object_name_linter. As in ranger.
      lm(f, d, weights = case.weights)
    }
  )
  for (fitter in fitters) {
    fit <- bag(mpg ~ wt, mtcars, fitter, times = 3, weights = w)
    expect_equal(member_answers(fit, mtcars), by_hand(fit, function(rows) {
      predict(lm(mpg ~ wt, mtcars[rows, ], weights = w[rows]), mtcars)
    }))
  }
})

test_that("a column named weights is not taken for the weights", {
  set.seed(4)
  table <- data.frame(mpg = mtcars$mpg, weights = mtcars$wt)
  w <- runif(32)
  fit <- bag(mpg ~ weights, table, lm, times = 2, weights = w)
  expect_equal(weights(member(fit, 1)), w[resampled_rows(fit)[[1]]])
})

test_that("weights that the model would ignore are an error", {
  skip_if_not_installed("MASS")
  plain <- function(formula, data) MASS::lda(formula, data)
  for (fitter in list(plain, MASS::lda)) {
    expect_error(
      bag(Species ~ ., iris, fitter, weights = 1:150),
      class = "bagwise_error_weights"
    )
  }
})

test_that("members carry no resample and nothing of the caller's", {
  make <- function(times, kind) {
    ballast <- runif(1e6)
    table <- data.frame(x = ballast[1:5000], y = ballast[5001:10000])
    learners <- list(
      lm, learner(glm, family = gaussian),
      function(formula, data) lm(y ~ x, data),
      learner(
        function(formula, data) function() mean(data$y),
        function(model, newdata) rep(0, nrow(newdata))
      )
    )
    bag(y ~ x, table, learners[[kind]], times = times)
  }
  table_bytes <- 5000 * 2 * 8
  for (kind in 1:4) {
    few <- saved_bytes(make(2, kind))
    expect_lt(few, 1e6)
    expect_lt((saved_bytes(make(12, kind)) - few) / 10, table_bytes / 4)
  }
})

test_that("a model that holds its data gets the same rows back", {
  set.seed(5)
  lazy <- learner(
    function(formula, data) function() mean(data$mpg),
    function(model, newdata) rep(model(), nrow(newdata))
  )
  fit <- bag(mpg ~ wt, mtcars, lazy, times = 4)
  expect_equal(
    member_answers(fit, mtcars[1, ]),
    by_hand(fit, function(rows) mean(mtcars$mpg[rows]))
  )
})
