# One tree, as member() shows it. src/core/tree.h describes the stored form.

#' @rawNamespace S3method(present_member, bagwise_tree, present_tree)
present_tree <- function(learner, member, task, counts) {
  blueprint <- task$blueprint
  drawn <- which(counts > 0)
  leaves <- locate_leaves(
    learner, list(member), task$x[drawn, , drop = FALSE], blueprint,
    new_run(progress = FALSE)
  )
  weights <- counts[drawn] * row_weights(task)[drawn]
  sums <- weights * response_matrix(task$y[drawn])
  by_row <- cbind(counts[drawn], weights, sums)
  nodes <- tree_shape(member)
  totals <- sum_up_tree(nodes, by_row, as.vector(leaves))
  nodes <- cbind(nodes, tree_splits(member, blueprint))
  nodes$size <- totals[, 1]
  means <- totals[, -(1:2), drop = FALSE] / totals[, 2]
  if (is.null(blueprint$classes)) {
    nodes$prediction <- as.vector(means)
  } else {
    nodes$prediction <- decode_classes(blueprint, max.col(means, "first"))
    nodes[paste0("prob_", blueprint$classes)] <- as.data.frame(means)
  }
  levels <- stats::setNames(blueprint$levels, blueprint$names)
  structure(
    list(nodes = nodes, levels = levels, types = blueprint$predictors),
    class = "bagwise_tree_rules"
  )
}

tree_shape <- function(tree) {
  leaf <- tree$column == 0
  left <- ifelse(leaf, NA_integer_, 2L * cumsum(!leaf))
  parent <- c(NA, rep(which(!leaf), each = 2))
  depth <- integer(length(leaf))
  for (node in seq_along(leaf)[-1]) {
    depth[node] <- depth[parent[node]] + 1L
  }
  data.frame(
    node = seq_along(leaf), parent, depth, leaf, left, right = left + 1L
  )
}

# For each node, the column sums of the rows that pass through it.
sum_up_tree <- function(nodes, by_row, leaves) {
  totals <- matrix(0, nrow(nodes), ncol(by_row))
  totals[sort(unique(leaves)), ] <- rowsum(by_row, leaves)
  for (level in rev(split(which(!nodes$leaf), nodes$depth[!nodes$leaf]))) {
    totals[level, ] <- totals[nodes$left[level], ] +
      totals[nodes$right[level], ]
  }
  totals
}

tree_splits <- function(tree, blueprint) {
  column <- ifelse(tree$column == 0, NA_integer_, abs(tree$column))
  kind <- blueprint$kinds[column]
  right_levels <- vector("list", length(column))
  for (node in which(kind != "numeric")) {
    labels <- blueprint$levels[[column[node]]]
    value <- tree$value[node]
    right_levels[[node]] <- if (kind[node] == "ordered") {
      labels[seq_along(labels) > value]
    } else {
      labels[tree$levels[value + 1 + seq_len(tree$levels[value + 1])]]
    }
  }
  splits <- data.frame(
    variable = blueprint$names[column],
    cut = ifelse(kind == "numeric", tree$value, NA_real_),
    missing = c("right", NA, "left")[sign(tree$column) + 2]
  )
  splits$right_levels <- right_levels
  splits
}

#' One tree of an ensemble
#'
#' For trees, [member()] returns an object that prints as indented rules, with
#' `*` after each leaf, and converts to a table of nodes.
#'
#' @param x A tree from [member()].
#' @param max_depth Whole number, or `Inf`. The deepest nodes to print.
#' @param digits Whole number. Significant digits to print.
#' @param row.names,optional Not used; the generic has them.
#' @param ... Not used.
#' @return `print()` returns `x`, invisibly. `as.data.frame()` returns a data
#'   frame with a row for each node:
#'   * `node`, `parent`, `left`, `right`: integer node numbers, which are those
#'     of `predict(type = "leaf")`; with `depth` (integer) and `leaf` (logical).
#'   * `variable`: the predictor that is split. Numbers above `cut` go right.
#'     For a factor, the levels in the list column `right_levels` go right and
#'     all others left. `missing` is the side that missing values take.
#'   * `size`: the rows of the resample in the node, counting repeats.
#'   * `prediction`: the node's mean, or its most common class. For classes, a
#'     column `prob_<class>` holds the share of each.
#' @examples
#' set.seed(1)
#' tree <- member(bag(Species ~ ., iris, times = 10), 1)
#' print(tree, max_depth = 2)
#' head(as.data.frame(tree))
#' @name bagwise-tree
#' @export
print.bagwise_tree_rules <- function(x, max_depth = Inf, digits = 4, ...) {
  check_dots_empty(...)
  check_count(max_depth, min = 0, max = Inf)
  check_count(digits, max = 22)
  nodes <- x$nodes
  cat(
    "A tree with ", count_of(sum(nodes$leaf), "leaf", "leaves"), "\n",
    "node) rule, rows, prediction; * marks a leaf\n",
    sep = ""
  )
  prediction <- nodes$prediction
  if (is.numeric(prediction)) {
    prediction <- vapply(prediction, format, "", digits = digits)
  }
  lines <- paste0(
    strrep("  ", nodes$depth), nodes$node, ") ", node_rules(x, digits),
    ", ", nodes$size, ", ", prediction, ifelse(nodes$leaf, " *", "")
  )
  shown <- depth_first(nodes)
  writeLines(lines[shown[nodes$depth[shown] <= max_depth]])
  invisible(x)
}

#' @rdname bagwise-tree
#' @export
# nolint start: object_name_linter.
as.data.frame.bagwise_tree_rules <- function(x, row.names = NULL,
                                             optional = FALSE, ...) {
  # nolint end
  x$nodes
}

# The condition that leads from its parent to each node.
node_rules <- function(tree, digits) {
  splits <- tree$nodes[!tree$nodes$leaf, ]
  rules <- Map(
    split_rules, splits$cut, splits$right_levels, tree$levels[splits$variable],
    tree$types[splits$variable], digits
  )
  c("all", paste(rep(splits$variable, each = 2), unlist(rules)))
}

# One split's conditions, left and right.
split_rules <- function(cut, right, levels, type, digits) {
  if (is.finite(cut) || identical(cut, -Inf)) {
    return(paste(c("<=", ">"), format_cut(cut, type, digits + 2)))
  }
  if (length(right) == 0) {
    return(c("is known", "is missing"))
  }
  either <- function(labels) enumerate(quote_text(labels), "or")
  left <- setdiff(levels, right)
  named <- length(left) %in% seq_len(max(length(right), 2))
  c(
    if (named) paste("is", either(left)) else paste("is not", either(right)),
    paste("is", either(right))
  )
}

format_cut <- function(cut, type, digits) {
  if (inherits(type, "Date")) {
    format(.Date(floor(cut)))
  } else if (inherits(type, "POSIXct")) {
    format(.POSIXct(cut, attr(type, "tzone")))
  } else {
    format(cut, digits = digits)
  }
}

depth_first <- function(nodes) {
  visited <- integer(nrow(nodes))
  waiting <- 1L
  for (step in seq_along(visited)) {
    node <- waiting[1]
    visited[step] <- node
    children <- if (!nodes$leaf[node]) c(nodes$left[node], nodes$right[node])
    waiting <- c(children, waiting[-1])
  }
  visited
}
