test_that("a linear model's importance is twice the variance that it adds", {
  set.seed(1)
  d <- data.frame(a = rnorm(600), b = rnorm(600), c = rnorm(600))
  d$y <- 2 * d$a + d$b + rnorm(600, sd = 0.01)
  fit <- bag(y ~ ., d, learner_linear(), times = 60)
  found <- var_importance(fit)
  expect_identical(found$variable, c("a", "b", "c"))
  expected <- 2 * c(var(2 * d$a), var(d$b))
  expect_equal(found$importance[1:2] / expected, c(1, 1), tolerance = 0.04)
  expect_lt(abs(found$importance[3]), 1e-4)

  joint <- var_importance(fit, list(both = c("a", "b"), "c", c("b", "c")))
  expect_identical(joint$variable, c("both", "b + c", "c"))
  expect_equal(joint$importance[1], 2 * var(2 * d$a + d$b), tolerance = 0.04)
  expect_identical(var_importance(fit, c("c", "a"))$variable, c("a", "c"))
})

test_that("noise scores about 0 in trees, however many levels it has", {
  set.seed(1)
  for (replace in c(TRUE, FALSE)) {
    d <- signal_table(1000)
    d$many <- factor(sample(100, 1000, replace = TRUE))
    for (y in list(d$y, d$y > 2.3)) {
      found <- var_importance(bag(d[-4], y, replace = replace, times = 50))
      expect_identical(found$variable[1], "a")
      noise <- found$importance[found$variable %in% c("b", "many")]
      expect_lt(max(abs(noise)), 0.05 * found$importance[1])
    }
  }
})

test_that("a level for each row scores 0, though every tree splits on it", {
  set.seed(1)
  d <- data.frame(id = factor(1:300), y = rnorm(300))
  expect_equal(var_importance(bag(y ~ id, d, times = 10))$importance, 0)
})

test_that("the standard error is the spread over repeated ensembles", {
  set.seed(1)
  d <- signal_table()
  runs <- replicate(150, {
    unlist(var_importance(bag(y ~ ., d, times = 20), "a")[-1])
  })
  ratio <- sqrt(mean(runs["se", ]^2)) / sd(runs["importance", ])
  expect_equal(ratio, 1, tolerance = 0.2)
})

test_that("the columns of one term are shuffled together", {
  set.seed(1)
  d <- signal_table()
  for (learner in list(learner_tree(), lm)) {
    fit <- bag(y ~ poly(a, 2) + g, d, learner, times = 10)
    expect_equal(nrow(var_importance(fit)), 2)
  }
  expect_equal(nrow(var_importance(bag(y ~ 1, d, times = 2))), 0)
})

test_that("importance prints, plots and converts", {
  found <- var_importance(seeded_bag(mpg ~ ., mtcars, times = 10))
  expect_identical(class(as.data.frame(found)), "data.frame")
  expect_named(as.data.frame(found), c("variable", "importance", "se"))
  expect_output(print(found, top = 3), "mean squared error.*and 7 more")

  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  plot(found, top = 4)
  frame <- par("usr")
  expect_true(frame[1] < 0 && frame[2] > found$importance[1] + found$se[1])
  expect_equal(floor(frame[4]), 4)
})

test_that("what cannot be measured is an error that says why", {
  fit <- seeded_bag(mpg ~ wt + hp, mtcars, times = 2)
  expect_snapshot({
    show_error(var_importance(fit, list(size = c("wt", "length"))))
    show_error(var_importance(fit, 1:2))
    show_error(var_importance(
      bag(mpg ~ wt, mtcars, times = 2, replace = FALSE, fraction = 1)
    ))
  })
})

test_that("terms of one variable are shuffled together, under its name", {
  set.seed(1)
  d <- data.frame(a = runif(400, -1, 1), b = runif(400, 1, 2))
  d$y <- (d$a - 0.5)^2
  fit <- bag(y ~ a + I(a^2) + log(b) + I(a * b), d, learner_linear())
  found <- var_importance(fit)
  expect_setequal(found$variable, c("a", "b", "I(a * b)"))
  # An exact fit, shuffled, errs by the difference of two independent responses.
  expect_equal(found$importance[1], 2 * var(d$y), tolerance = 0.05)
  expect_equal(var_importance(fit, c("b", "log(b)"))$importance, c(0, 0))
})
