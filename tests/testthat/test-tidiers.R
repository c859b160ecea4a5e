set.seed(1)
d <- signal_table()

test_that("tidy() gives coefficients, or else importance", {
  skip_if_not_installed("generics")
  fit <- seeded_bag(y ~ a + b, d, lm, times = 10)
  expect_equal(generics::tidy(fit)$estimate, unname(coef(fit)))

  fit <- seeded_bag(y ~ ., d, times = 30)
  before <- .Random.seed
  terms <- generics::tidy(fit)
  expect_named(terms, c("term", "importance", "std.error"))
  expect_identical(terms$term[1], "a")
  expect_identical(generics::tidy(fit), terms)
  expect_identical(.Random.seed, before)
})

test_that("glance() is one row of out-of-bag measures", {
  skip_if_not_installed("generics")
  skip_if_not_installed("tibble")
  fit <- seeded_bag(y ~ ., d, times = 30)
  mse <- mean((d$y - fitted(fit))^2)
  expect_equal(generics::glance(fit), tibble::tibble(
    mse = mse, r.squared = 1 - mse / mean((d$y - mean(d$y))^2),
    members = 30L, nobs = 60L
  ))
  expect_named(
    generics::glance(bag(g ~ ., d)), c("error", "brier", "members", "nobs")
  )
})

test_that("augment() puts predictions beside their rows", {
  skip_if_not_installed("generics")
  d$y[3] <- NA
  fit <- suppressMessages(bag(sqrt(y + 9) ~ ., d, times = 200))
  rows <- generics::augment(fit)
  expect_named(rows, c(names(d), ".fitted", ".resid"))
  expect_identical(rows$.fitted, fitted(fit))
  expect_error(generics::augment(fit, d[60:1, ]), "in their order")

  rows <- generics::augment(fit, newdata = d[4:6, ], interval = "prediction")
  expect_equal(rows$.resid, sqrt(d$y[4:6] + 9) - predict(fit, d[4:6, ]))
  expect_true(all(rows$.lower < rows$.fitted & rows$.fitted < rows$.upper))
  expect_named(
    generics::augment(fit, newdata = d[1:3]), c("a", "b", "g", ".fitted")
  )

  fit <- suppressMessages(bag(y ~ a + g, d, lm, times = 20))
  expect_identical(generics::augment(fit)$.resid, residuals(fit))

  fit <- bag(mtcars[c("wt", "hp")], mtcars$am == 1, times = 30)
  rows <- generics::augment(fit)
  expect_identical(rows$.rownames, rownames(mtcars))
  expect_identical(rows$.fitted, fitted(fit))
  expect_identical(rows$.prob_TRUE, predict(fit, type = "prob")[, "TRUE"])
})

test_that("pdp averages the predictions with a column held fixed", {
  skip_if_not_installed("pdp")
  grid <- data.frame(a = c(0.2, 0.8))
  by_hand <- function(fit, ...) {
    sapply(grid$a, function(value) {
      mean(as.matrix(predict(fit, transform(d, a = value), ...))[, 1])
    })
  }
  for (fit in list(bag(y ~ ., d), bag(d[1:3], d$y), bag(y ~ ., d, lm, 5))) {
    expect_silent(found <- pdp::partial(fit, "a", grid))
    expect_equal(found$yhat, by_hand(fit))
  }
  fit <- bag(g ~ ., d)
  expect_silent(found <- pdp::partial(fit, "a", grid, prob = TRUE))
  expect_equal(found$yhat, by_hand(fit, type = "prob"))
})

test_that("caret, ranger and randomForest work beside us", {
  skip_on_cran()
  skip_unless_installed_copy()
  peers <- c("caret", "ranger", "randomForest")
  for (peer in peers) {
    if (!nzchar(system.file(package = peer))) skip(paste("no", peer))
  }
  found <- callr::r(function(peers) {
    answers <- function() {
      set.seed(1)
      ours <- update(bagwise::bag(mpg ~ ., mtcars, times = 5), times = 9)
      list(
        predict(ours, mtcars), capture.output(print(ours), summary(ours)),
        bagwise::var_importance(ours)
      )
    }
    theirs <- function() {
      set.seed(1)
      control <- caret::bagControl(
        function(x, y, ...) mean(y), function(object, x) rep(object, nrow(x)),
        function(x, type) Reduce(`+`, x) / length(x),
        oob = FALSE, allowParallel = FALSE
      )
      fits <- list(
        caret::bag(mtcars[-1], mtcars$mpg, B = 2, bagControl = control),
        ranger::ranger(mpg ~ ., mtcars, num.trees = 5, num.threads = 1),
        randomForest::randomForest(mpg ~ ., mtcars, ntree = 5)
      )
      list(lapply(fits, predict, mtcars), capture.output(print(fits)))
    }
    for (peer in peers) library(peer, character.only = TRUE)
    without_us <- theirs()
    library(bagwise)
    ours_on_top <- answers()
    beside_us <- theirs()
    detach("package:caret")
    library(caret)
    list(
      theirs = identical(beside_us, without_us),
      ours = identical(answers(), ours_on_top),
      shared = intersect(
        getNamespaceExports("bagwise"),
        unlist(lapply(peers, getNamespaceExports))
      )
    )
  }, list(peers))
  expect_identical(found, list(theirs = TRUE, ours = TRUE, shared = "bag"))
})

test_that("augment() notices a response that has changed since the fit", {
  skip_if_not_installed("generics")
  cars <- mtcars
  fit <- bag(mpg ~ wt, cars, times = 5)
  cars$mpg <- rev(cars$mpg)
  expect_error(generics::augment(fit), "that the fit was made from")
})
