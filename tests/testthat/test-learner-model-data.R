test_that("a member abstains on the levels that its resample lacked", {
  table <- data.frame(code = rep(1:3, each = 3), x = c(1, 2, 4))
  table$g <- letters[table$code]
  table$y <- table$x + 10 * table$code
  resamples <- list(1:9, 1:6, 4:6)
  expected <- matrix(table$y, 9, 3)
  expected[7:9, 2] <- expected[-(4:6), 3] <- NA
  for (formula in c(y ~ x + g, y ~ x * g, y ~ x + factor(code))) {
    for (learner in list(lm, learner(lm, function(m, d) predict(m, d)))) {
      fit <- bag(formula, table, learner, resamples = resamples)
      expect_equal(member_answers(fit, table), expected)
      expect_equal(unname(predict(fit, table)), table$y)
    }
  }
})

test_that("gaps take the resample's median or commonest level", {
  set.seed(1)
  table <- mixed_table(70, gaps = 0.2)
  fit <- bag(y ~ a + g, table, lm, times = 4)
  expect_equal(member_answers(fit, table), by_hand(fit, function(rows) {
    filled <- table
    filled$a[is.na(table$a)] <- quantile(table$a[rows], 0.5, TRUE, type = 1)
    seen <- as.character(na.omit(table$g[rows]))
    filled$g[is.na(table$g)] <- seen[which.max(table(seen)[seen])]
    predict(lm(y ~ a + g, filled[rows, ]), filled)
  }))
  expect_equal(nobs(member(fit, 1)), 70)
})

test_that("a column that a resample has no value of is left out", {
  table <- data.frame(x = 1:6, z = c(NA, NA, NA, NA, 1, 5), y = 2 * (1:6))
  fit <- bag(y ~ x + z, table, lm, resamples = list(1:4))
  expect_equal(unname(predict(fit, table)), table$y)
})

test_that("without filling, lost rows are reported and never misaligned", {
  set.seed(2)
  table <- mixed_table(40, gaps = 0.3)
  expect_warning(
    fit <- bag(y ~ a, table, learner(lm, impute = FALSE), times = 3),
    "In 3 of 3 members: The model left out rows"
  )
  expect_identical(unname(is.na(predict(fit, table))), is.na(table$a))

  omitting <- function(model, newdata) predict(model, na.omit(newdata))
  expect_error(
    suppressWarnings(bag(y ~ a, table, learner(lm, omitting, impute = FALSE))),
    "one for each row"
  )
})

test_that("the x, y interface and odd names work", {
  set.seed(3)
  x <- data.frame(`my x` = mtcars$wt, y = mtcars$hp, check.names = FALSE)
  fit <- bag(x, mtcars$mpg, lm, times = 3)
  expect_equal(member_answers(fit, x), by_hand(fit, function(rows) {
    predict(lm(mpg ~ wt + hp, mtcars[rows, ]), mtcars)
  }))
})
