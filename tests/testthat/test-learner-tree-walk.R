# Stored trees, walked in C, against the same trees walked in R.

test_that("new rows take the path that the tree's table describes", {
  set.seed(1)
  add_levels <- function(x) {
    x$some <- factor(sample(62, nrow(x), TRUE), 1:62)
    x$many <- factor(sample(c(1:150, NA), nrow(x), TRUE), 1:150)
    x
  }
  for (classes in c(0, 3)) {
    x <- add_levels(random_predictors(1500))
    fit <- bag(x, random_response(x, classes), times = 2)
    new <- add_levels(random_predictors(700))
    new$smooth[1:4] <- c(NA, NaN, Inf, -Inf)
    for (i in 1:2) {
      nodes <- tree_table(fit, i)
      leaves <- predict(fit, new, type = "leaf")[, i]
      reached <- split(seq_len(700), factor(leaves, which(nodes$leaf)))
      expect_equal(unname(reached), slow_routes(nodes, new)[nodes$leaf])
    }
  }
})

test_that("a row predicted alone gets the answer that it gets among many", {
  set.seed(4)
  for (classes in c(0, 3)) {
    x <- random_predictors(600)
    x$many <- factor(sample(c(1:100, NA), 600, TRUE))
    y <- random_response(x, classes)
    fit <- bag(x, y, times = 5, learner = learner_tree(min_leaf = 2))
    type <- if (classes == 0) "response" else "prob"
    parts <- lapply(split(x[1:55, ], rep(1:10, 1:10)), function(rows) {
      as.matrix(predict(fit, rows, type = type))
    })
    expect_identical(
      do.call(rbind, parts), as.matrix(predict(fit, x[1:55, ], type = type))
    )
  }
})

test_that("what a node never saw follows its heavier side", {
  for (low in c(10, 70)) {
    x <- data.frame(x = 1:80, g = rep(c("a", "b"), c(low, 80 - low)))
    y <- as.numeric(x$x > low)
    heavier <- as.numeric(low < 40)
    expect_equal(predict(single_tree(x[1], y), data.frame(x = NA)), heavier)
    expect_equal(predict(single_tree(x[2], y), data.frame(g = NA)), heavier)
  }
})

test_that("running sums equal the members' mean and spread", {
  set.seed(2)
  run <- new_run()
  for (classes in c(0, 4)) {
    x <- random_predictors(333)
    y <- random_response(x, classes)
    fit <- bag(x, y, times = 7, learner = learner_tree(min_leaf = 3))
    task <- fit$task
    each <- predict_members(
      fit$learner, fit$members, task$x, task$blueprint, run
    )
    each[rep(inbag(fit) > 0, dim(each)[3])] <- NA
    mean <- apply(each, c(1, 3), mean, na.rm = TRUE)
    expect_equal(fit$oob$count, rowSums(inbag(fit) == 0))
    expect_equal(fit$oob$mean, replace(mean, is.nan(mean), NA))
    expect_equal(
      fit$oob$spread, rowSums(sweep(each, c(1, 3), mean)^2, na.rm = TRUE)
    )
  }
})

test_that("a permutation raises the loss by the mean over all donors", {
  set.seed(3)
  for (classes in c(0, 3)) {
    x <- random_predictors(60)
    y <- random_response(x, classes)
    weights <- rexp(60)
    fit <- bag(
      x, y,
      times = 1, weights = weights, learner = learner_tree(min_leaf = 2)
    )
    out <- which(inbag(fit) == 0)
    pairs <- expand.grid(row = out, donor = out)
    mean_loss <- function(set) {
      mixed <- x[pairs$row, ]
      mixed[set] <- x[pairs$donor, set]
      type <- if (classes == 0) "response" else "prob"
      errors <- predict(fit, mixed, type = type) - response_matrix(y[pairs$row])
      weighted.mean(rowSums(errors^2), weights[pairs$row])
    }
    sets <- list(1, 7, 2:5)
    copies <- rep(1, 4000)
    rises <- permutation_losses(
      fit$learner, fit$members[copies], fit$task, select_bags(fit$bags, copies),
      sets, draw_seeds(4000), new_run()
    )
    exact <- vapply(sets, mean_loss, 0) - mean_loss(integer())
    margin <- 5 * apply(rises, 2, sd) / sqrt(4000) + 1e-12
    expect_true(all(abs(colMeans(rises) - exact) < margin))
  }
})

test_that("C refuses a tree whose indices lead astray", {
  x <- data.frame(g = gl(4, 10), x = 1:40)
  y <- factor(c(rep(1, 10), rep(2:3, 5), rep(1, 10), rep(3, 10)))
  fit <- single_tree(x["g"], y)
  tree <- fit$members[[1]]
  expect_true(all(lengths(tree) > 0))
  damage <- function(field, value) replace(tree, field, list(value))
  leaf <- which(tree$column == 0)[1]
  damaged <- c(
    lapply(names(tree), function(field) damage(field, tree[[field]][-1])),
    list(
      NULL, tree[-1], damage("column", as.double(tree$column)),
      damage("column", rev(tree$column)),
      damage("column", replace(tree$column, 1, 2L)),
      damage("column", replace(tree$column, 1, NA)),
      damage("column", replace(tree$column, leaf, 1L)),
      damage("value", replace(tree$value, 1, 1e9)),
      damage("value", replace(tree$value, leaf, 4)),
      damage("value", replace(tree$value, leaf, NaN)),
      damage("levels", replace(tree$levels, 1, 1000L)),
      damage("mixtures", replace(tree$mixtures, 2, 0))
    )
  )
  for (member in damaged) {
    expect_error(
      average_members(
        fit$learner, list(member), fit$task$x, fit$task$blueprint, new_run()
      ),
      class = "bagwise_error_damaged"
    )
  }
})
