#' Classification and regression trees
#'
#' The default learner of [bag()]: an exact CART tree, grown in C and not
#' pruned. `learner_tree(max_leaves = 50)` is the tree of Friedman and Hall.
#'
#' @section How a tree grows:
#' A split is the one that most lowers the weighted squared error or, for
#' classes, the Gini impurity. A node that no split improves is a leaf. Under
#' `max_leaves`, the leaf with the largest gain is split next.
#'
#' * **Numbers and ordered factors.** Every cut between two distinct values is
#'   tried, with no binning. The cut is placed halfway between them.
#' * **Factors** may have any number of levels. In each node the levels are
#'   ordered by their mean response, which finds the best subset for regression
#'   and for two classes (as in CART, `min_leaf` is applied to that order). With
#'   more classes in the node, every subset of up to 10 levels is tried; more
#'   levels are ordered along the first principal component of their class
#'   shares.
#' * **Missing values** go to the side where they gain more, and a split may
#'   part them from all the rest. A missing value or a level that a node never
#'   saw follows that node's missing values or, if it had none, its heavier
#'   side.
#' * **Ties.** Gains within about 1e-12 of the node's impurity count as equal,
#'   so the units of the response decide nothing. Between predictors a tie is
#'   broken at random, and within one the lowest cut wins, after missing
#'   values have been tried on the right and then on the left.
#'
#' One seed gives the same trees for any number of threads. Where the processor
#' has AVX2, the inner loops use it; `options(bagwise.kernel = "portable")`
#' turns that off and changes no result.
#'
#' @param max_leaves Whole number, or `Inf`. The most leaves in a tree.
#' @param max_depth Whole number, or `Inf`. The most splits on the way from the
#'   root to a leaf.
#' @param min_leaf Whole number. The fewest rows in a leaf. A row that was drawn
#'   twice counts twice; weights do not count.
#' @param min_split Whole number, or `NULL`. The fewest rows in a node that may
#'   be split. `NULL` means 6 for regression and 2 for classification.
#' @param mtry Whole number, or `NULL`. How many predictors each node draws at
#'   random and tries, as in a random forest; if none of them can split the
#'   node, it draws again from the rest. `NULL` tries them all.
#' @return A learner (class `bagwise_learner`), for the `learner` argument of
#'   [bag()] and of the analyses.
#' @references Breiman, L., Friedman, J. H., Olshen, R. A. and Stone, C. J.
#'   (1984) *Classification and Regression Trees*. Wadsworth.
#' @family learners
#' @examples
#' set.seed(1)
#' fit <- bag(mpg ~ ., mtcars, learner = learner_tree(max_leaves = 4))
#' member(fit, 1)
#' as.data.frame(member(fit, 1))
#'
#' # A random forest is bagging with a few predictors drawn at each node.
#' bag(Species ~ ., iris, learner = learner_tree(mtry = 2))
#' @export
learner_tree <- function(max_leaves = Inf, max_depth = Inf, min_leaf = 1,
                         min_split = NULL, mtry = NULL) {
  settings <- list(
    max_leaves = check_count(max_leaves, max = Inf),
    max_depth = check_count(max_depth, min = 0, max = Inf),
    min_leaf = check_count(min_leaf),
    min_split = if (!is.null(min_split)) check_count(min_split),
    mtry = if (!is.null(mtry)) check_count(mtry)
  )
  chosen <- !mapply(identical, settings, lapply(formals(), eval))
  new_learner("tree", "tree", settings[chosen])
}

# The settings as C takes them: each one given, and finite.
tree_settings <- function(learner, blueprint) {
  predictors <- length(blueprint$names)
  unlimited <- .Machine$integer.max
  given <- learner$settings
  if (isTRUE(given$mtry > predictors)) {
    must <- paste("at most the number of predictors,", predictors)
    stop_argument("mtry", must, given$mtry)
  }
  regression <- is.null(blueprint$classes)
  list(
    max_leaves = min(given$max_leaves, unlimited),
    max_depth = min(given$max_depth, unlimited),
    min_leaf = max(given$min_leaf, 1),
    min_split = c(given$min_split, if (regression) 6 else 2)[1],
    mtry = min(given$mtry, unlimited),
    portable = portable_kernel()
  )
}

# Calls `work(unordered, classes, tick)` with what C must know of the table.
with_tree_table <- function(blueprint, run, work) {
  unordered <- as.integer(blueprint$kinds == "factor")
  with_progress(run, 1, function(tick) {
    work(unordered, length(blueprint$classes), tick)
  })
}

#' @rawNamespace S3method(fit_members, bagwise_tree, fit_trees)
fit_trees <- function(learner, task, bag_sets, run) {
  settings <- tree_settings(learner, task$blueprint)
  grow <- function(unordered, classes, tick) {
    .Call(
      ffi_grow_trees, task$x, unordered, classes, as.double(task$y),
      task$weights, settings, bag_sets, run$threads, tick
    )
  }
  trees <- with_tree_table(task$blueprint, run, grow)
  sizes <- vapply(bag_sets, function(bags) length(bags$seeds), 0L)
  unname(split(trees, rep(seq_along(sizes), sizes)))
}

#' @rawNamespace S3method(predict_members, bagwise_tree, predict_trees)
predict_trees <- function(learner, members, x, blueprint, run) {
  with_tree_table(blueprint, run, function(unordered, classes, tick) {
    .Call(
      ffi_tree_predictions, x, unordered, classes, members, run$threads, tick
    )
  })
}

#' @rawNamespace S3method(average_members, bagwise_tree, average_trees)
average_trees <- function(learner, members, x, blueprint, run, bags = NULL) {
  # Beside growing the trees, their out-of-bag pass is too short for a bar.
  run <- if (is.null(bags)) run else local_run(run)
  with_tree_table(blueprint, run, function(unordered, classes, tick) {
    .Call(
      ffi_tree_average, x, unordered, classes, members, bags, run$threads, tick
    )
  })
}

#' @rawNamespace S3method(locate_leaves, bagwise_tree, locate_tree_leaves)
locate_tree_leaves <- function(learner, members, x, blueprint, run) {
  with_tree_table(blueprint, run, function(unordered, classes, tick) {
    .Call(ffi_tree_leaves, x, unordered, classes, members, run$threads, tick)
  })
}

#' @rawNamespace S3method(permutation_losses, bagwise_tree, permute_in_trees)
permute_in_trees <- function(learner, members, task, bags, column_sets, seeds,
                             run) {
  with_tree_table(task$blueprint, run, function(unordered, classes, tick) {
    .Call(
      ffi_tree_importance, task$x, unordered, classes, members,
      as.double(task$y), task$weights, bags, seeds,
      lapply(column_sets, as.integer), run$threads, tick
    )
  })
}
