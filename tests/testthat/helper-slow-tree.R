# A slow plain-R account of CART, which tries every split of every node.

# Weighted squared error; over class indicators, that is Gini impurity.
slow_impurity <- function(targets, weights) {
  centred <- sweep(targets, 2, colSums(targets * weights) / sum(weights))
  sum(centred^2 * weights)
}

slow_gain <- function(targets, weights, right) {
  side <- function(rows) {
    slow_impurity(targets[rows, , drop = FALSE], weights[rows])
  }
  slow_impurity(targets, weights) - side(right) - side(!right)
}

# Every way to part the rows by one column, as a list of logical vectors.
slow_partitions <- function(column) {
  if (is.factor(column) && !is.ordered(column)) {
    codes <- match(column, unique(column))
    subsets <- seq_len(2^(max(codes) - 1) - 1)
    return(lapply(subsets, function(bits) bitwAnd(bits, 2^(codes - 1)) > 0))
  }
  missing <- is.na(column)
  above <- lapply(sort(unique(column)), function(cut) column > cut)
  c(
    lapply(above, function(right) right & !missing),
    if (any(missing)) lapply(above, function(right) right | missing)
  )
}

slow_best_gain <- function(x, targets, weights, counts, min_leaf) {
  partitions <- unlist(lapply(x, slow_partitions), recursive = FALSE)
  max(0, vapply(partitions, function(right) {
    allowed <- min(sum(counts[right]), sum(counts[!right])) >= min_leaf
    if (allowed) slow_gain(targets, weights, right) else 0
  }, 0))
}

# For each node of a tree's table, the rows of `x` that reach it.
slow_routes <- function(nodes, x) {
  reach <- list(seq_len(nrow(x)))
  for (node in which(!nodes$leaf)) {
    rows <- reach[[node]]
    column <- x[[nodes$variable[node]]][rows]
    right <- if (is.factor(column)) {
      column %in% nodes$right_levels[[node]]
    } else {
      column > nodes$cut[node]
    }
    right[is.na(column)] <- nodes$missing[node] == "right"
    reach[c(nodes$left[node], nodes$right[node])] <- list(
      rows[!right], rows[right]
    )
  }
  reach
}

# For each node: its size, what its split gains, the most that any could, and
# its mean. Where splits tie several trees are right, so tests check these.
slow_audit <- function(nodes, x, y, counts, weights = 1, min_leaf = 1) {
  targets <- if (is.factor(y)) diag(nlevels(y))[y, , drop = FALSE] else cbind(y)
  weights <- weights * counts
  reach <- lapply(slow_routes(nodes, x), function(rows) rows[counts[rows] > 0])
  audits <- lapply(nodes$node, function(node) {
    rows <- reach[[node]]
    part <- targets[rows, , drop = FALSE]
    right <- rows %in% unlist(reach[nodes$right[node]])
    c(
      size = sum(counts[rows]),
      gain = if (nodes$leaf[node]) 0 else slow_gain(part, weights[rows], right),
      best = slow_best_gain(
        x[rows, , drop = FALSE], part, weights[rows], counts[rows], min_leaf
      ),
      mean = unname(colSums(part * weights[rows]) / sum(weights[rows]))
    )
  })
  as.data.frame(do.call(rbind, audits))
}

# Columns of every kind that the engine tells apart, some with missing values.
random_predictors <- function(n, factors = TRUE) {
  x <- data.frame(
    smooth = stats::rnorm(n),
    tied = round(stats::rnorm(n) * 25),
    zeros = pmax(stats::rnorm(n), -0.5),
    few = sample(5, n, TRUE),
    flag = sample(0:1, n, TRUE),
    grade = ordered(sample(letters[1:4], n, TRUE))
  )
  if (factors) {
    x$kind <- factor(sample(LETTERS[1:5], n, TRUE))
  }
  for (name in names(x)[stats::runif(ncol(x)) < 0.4]) {
    x[[name]][stats::runif(n) < 0.15] <- NA
  }
  x
}

# `classes = 0` gives numbers.
random_response <- function(x, classes) {
  filled <- vapply(x, function(column) {
    rank(as.numeric(column), ties.method = "min") / nrow(x)
  }, numeric(nrow(x)))
  y <- drop(filled %*% stats::rnorm(ncol(x))) + stats::rnorm(nrow(x), sd = 0.3)
  if (classes == 0) y else cut(rank(y), classes, labels = FALSE) |> factor()
}

# One tree on all the rows.
single_tree <- function(x, y, ..., weights = NULL) {
  bag(
    x, y,
    learner = learner_tree(...), times = 1, replace = FALSE, fraction = 1,
    weights = weights
  )
}

tree_table <- function(fit, i = 1) {
  as.data.frame(member(fit, i))
}
