test_that("one tree on all rows equals rpart's", {
  skip_if_not_installed("rpart")
  set.seed(1)
  for (round in 1:6) {
    n <- 400
    x <- data.frame(
      a = rnorm(n), b = runif(n), few = sample(6, n, TRUE),
      kind = factor(sample(letters[1:8], n, TRUE)),
      many = factor(sample(60, n, TRUE))
    )
    y <- x$a + x$few / 3 + as.integer(x$kind) %% 3 + rnorm(n)
    weights <- if (round > 3) runif(n, 0.2, 3) else rep(1, n)
    min_leaf <- c(1, 3, 7)[round %% 3 + 1]
    theirs <- rpart::rpart(
      y ~ ., x,
      weights = weights, cp = 0, xval = 0, minbucket = min_leaf, minsplit = 15
    )
    ours <- single_tree(
      x, y,
      min_leaf = min_leaf, min_split = 15, weights = if (round > 3) weights
    )
    expect_equal(unname(predict(ours, x)), unname(predict(theirs, x)))
  }
})

test_that("a classification tree equals rpart's where no splits tie", {
  skip_if_not_installed("rpart")
  set.seed(2)
  for (classes in c(2, 4)) {
    x <- data.frame(
      a = rnorm(600), b = rnorm(600), kind = factor(sample(7, 600, TRUE))
    )
    y <- random_response(x, classes)
    weights <- runif(600, 0.5, 2)
    # A negative cp keeps the splits that leave the predicted class as it was.
    theirs <- rpart::rpart(
      y ~ ., x,
      weights = weights, cp = -1, xval = 0, minbucket = 1, maxdepth = 3
    )
    ours <- single_tree(x, y, max_depth = 3, min_split = 3, weights = weights)
    expect_equal(
      predict(ours, x, type = "prob"), predict(theirs, x),
      ignore_attr = TRUE
    )
  }
})

test_that("every split is the best one, and every leaf has none", {
  set.seed(3)
  cases <- expand.grid(
    classes = c(0, 2, 4), weighted = c(FALSE, TRUE), min_leaf = c(1, 4)
  )
  for (case in split(cases, seq_len(nrow(cases)))) {
    # Under min_leaf, CART's order of levels may miss the best subset.
    x <- random_predictors(70, factors = case$min_leaf == 1)
    y <- random_response(x, case$classes)
    weights <- if (case$weighted) rexp(70)
    fit <- bag(
      x, y,
      times = 1, weights = weights,
      learner = learner_tree(min_leaf = case$min_leaf, min_split = 5)
    )
    nodes <- tree_table(fit)
    audit <- slow_audit(
      nodes, x, y, inbag(fit)[, 1], if (case$weighted) weights else 1,
      case$min_leaf
    )
    expect_equal(nodes$size, audit$size)
    expect_equal(audit$gain, audit$best * (audit$size >= 5))
    expect_true(all(audit$gain[!nodes$leaf] > 1e-9))
    expect_gte(min(audit$size), case$min_leaf)

    leaves <- slow_routes(nodes, x)[nodes$leaf]
    leaf <- rep(which(nodes$leaf), lengths(leaves))[order(unlist(leaves))]
    type <- if (case$classes == 0) "response" else "prob"
    expect_equal(as.vector(predict(fit, x, type = "leaf")), leaf)
    expect_equal(
      as.vector(predict(fit, x, type = type)),
      unlist(audit[leaf, -(1:3)], use.names = FALSE)
    )
  }
})

test_that("splits are the best among many columns that are mostly one value", {
  set.seed(11)
  for (classes in c(0, 3)) {
    x <- as.data.frame(replicate(70, sample(c(1:3, NA), 60, TRUE, 4^(3:0))))
    x[1:20] <- lapply(x[1:20], factor)
    y <- random_response(x, classes)
    fit <- bag(x, y, times = 1, learner = learner_tree(min_split = 12))
    nodes <- tree_table(fit)
    audit <- slow_audit(nodes, x, y, inbag(fit)[, 1], 1, 1)
    expect_equal(audit$gain, audit$best * (audit$size >= 12))
  }
})

