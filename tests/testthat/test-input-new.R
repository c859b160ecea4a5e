test_that("new rows are matched by name and label, one by one", {
  d <- input_table()
  for (learner in each_learner()) {
    fit <- small_bag(y ~ ., d, learner = learner)
    whole <- unname(predict(fit, d))
    answer <- function(new) unname(predict(fit, new))
    shuffled <- cbind(extra = "?", d[2:1])
    shuffled$g <- factor(d$g, c("red", "unused", "blue", "green"))
    expect_equal(answer(shuffled), whole)
    expect_equal(answer(list(g = "green ", x = 14L)), whole[2])
    expect_length(answer(d[0, ]), 0)
    gap <- d[1:3, ]
    gap$x[2] <- NA
    expect_equal(answer(gap)[-2], whole[c(1, 3)])
    expect_warning(
      unseen <- answer(data.frame(x = 3, g = "Red ")),
      class = "bagwise_warning_level"
    )
    expect_identical(unseen, answer(data.frame(x = 3, g = NA)))
  }
})

test_that("a matrix is matched by name, or by place if it had no names", {
  m <- cbind(a = 1:20, b = cos(1:20))
  y <- sin(1:20)
  for (learner in each_learner()) {
    fit <- small_bag(m, y, learner = learner)
    expect_equal(predict(fit, cbind(z = 0, m[, 2:1])), predict(fit, m))
    expect_error(predict(fit, unname(m)), "no columns `a` and `b`")
    unnamed <- small_bag(unname(m), y, learner = learner)
    expect_equal(predict(unnamed, m), predict(fit, m))
    expect_error(predict(unnamed, cbind(m, 1)), "must have 2 columns")
  }
})

test_that("new data that does not fit is explained", {
  d <- cbind(input_table(), day = as.Date("2020-01-01") + 1:30)
  x <- d$x
  fit <- small_bag(y ~ log(x) + g + day, d)
  expect_snapshot({
    show_error(predict(fit, d[-1]))
    show_error(predict(fit, transform(d, x = "1,5")))
    show_error(predict(fit, transform(d, g = 1)))
    show_error(predict(fit, transform(d, day = as.POSIXct(day))))
    show_error(predict(fit, cbind(d, x = 1)))
    show_error(predict(fit, 1:3))
  })
  expect_warning(
    predict(fit, transform(d, g = "Red ")),
    "`g` has 1 level .* \"Red \" \\(is it \"red\"\\?\\)"
  )
})

test_that("a new response is transformed and coded as in training", {
  d <- input_table()
  scaled <- encode_formula(scale(y) ~ x, d)$blueprint
  expect_equal(encode_response(scaled, d[2, ]), (d$y[2] - mean(d$y)) / sd(d$y))
  classes <- encode_formula(g ~ x, d)$blueprint
  expect_identical(encode_response(classes, d[1, ]), factor(d$g)[1])
})

test_that("unseen levels in many columns give one warning that names each", {
  d <- data.frame(g = c("a", "b"), h = c("p", "q"), y = 1:20)
  new <- data.frame(g = "c", h = "r")
  warnings <- capture_warnings(predict(bag(y ~ ., d, times = 2), new))
  expect_length(warnings, 1)
  expect_match(warnings, "`g` has .*\"c\".\n`h` has .*\"r\"")
})

test_that("the level that addNA() makes is a category for every learner", {
  d <- data.frame(g = addNA(rep(c("a", "b", NA), 20)), y = c(0, 10, 20))
  for (learner in list(learner_tree(), learner_linear(), learner_knn(), lm)) {
    fit <- seeded_bag(y ~ g, d, learner, times = 5)
    expect_equal(predict(fit, d[1:3, ]), c(0, 10, 20))
    expect_equal(predict(fit, data.frame(g = c(NA, "a"))), c(20, 0))
    expect_equal(predict(fit, data.frame(g = NA)), 20)
  }
})
