test_that("a bagged lm equals a hand-written loop", {
  set.seed(1)
  table <- mixed_table(80)
  formulas <- c(
    y ~ ., y ~ a * g, y ~ poly(a, 2) + log(b) + offset(b), y ~ a - 1
  )
  for (formula in formulas) {
    fit <- bag(formula, table, lm, times = 5)
    model <- function(rows) lm(formula, table[rows, ])
    expect_equal(
      member_answers(fit, table),
      by_hand(fit, function(rows) predict(model(rows), table))
    )
    each <- by_hand(fit, function(rows) coef(model(rows)))
    expect_equal(unname(coef(fit)), rowMeans(each))
  }
})

test_that("member() gives the whole model, tied to its own resample", {
  local_globals(data = mtcars[1:5, ])
  set.seed(2)
  fit <- bag(mpg ~ wt + hp, mtcars, lm, times = 3)
  expected <- lm(mpg ~ wt + hp, mtcars[resampled_rows(fit)[[2]], ])
  model <- member(fit, 2)
  expect_equal(coef(summary(model)), coef(summary(expected)))
  expect_equal(coef(update(model, . ~ wt)), coef(update(expected, . ~ wt)))
})

test_that("a logistic glm gives probabilities, for any kind of response", {
  set.seed(3)
  table <- transform(infert, event = case == 1, word = c("no", "yes")[case + 1])
  logistic <- learner(glm, family = binomial)
  for (formula in c(event ~ induced, word ~ induced, factor(case) ~ induced)) {
    fit <- bag(formula, table, logistic, times = 3)
    expected <- mean_by_hand(fit, function(rows) {
      model <- glm(case ~ induced, binomial, table[rows, ])
      predict(model, table, type = "response")
    })
    expect_equal(unname(predict(fit, table, type = "prob")[, 2]), expected)
  }
  expect_error(bag(Species ~ Sepal.Width, iris, logistic), "takes two classes")
  own <- function(formula, data) glm(formula, binomial, data)
  expect_error(bag(Species ~ Sepal.Width, iris, own), "name no class")
})

test_that("a Poisson glm predicts counts, with its offset", {
  set.seed(4)
  table <- data.frame(x = rnorm(50), time = runif(50, 1, 9))
  table$y <- rpois(50, table$time * exp(table$x))
  formula <- y ~ x + offset(log(time))
  fit <- bag(formula, table, learner(glm, family = poisson), times = 3)
  expect_equal(member_answers(fit, table), by_hand(fit, function(rows) {
    predict(glm(formula, poisson, table[rows, ]), table, type = "response")
  }))
})

test_that("a term that step() dropped counts as 0", {
  set.seed(5)
  stepwise <- function(formula, data) step(lm(formula, data), trace = 0)
  fit <- bag(Fertility ~ ., swiss, stepwise, times = 8)
  terms <- c("(Intercept)", names(swiss)[-1])
  each <- by_hand(fit, function(rows) {
    resample <- swiss[rows, ]
    coef(step(lm(Fertility ~ ., resample), trace = 0))[terms]
  })
  expect_true(anyNA(each))
  expect_equal(unname(coef(fit)[terms]), rowSums(each, na.rm = TRUE) / 8)
  table <- summary(fit)$coefficients
  expect_equal(table$selected[match(terms, table$term)], rowMeans(!is.na(each)))
})

test_that("rpart works for numbers and classes, with its own surrogates", {
  skip_if_not_installed("rpart")
  set.seed(6)
  air <- airquality[!is.na(airquality$Ozone), ]
  fit <- bag(Ozone ~ ., air, rpart::rpart, times = 3)
  expect_equal(member_answers(fit, air), by_hand(fit, function(rows) {
    predict(rpart::rpart(Ozone ~ ., air[rows, ]), air)
  }))
  control <- rpart::rpart.control(cp = 0.3)
  pruned <- learner(rpart::rpart, control = control)
  fit <- bag(Species ~ ., iris, pruned, times = 3)
  expect_equal(
    unname(predict(fit, iris, type = "prob")),
    mean_by_hand(fit, function(rows) {
      predict(rpart::rpart(Species ~ ., iris[rows, ], control = control), iris)
    })
  )
  expect_error(coef(fit), "no coefficients")
})

test_that("nnet works for numbers, two classes and three", {
  skip_if_not_installed("nnet")
  set.seed(7)
  start <- rep(c(0.1, -0.2, 0.3), 5)
  jobs <- list(
    list(Petal.Width ~ Petal.Length, Wts = start[1:7], linout = TRUE),
    list(Species ~ Petal.Length, Wts = start[1:13]),
    list(factor(Species == "virginica") ~ Petal.Length, Wts = start[1:7])
  )
  for (job in jobs) {
    settings <- c(job[-1], size = 2, decay = 0.1, trace = FALSE)
    network <- do.call(learner, c(nnet::nnet, settings))
    fit <- bag(job[[1]], iris, network, times = 2)
    expected <- mean_by_hand(fit, function(rows) {
      arguments <- c(list(job[[1]], iris[rows, ]), settings)
      predict(do.call(nnet::nnet, arguments), iris)
    })
    type <- if (isTRUE(job$linout)) "response" else "prob"
    answers <- as.matrix(predict(fit, iris, type = type))
    expect_equal(unname(answers[, ncol(answers)]), expected[, ncol(expected)])
  }
})