test_that("max_leaves splits the leaf with the largest gain next", {
  set.seed(4)
  for (classes in c(0, 2, 3)) {
    x <- random_predictors(90)
    y <- random_response(x, classes)
    weights <- rexp(90)
    fit <- single_tree(x, y, max_leaves = 7, min_split = 2, weights = weights)
    nodes <- tree_table(fit)
    audit <- slow_audit(nodes, x, y, rep(1, 90), weights)
    frontier <- 1
    for (step in 1:6) {
      node <- frontier[which.max(audit$best[frontier])]
      expect_equal(audit$gain[node], audit$best[node])
      children <- c(nodes$left[node], nodes$right[node])
      frontier <- c(setdiff(frontier, node), children)
    }
    expect_setequal(frontier, which(nodes$leaf))
  }
})

test_that("max_depth and max_leaves stop a tree where they say", {
  set.seed(5)
  x <- data.frame(a = rnorm(200))
  expect_equal(max(tree_table(single_tree(x, x$a, max_depth = 3))$depth), 3)
  expect_equal(nrow(tree_table(single_tree(x, x$a, max_depth = 0))), 1)
  expect_equal(nrow(tree_table(single_tree(x, x$a, max_leaves = 1))), 1)
})

test_that("no leaf is smaller than min_leaf, whatever the columns", {
  set.seed(9)
  x <- random_predictors(400)
  x$many <- factor(sample(c(1:50, NA), 400, TRUE))
  for (classes in c(0, 2, 5)) {
    for (weights in list(NULL, rexp(400))) {
      fit <- bag(
        x, random_response(x, classes),
        times = 10, weights = weights, learner = learner_tree(min_leaf = 10)
      )
      leaves <- predict(fit, x, type = "leaf")
      sizes <- rowsum(c(inbag(fit)), paste(col(leaves), leaves))
      expect_equal(min(sizes), 10)
    }
  }
})

test_that("whole weights grow the tree that repeated rows do", {
  set.seed(6)
  x <- data.frame(a = rnorm(150), kind = factor(sample(40, 150, TRUE)))
  y <- x$a + rnorm(150)
  weights <- sample(3, 150, TRUE)
  rows <- rep(1:150, weights)
  weighted <- single_tree(x, y, max_depth = 3, min_split = 2, weights = weights)
  repeated <- single_tree(x[rows, ], y[rows], max_depth = 3, min_split = 2)
  expect_equal(predict(weighted, x), predict(repeated, x))
})

test_that("mtry draws each predictor equally often, and again if it must", {
  set.seed(7)
  x <- data.frame(strong = rnorm(100), weak = rnorm(100), flat = 1)
  fit <- bag(
    x, 2 * x$strong,
    times = 400, learner = learner_tree(mtry = 1, max_depth = 1)
  )
  roots <- vapply(fit$members, function(tree) abs(tree$column[1]), 0L)
  expect_setequal(roots, 1:2)
  expect_gt(binom.test(sum(roots == 1), 400)$p.value, 1e-4)
})

test_that("threads and kernels change nothing", {
  set.seed(8)
  for (classes in c(0, 2, 5)) {
    x <- random_predictors(3000)
    x$many <- factor(sample(200, 3000, TRUE))
    y <- random_response(x, classes)
    weights <- if (classes != 2) rexp(3000)
    grow <- function(threads, kernel) {
      withr::local_options(bagwise.kernel = kernel)
      set.seed(classes)
      fit <- bag(x, y, times = 6, weights = weights, threads = threads)
      list(
        fit$members, fit$oob, predict(fit, x, threads = threads),
        var_importance(fit, threads = threads)
      )
    }
    expect_identical(grow(2, "auto"), grow(1, "portable"))
  }
})

test_that("a wrong setting is named", {
  expect_snapshot({
    show_error(learner_tree(max_leaves = 0))
    show_error(learner_tree(max_depth = 1.5))
    show_error(learner_tree(min_leaf = NA))
    show_error(learner_tree(min_split = "6"))
    show_error(bag(mpg ~ wt, mtcars, learner = learner_tree(mtry = 2)))
  })
})
