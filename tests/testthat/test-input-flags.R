test_that("in a column of one label and blanks, the blanks are a category", {
  d <- data.frame(smoker = rep(c("", "yes"), 30), y = rep(c(0, 10), 30))
  new <- data.frame(smoker = c("", "yes", NA, " "))
  for (learner in each_learner()) {
    found <- predict(small_bag(y ~ ., d, learner), new)
    expect_lt(found[1], 3)
    expect_gt(found[2], 7)
    expect_equal(found[3:4], found[c(1, 1)])
  }
  expect_equal(coef(small_bag(y ~ ., d, lm))[["smokeryes"]], 10)
})

test_that("so are those among one number, or among TRUE", {
  y <- rep(c(0, 10), 30)
  for (value in list(1L, 0, TRUE, FALSE)) {
    d <- data.frame(flag = rep(c(NA, value), 30), y)
    filled <- transform(d, flag = replace(flag, is.na(flag), !value))
    for (learner in each_learner()) {
      expected <- refit(y ~ ., filled, learner)
      expect_identical(refit(y ~ ., d, learner), expected)
      fit <- small_bag(as.matrix(d[1]), y, learner)
      expect_identical(predict(fit, as.matrix(d[1])), expected)
    }
  }
})