test_that("lda works, with probabilities aligned where a class is absent", {
  skip_if_not_installed("MASS")
  resamples <- list(1:150, 51:150, c(1:50, 101:150), 1:50)
  fit <- bag(Species ~ ., iris, MASS::lda, resamples = resamples)
  expected <- mean_by_hand(fit, function(rows) {
    part <- droplevels(iris[rows, ])
    full <- matrix(0, 150, 3, dimnames = list(NULL, levels(iris$Species)))
    full[, levels(part$Species)] <- if (nlevels(part$Species) == 1) {
      1
    } else {
      predict(MASS::lda(Species ~ ., part), iris)$posterior
    }
    full
  })
  expect_equal(unname(predict(fit, iris, type = "prob")), expected)
})

test_that("lm on ames, with its rare levels, predicts every row", {
  skip_if_not_installed("modeldata")
  set.seed(8)
  rare <- c("Utilities", "Roof_Matl", "Condition_2", "Heating", "Neighborhood")
  ames <- modeldata::ames[c("Sale_Price", "Gr_Liv_Area", rare)]
  fit <- bag(log(Sale_Price) ~ ., ames, lm, times = 25)
  expect_true(anyNA(member_answers(fit, ames)))
  expect_gt(cor(predict(fit, ames), log(ames$Sale_Price)), 0.85)
})

test_that("a coefficient that a resample cannot estimate is not averaged", {
  table <- data.frame(g = rep(c("a", "b", "c"), each = 4), x = 1:4)
  table$y <- 2 * table$x + rep(c(1, 11, 31), each = 4)
  resamples <- list(1:12, 1:8, 5:12, 1:4)
  for (learner in list(lm, learner_linear())) {
    fit <- bag(y ~ x + g, table, learner, resamples = resamples)
    expect_equal(coef(fit), c("(Intercept)" = 1, x = 2, gb = 10, gc = 30))
  }
})

test_that("each member has its own seed, and failures name the member", {
  random <- learner(function(formula, data) runif(1), function(model, newdata) {
    rep(model, nrow(newdata))
  })
  draw <- function() {
    set.seed(9)
    member_answers(bag(mpg ~ wt, mtcars, random, times = 20), mtcars[1, ])
  }
  expect_identical(draw(), draw())
  expect_length(unique(c(draw())), 20)

  fussy <- function(formula, data) {
    if (nrow(data) < 5) stop("too few rows")
    warning("wobbly")
    lm(formula, data)
  }
  expect_error(
    bag(mpg ~ wt, mtcars, fussy, resamples = list(1:9, 1:3)),
    "Member 2 failed: too few rows"
  )
  expect_identical(
    capture_warnings(bag(mpg ~ wt, mtcars, fussy, times = 4)),
    "In 4 of 4 members: wobbly"
  )
})

test_that("arguments that cannot work are refused by name", {
  expect_error(learner("lm"), "`fit` must be a function")
  expect_error(learner(lm, predict = 1), "`predict` must be a function")
  expect_error(learner(lm, predict, 3), "its own name")
  expect_error(learner(lm, weights = 1:3), "`weights` would not follow")
  expect_error(learner(function(data) 1), "a formula and a data frame")
  expect_error(learner(function(f, d) 1, size = 2), "no argument `size`")
  expect_error(learner(lm, impute = NA), "`impute`")
})

test_that("a saved fit predicts in a process that has loaded nothing", {
  skip_if_not_installed("callr")
  skip_if_not_installed("rpart")
  skip_unless_installed_build()
  set.seed(10)
  wrapped <- function(formula, data) rpart::rpart(formula, data)
  fits <- lapply(list(wrapped, lm, learner_knn()), function(learner) {
    bag(mpg ~ ., mtcars, learner, times = 3)
  })
  elsewhere <- callr::r(function(fits) {
    loadNamespace("bagwise")
    lapply(fits, stats::predict, mtcars)
  }, list(fits))
  expect_identical(elsewhere, lapply(fits, predict, mtcars))
})

test_that("glm and nnet get the defaults that the response needs", {
  skip_if_not_installed("nnet")
  answers <- function(formula, learner) {
    set.seed(11)
    predict(bag(formula, mtcars, learner, times = 3), mtcars)
  }
  expect_identical(
    answers(factor(vs) ~ drat, glm),
    answers(factor(vs) ~ drat, learner(glm, family = binomial))
  )
  expect_silent(plain <- answers(mpg ~ wt, learner(nnet::nnet, size = 2)))
  expect_identical(
    plain, answers(mpg ~ wt, learner(nnet::nnet, size = 2, linout = TRUE))
  )
  expect_gt(min(plain), 5)
})

test_that("step on its own selects from the full model", {
  set.seed(12)
  w <- runif(47)
  fit <- bag(Fertility ~ ., swiss, learner(step, k = 4), times = 3, weights = w)
  expect_equal(member_answers(fit, swiss), by_hand(fit, function(rows) {
    full <- do.call(lm, list(Fertility ~ ., swiss[rows, ], weights = w[rows]))
    predict(step(full, k = 4, trace = 0), swiss)
  }))
  fit <- bag(factor(case) ~ age + spontaneous, infert, step, times = 1)
  expect_identical(family(member(fit, 1))$family, "binomial")
})

test_that("lm is refused for classes, with what to use instead", {
  expect_error(bag(Species ~ ., iris, lm), "numeric response.*learner_linear")
})

test_that("nls is bagged from a formula inside `fit`", {
  set.seed(1)
  d <- data.frame(x = 1:30, y = 2 * (1:30)^1.5 + rnorm(30, sd = 0.01))
  power <- function(formula, data) {
    nls(y ~ a * x^b, data, start = list(a = 1, b = 1.4))
  }
  fit <- bag(y ~ x, d, power, times = 5)
  expect_equal(coef(fit), c(a = 2, b = 1.5), tolerance = 1e-3)
  expect_equal(predict(fit, data.frame(x = 100)), 2000, tolerance = 1e-3)
})
