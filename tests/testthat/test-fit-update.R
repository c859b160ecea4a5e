test_that("update() uses the fit's own formula and constants", {
  model <- mpg ~ wt
  fit <- bag(model, mtcars, times = 2)
  model <- mpg ~ hp
  expect_equal(all.vars(formula(update(fit, times = 3))), c("mpg", "wt"))

  curved <- function(degree) bag(mpg ~ poly(wt, degree), mtcars, lm, times = 2)
  expect_length(coef(update(curved(3), . ~ . + hp)), 5)
})

test_that("update() names what it cannot use", {
  fit <- bag(mpg ~ wt + hp, mtcars, times = 2)
  expect_error(update(fit, . ~ . - hpp), "no `hpp` to remove")
  expect_error(update(fit, ntree = NULL), "`ntree`")

  looped <- lapply(list(mpg ~ wt), bag, data = mtcars, times = 2)[[1]]
  local_fit <- (function(own_cars) bag(mpg ~ wt, own_cars, times = 2))(mtcars)
  for (fit in list(looped, local_fit)) {
    expect_error(update(fit, times = 3), "Give `data` again")
    expect_equal(nobs(update(fit, data = mtcars[1:9, ], times = 3)), 9)
  }
})

test_that("a constant that the change names has its present value", {
  degree <- 1
  fit <- bag(mpg ~ poly(wt, degree), mtcars, lm, times = 2)
  degree <- 3
  expect_length(coef(update(fit, . ~ poly(wt, degree))), 4)
  expect_length(coef(update(fit, times = 3)), 2)
})
