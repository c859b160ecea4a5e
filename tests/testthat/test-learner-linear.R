test_that("least squares equals lm(), for any terms and weights", {
  set.seed(1)
  table <- mixed_table(150)
  table$o <- factor(table$o, ordered = FALSE)
  w <- runif(150)
  formulas <- c(
    y ~ ., y ~ a * g, y ~ g * o, y ~ a:g, y ~ g / a, y ~ a + g + o - 1,
    y ~ a + I(a^2) + log(b)
  )
  for (formula in formulas) {
    fit <- bag(formula, table, learner_linear(), times = 3, weights = w)
    model <- function(rows) {
      do.call(lm, list(formula, table[rows, ], weights = w[rows]))
    }
    expect_equal(
      member_answers(fit, table),
      by_hand(fit, function(rows) predict(model(rows), table))
    )
    expected <- coef(model(resampled_rows(fit)[[1]]))
    expect_equal(member(fit, 1)$coefficients[names(expected)], expected)
  }
})

test_that("constant, collinear and nearly collinear columns go as in lm()", {
  set.seed(2)
  table <- data.frame(a = rnorm(40), b = rnorm(40), flat = 3, y = rnorm(40))
  table$sum <- table$a + table$b
  for (wobble in c(1, 1e-3, 1e-5)) {
    table$near <- table$a + wobble * rnorm(40)
    fit <- bag(y ~ ., table, learner_linear(), times = 2)
    expect_equal(
      member(fit, 2)$coefficients,
      coef(lm(y ~ ., table[resampled_rows(fit)[[2]], ]))
    )
  }
})

test_that("ridge equals its closed form, on long and on wide tables", {
  set.seed(3)
  for (columns in c(4, 60)) {
    x <- matrix(rnorm(30 * columns, sd = 1:columns), 30, byrow = TRUE)
    y <- x[, 1] + rnorm(30)
    w <- runif(30)
    fit <- bag(x, y, learner_linear(2.5), times = 3, weights = w)
    expect_equal(member_answers(fit, x), by_hand(fit, function(rows) {
      z <- cbind(1, x[rows, ])
      mass <- w[rows] / mean(w[rows])
      penalty <- diag(2.5 * apply(z, 2, var) * 29 / 30)
      normal <- crossprod(z, mass * z) + penalty
      cbind(1, x) %*% solve(normal, crossprod(z, mass * y[rows]))
    }))
  }
})

test_that("ridge equals MASS::lm.ridge()", {
  skip_if_not_installed("MASS")
  fit <- bag(mpg ~ ., mtcars, learner_linear(7), resamples = list(1:32))
  expected <- coef(MASS::lm.ridge(mpg ~ ., mtcars, lambda = 7))
  expect_equal(unname(coef(fit)), unname(expected))
})

test_that("a gap takes the mean of the member's resample", {
  set.seed(4)
  table <- mixed_table(50, gaps = 0.2)[c("a", "b", "y")]
  fit <- bag(y ~ ., table, learner_linear(), times = 3)
  expect_equal(member_answers(fit, table), by_hand(fit, function(rows) {
    filled <- as.data.frame(lapply(table, function(column) {
      replace(column, is.na(column), mean(column[rows], na.rm = TRUE))
    }))
    predict(lm(y ~ ., filled[rows, ]), filled)
  }))
})

test_that("classes are fitted as indicators, and give probabilities", {
  set.seed(5)
  fit <- bag(Species ~ ., iris, learner_linear(), times = 3)
  x <- cbind(1, as.matrix(iris[1:4]))
  expected <- mean_by_hand(fit, function(rows) {
    indicators <- diag(3)[iris$Species[rows], ]
    proportions(pmax(x %*% qr.solve(x[rows, ], indicators), 0), 1)
  })
  expect_equal(unname(predict(fit, iris, type = "prob")), expected)
  expect_true("setosa:Petal.Width" %in% names(coef(fit)))
})

test_that("a member abstains on a level that it lacked", {
  table <- data.frame(g = rep(c("a", "b", "c"), each = 2), y = 1:6)
  fit <- bag(y ~ g, table, learner_linear(), resamples = list(3:6))
  expect_equal(c(member_answers(fit, table)), c(NA, NA, 3.5, 3.5, 5.5, 5.5))
})

test_that("a bad penalty or too many coefficients is refused", {
  expect_error(learner_linear(-1), "`lambda`")
  table <- data.frame(g = factor(paste0("id", 1:2500)), y = 1:2500)
  expect_error(bag(y ~ g, table, learner_linear()), "limit is 2,000")
})
