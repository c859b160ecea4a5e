set.seed(1)
d <- signal_table()

test_that("every way to give the data fits the same ensemble", {
  x <- d[1:3]
  calls <- alist(
    bag(y ~ ., d), bag(y ~ a + b + g, data = d), d |> bag(y ~ .),
    d |> bag(formula = y ~ .), bag(data = d, formula = y ~ .),
    bag(formula = y ~ ., d), bag(x, d$y), bag(x = x, y = d$y),
    bag(y = d$y, x = x), bag(x, y = d$y), bag(x = x, d$y),
    do.call(bag, list(y ~ ., d)), with(d, bag(y ~ a + b + g))
  )
  expected <- predict(seeded_bag(y ~ ., d), d)
  for (call in calls) {
    set.seed(1)
    expect_identical(predict(eval(call), d), expected, info = deparse(call))
  }
})

test_that("a wrong argument is an error that names it", {
  expect_snapshot({
    show_error(bag())
    show_error(bag(d))
    show_error(bag("y ~ a", d))
    show_error(bag(y ~ a, d, x = d))
    show_error(bag(y ~ a, d, ntree = 3))
    show_error(bag(y ~ a, d, times = 0))
    show_error(bag(y ~ a, d, replace = "no"))
    show_error(bag(y ~ a, d, replace = FALSE, fraction = 1.5))
    show_error(bag(y ~ a, d, aggregate = "vote"))
    show_error(bag(y ~ a, d, resamples = list(1:9), times = 2, strata = g))
  })
  expect_error(bag(y ~ a, d, times = 2e9), class = "bagwise_error")
})

test_that("columns may be bare names, strings or vectors", {
  d$w <- d$b
  expected <- seeded_bag(y ~ a, d, weights = d$w, strata = d$g, times = 5)
  set.seed(1)
  bare <- bag(y ~ a, d, weights = w, strata = g, times = 5)
  quoted <- seeded_bag(y ~ a, d, weights = "w", strata = "g", times = 5)
  passed <- local({
    mine <- d$w
    seeded_bag(y ~ a, d, weights = mine, strata = g, times = 5)
  })
  for (fit in list(bare, quoted, passed)) {
    expect_identical(fitted(fit), fitted(expected))
  }
})

test_that("a wrapper's dots change nothing", {
  set.seed(1)
  direct <- bag(y ~ ., d, weights = d$b, groups = d$g, strata = NULL, times = 5)
  wrapped <- seeded_bag(
    y ~ ., d,
    weights = d$b, groups = d$g, strata = NULL, times = 5
  )
  expect_identical(predict(wrapped, d), predict(direct, d))
})

test_that("with x and y, a bare name is never a column of x", {
  x <- data.frame(x = d$a, y = d$b)
  y <- d$g
  expect_true(all(rowsum(inbag(bag(x, y, strata = y)), y) == 20))
})

test_that("resamples have the size that `fraction` asks for", {
  sizes <- function(...) unique(colSums(inbag(seeded_bag(y ~ a, ...))))
  expect_equal(sizes(d[1:50, ], fraction = 0.58), 29)
  expect_equal(sizes(d, replace = FALSE), 30)
  fit <- seeded_bag(y ~ a, d, learner_tree(max_depth = 0), fraction = 300)
  counts <- inbag(fit)
  expect_equal(unique(colSums(counts)), 18000)
  expect_equal(
    drop(predict(fit, d[1, ], "members")), colSums(counts * d$y) / 18000
  )
})

test_that("rows of weight 0 are left out before resampling", {
  w <- rep(0:1, c(20, 40))
  fit <- seeded_bag(y ~ ., d, weights = w) |> suppressMessages()
  expect_equal(predict(fit, d), predict(seeded_bag(y ~ ., d[21:60, ]), d))
  expect_equal(rowSums(inbag(fit)) > 0, w > 0)
})

test_that("a fraction for each stratum balances the classes", {
  y <- factor(rep(c("common", "rare"), c(54, 6)))
  fit <- seeded_bag(
    d["b"], y, learner_tree(max_depth = 0),
    strata = y, fraction = min(table(y)) / table(y)
  )
  expect_true(all(rowsum(inbag(fit), y) == 6))
  expect_equal(c(predict(fit, d[1, ], "prob")), c(0.5, 0.5))
})

test_that("own resamples number the rows of the data", {
  d$y[2] <- NA
  resamples <- list(c(1:30, 1), 31:60)
  fit <- suppressMessages(bag(y ~ a, d, lm, resamples = resamples))
  expected <- sapply(resamples, tabulate, 60)
  expected[2, ] <- 0L
  expect_identical(inbag(fit), expected)
  expect_equal(
    fitted(fit)[31:60], unname(predict(lm(y ~ a, d[c(1:30, 1), ]), d[31:60, ]))
  )
})

test_that("grouped out-of-bag error is the error on new groups", {
  subjects <- function(count) {
    x <- matrix(runif(count * 3), count)
    y <- 2 * x[, 1] + rnorm(count)
    id <- rep(seq_len(count), each = 4)
    data.frame(x[id, ], y = y[id] + rnorm(length(id), sd = 0.2), id = id)
  }
  set.seed(1)
  errors <- replicate(12, {
    train <- subjects(150)
    test <- subjects(500)
    fit <- bag(y ~ . - id, train, groups = id)
    c(
      grouped = oob_error(fit)[[1]],
      ungrouped = oob_error(bag(y ~ . - id, train, times = 20))[[1]],
      new = mean((predict(fit, test) - test$y)^2)
    )
  })
  ratios <- rowMeans(errors) / mean(errors["new", ])
  # The ratio's standard error is about 0.04.
  expect_equal(ratios[["grouped"]], 1, tolerance = 0.12)
  expect_lt(ratios[["ungrouped"]], 0.5)
})

test_that("columns of x that are named as weights or groups do not predict", {
  x <- data.frame(a = sin(1:40), id = rep(1:10, 4), w = 1:40)
  y <- cos(1:40)
  expected <- small_bag(y ~ ., cbind(x, y), weights = w, groups = id)
  for (table in list(x, as.matrix(x))) {
    fit <- small_bag(table, y, weights = "w", groups = "id")
    expect_identical(predict(fit, x["a"]), predict(expected, x["a"]))
  }
})
