test_that("terms keep the training data's constants", {
  d <- input_table()
  d$z <- cos(1:30)
  formulas <- c(
    y ~ scale(x), y ~ base::scale(x, 1), y ~ poly(x, 2), y ~ splines::ns(x, 3),
    y ~ poly(x, z, degree = 2), y ~ I(x - mean(x)), y ~ exp(scale(x)),
    y ~ cut(x, 3), y ~ cut(x, quantile(x), include.lowest = TRUE),
    y ~ as.numeric(factor(g)), y ~ relevel(factor(g), "red"), y ~ nchar(g),
    y ~ factor(x > median(x)), log(y + 1) ~ log(x):z
  )
  for (formula in formulas) {
    task <- encode_formula(formula, d)
    frame <- lapply(model.frame(formula, d)[-1], unclass)
    expect_equal(as.vector(task$x), as.double(unlist(frame)))
    for (learner in each_learner()[c("tree", "linear", "model")]) {
      fit <- small_bag(formula, d, learner = learner)
      expect_equal(predict(fit, d[7:8, ]), predict(fit, d)[7:8])
    }
    alone <- encode_new(task$blueprint, d[7, ])
    expect_equal(alone, task$x[7, , drop = FALSE])
  }
})

test_that("poly() keeps rows with a missing value", {
  d <- input_table()
  d$x[2] <- NA
  x <- encode_formula(y ~ poly(x, 2), d)$x
  expect_equal(as.vector(x[-2, ]), as.vector(poly(d$x[-2], 2)))
  expect_true(all(is.na(x[2, ])))
})

test_that("a term that needs the other rows is refused", {
  d <- input_table()
  centre <- function(v) v - mean(v)
  outside <- sin(1:30)
  formulas <- c(
    y ~ rank(x), y ~ cumsum(x), y ~ centre(x), y ~ ave(x, g), y ~ jitter(x),
    y ~ c(NA, diff(x)), y ~ I(x * outside), y ~ duplicated(g)
  )
  for (formula in formulas) {
    for (learner in list(learner_tree(), lm)) {
      expect_error(bag(formula, d, learner), "from that row alone")
    }
  }
  expect_snapshot({
    show_error(bag(y ~ rank(x), d))
    show_error(bag(y ~ I(x - mean(x)), rbind(list(NA, "red", 1), d)))
  })
})

test_that("rpart takes terms with constants from the training rows", {
  skip_if_not_installed("rpart")
  d <- data.frame(x = 1:60, y = rep(c(0, 10), each = 30))
  for (formula in c(y ~ I(x / max(x)), y ~ cut(x, 2), y ~ I(x - mean(x)))) {
    fit <- seeded_bag(formula, d, rpart::rpart, times = 3)
    expect_equal(predict(fit, d[c(2, 59), ]), c(0, 10))
  }
})

test_that("factor() with labels keeps the levels that they belong to", {
  d <- transform(mtcars, gears = factor(am, labels = c("auto", "manual")))
  expect_identical(
    refit(factor(am, labels = c("auto", "manual")) ~ wt, d),
    refit(gears ~ wt, d)
  )
  fit <- small_bag(mpg ~ factor(am, labels = c("auto", "manual")), d)
  expect_identical(predict(fit, d[1, ]), refit(mpg ~ gears, d)[1])
})
