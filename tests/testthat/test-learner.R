every_learner <- function() {
  list(
    learner_linear(), learner_linear(1), learner_knn(3), learner_kernel(0.7),
    if (requireNamespace("nnet", quietly = TRUE)) learner_nnet(2, 0.1) else lm,
    lm
  )
}

test_that("a learner prints its settings, and anything else is refused", {
  expect_output(print(learner_knn(3)), "nearest neighbours [(]k = 3[)]")
  expect_identical(format(as_learner(lm)), "stats::lm()")
  expect_error(bag(mpg ~ wt, mtcars, learner = "lm"), "`learner` must be")
  expect_error(bag(mpg ~ wt, mtcars, learner_knn), "write `learner_knn[(][)]`")
  fit <- bag(mpg ~ wt, mtcars, lm, times = 2)
  expect_error(predict(fit, mtcars, type = "leaf"), "learner_tree")
})

test_that("running sums agree with the members' own predictions", {
  set.seed(1)
  table <- mixed_table(60)
  for (learner in every_learner()) {
    fit <- add_members(bag(y ~ ., table, learner, times = 8), 4)
    each <- member_answers(fit, table)
    blueprint <- fit$task$blueprint
    x <- encode_new(blueprint, table)
    sums <- average_members(fit$learner, fit$members, x, blueprint, new_run())
    expect_equal(c(sums$mean), rowMeans(each))
    expect_equal(c(sums$spread), 11 * apply(each, 1, var))

    each[inbag(fit) > 0] <- NA
    expected <- rowMeans(each, na.rm = TRUE)
    expect_equal(fit$oob$count, rowSums(!is.na(each)))
    expect_equal(c(fit$oob$mean), ifelse(is.nan(expected), NA, expected))
  }
})

test_that("every learner copes with the smallest tables", {
  set.seed(2)
  flat <- data.frame(x = 1, g = "a", y = c(1, 2, 6))
  for (learner in every_learner()) {
    for (formula in c(y ~ 1, y ~ x + g)) {
      fit <- bag(formula, flat, learner, resamples = list(1:3, 3:1))
      expect_equal(unname(predict(fit, flat)), c(3, 3, 3), tolerance = 0.01)
      expect_length(predict(fit, flat[0, ]), 0)
    }
    fit <- bag(y ~ x, flat[3, ], learner, times = 2)
    expect_equal(unname(predict(fit, flat[1, ])), 6)
  }
})

test_that("rows with gaps are kept, and answered alone as they are together", {
  set.seed(3)
  table <- mixed_table(80, gaps = 0.15)
  for (learner in every_learner()) {
    fit <- bag(y ~ ., table, learner, times = 4)
    seed <- .Random.seed
    together <- unname(predict(fit, table[1:12, ]))
    alone <- vapply(1:12, function(i) predict(fit, table[i, ]), 0)
    expect_false(anyNA(together))
    expect_equal(alone, together)
    expect_identical(.Random.seed, seed)
  }
})

test_that("built-in learners do not depend on the units of the data", {
  set.seed(4)
  table <- mixed_table(60)
  answers <- function(learner, change, unit = 1) {
    table$a <- change(table$a)
    table$y <- table$y * unit
    set.seed(5)
    predict(bag(y ~ ., table, learner, times = 3), table) / unit
  }
  for (learner in every_learner()[1:4]) {
    plain <- answers(learner, identity)
    expect_equal(answers(learner, function(a) a * 1e-200, 1e-12), plain)
    expect_equal(answers(learner, function(a) a * 1e200, 1e150), plain)
    expect_equal(answers(learner, function(a) a + 1e9), plain, tolerance = 1e-5)
    expect_error(answers(learner, function(a) a / 0), "`a` has an infinite")
  }
})

test_that("permutation losses match their expectation for a known model", {
  # Permuting x in the model y = x adds twice the variance of x to the loss.
  set.seed(6)
  table <- data.frame(x = rnorm(1000), noise = rnorm(1000))
  table$y <- table$x
  for (learner in list(lm, learner_linear())) {
    importance <- var_importance(bag(y ~ ., table, learner, times = 30))
    expect_equal(importance$variable, c("x", "noise"))
    expected <- c(2 * var(table$x), 0)
    expect_equal(importance$importance, expected, tolerance = 0.05)
  }
})

test_that("permutation losses equal those of a plain loop", {
  set.seed(7)
  table <- mixed_table(50, gaps = 0.1)
  table$m <- cbind(u = sample(2, 50, TRUE), v = sample(2, 50, TRUE))
  w <- runif(50)
  for (learner in list(lm, learner_knn())) {
    fit <- bag(y ~ a + g + o + m, table, learner, times = 2, weights = w)
    sources <- fit$task$blueprint$sources
    for (variables in list("g", c("a", "o"), "m")) {
      rises <- permutation_losses(
        fit$learner, fit$members, fit$task, fit$bags,
        list(which(sources %in% variables)), c(11, 12), new_run()
      )
      out <- inbag(fit)[, 2] == 0
      own <- mixed <- table[out, ]
      shuffle <- with_seed(12, sample(sum(out)))
      mixed[variables] <- own[shuffle, variables, drop = FALSE]
      loss <- function(rows) (member_answers(fit, rows)[, 2] - own$y)^2
      expect_equal(rises[2, 1], weighted.mean(loss(mixed) - loss(own), w[out]))
    }
  }
})
