set.seed(1)
d <- signal_table()

test_that("coefficients are averaged, with 0 for a term not selected", {
  stepwise <- function(formula, data) step(lm(formula, data), trace = 0)
  fit <- seeded_bag(y ~ a + b, d, stepwise, times = 20)
  each <- apply(inbag(fit), 2, function(counts) {
    resample <- d[rep(1:60, counts), ]
    with_b <- lm(y ~ a + b, resample)
    without <- lm(y ~ a, resample)
    if (AIC(with_b) < AIC(without)) coef(with_b) else c(coef(without), b = 0)
  })
  expect_equal(coef(fit), rowMeans(each))
  table <- summary(fit)$coefficients
  expect_equal(table$selected, unname(rowMeans(each != 0)))
  expect_true(table$selected[3] > 0 && table$selected[3] < 1)
  expect_equal(table$mc_se, unname(apply(each, 1, sd)) / sqrt(20))
  expect_error(coef(bag(y ~ a, d, times = 2)), "no coefficients")
})

test_that("a classifier's residuals are indicators less probabilities", {
  fit <- seeded_bag(g ~ ., d, times = 30)
  expect_equal(
    residuals(fit) + predict(fit, type = "prob"), model.matrix(~ g - 1, d),
    ignore_attr = TRUE
  )
})

test_that("update() refits with the changes", {
  fit <- d |> bag(y ~ ., times = 5, replace = FALSE)
  expect_equal(formula(fit), y ~ a + b + g, ignore_attr = TRUE)
  expect_identical(
    strip_objects(update(fit, . ~ . - b, times = NULL, evaluate = FALSE)),
    quote(bag(data = d, formula = y ~ . - b, replace = FALSE))
  )
  set.seed(1)
  updated <- update(fit, . ~ . - b, times = 7)
  expected <- seeded_bag(y ~ a + g, d, times = 7, replace = FALSE)
  expect_identical(fitted(updated), fitted(expected))

  fit <- bag(d[1:2], d$y, times = 5)
  expect_equal(ncol(inbag(update(fit, times = 2))), 2)
  expect_error(update(fit, . ~ a), "made from `x` and `y`")
  expect_error(update(fit, , 3), "Name each argument")
})

test_that("formula() has the terms as written, so update() learns afresh", {
  fit <- bag(scale(y) ~ . - a + poly(a, 2), d, times = 2)
  expect_identical(deparse(formula(fit)), "scale(y) ~ b + g + poly(a, 2)")
  set.seed(1)
  updated <- update(fit, . ~ . - g, data = d[1:30, ])
  expected <- seeded_bag(scale(y) ~ b + poly(a, 2), d[1:30, ], times = 2)
  expect_identical(predict(updated, d), predict(expected, d))
})

test_that("a formula of thousands of terms can be in the call", {
  wide <- as.data.frame(matrix(runif(5 * 3000), 5))
  long <- formula(bag(V1 ~ ., wide, times = 1))
  fit <- do.call(bag, list(long, wide, times = 1))
  expect_output(print(fit), "2,999 predictors")
})

test_that("update() asks again for the data that do.call() embedded", {
  fit <- do.call(bag, list(y ~ a, d, learner = lm, times = 2, aggregate = max))
  expect_error(update(fit, times = 3), "Give `data` again")
  updated <- update(fit, data = d, times = 3)
  expect_equal(
    predict(updated, d), apply(lm_members(updated, y ~ a, d), 1, max)
  )
})

test_that("weights() lines up with the data", {
  d <- data.frame(x = 1:4, y = c(1, 2, 3, 5), w = c(2, 0, 1, 3))
  expect_identical(weights(bag(y ~ x, d, times = 1, weights = w)), d$w)
  expect_null(weights(bag(y ~ x, d, times = 1)))
})

test_that("update() keeps a dot short, so it works on a wide table", {
  set.seed(1)
  wide <- as.data.frame(matrix(rnorm(2e5), 10))
  fit <- update(bag(V1 ~ . - V2, wide, times = 1), . ~ . - V3)
  expect_identical(fit$call$formula, quote(V1 ~ . - V2 - V3))
  expect_identical(fit$task$blueprint$names, names(wide)[-(1:3)])

  fit <- bag(V1 ~ . - V2, wide[1:4], times = 1)
  expect_identical(labels(terms(formula(update(fit, ~ .^2)))), c(
    "V3", "V4", "V3:V4"
  ))
  expect_identical(all.vars(formula(update(fit, V2 ~ .))), c("V2", "V3", "V4"))
})
