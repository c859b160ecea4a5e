#' Use bagwise from tidymodels
#'
#' Loading bagwise gives `parsnip::bag_tree()` the engine `"bagwise"`, which
#' fits, predicts and tunes like any other. It takes case weights, and needs no
#' dummy variables or imputation. `bag_parsnip()` is the function that parsnip
#' calls; you need not call it yourself.
#'
#' Give `set_engine()` any other argument of [bag()] or [learner_tree()], such
#' as `times`, `replace` or `mtry`. Name a column for `strata` or `groups` as a
#' string.
#'
#' @param formula A formula.
#' @param data A data frame.
#' @param weights `NULL`, or a numeric vector of case weights.
#' @param tree_depth A whole number: `max_depth` in [learner_tree()].
#' @param min_n `NULL` or a whole number: `min_split` in [learner_tree()].
#' @param cost_complexity A number, which must be 0: the trees are not pruned.
#' @param class_cost `NULL`, or a number that multiplies the weights of the
#'   first class.
#' @param ... Named arguments of [bag()] or [learner_tree()].
#' @return An object of class `bagwise_fit`.
#' @examplesIf requireNamespace("parsnip", quietly = TRUE)
#' set.seed(1)
#' model <- parsnip::bag_tree(mode = "regression", min_n = 5) |>
#'   parsnip::set_engine("bagwise", times = 50) |>
#'   parsnip::fit(mpg ~ ., mtcars)
#' predict(model, mtcars[1:3, ])
#' @export
bag_parsnip <- function(formula, data, weights = NULL, tree_depth = Inf,
                        min_n = NULL, cost_complexity = 0, class_cost = NULL,
                        ...) {
  if (!is_number(cost_complexity) || cost_complexity != 0) {
    must <- "0, as the trees are not pruned (use `tree_depth` or `min_n`)"
    stop_argument("cost_complexity", must, cost_complexity)
  }
  if (!is.null(class_cost)) {
    weights <- weigh_first_class(formula, data, weights, class_cost)
  }
  settings <- list(...)
  taken <- intersect(names(settings), c("max_depth", "min_split", "learner"))
  if (length(taken) > 0) {
    stop_bagwise(
      "unused",
      "Shape the trees with `tree_depth` and `min_n` in bag_tree(), not with ",
      enumerate(quote_name(taken)), "."
    )
  }
  for_tree <- names(settings) %in% names(formals(learner_tree))
  tree <- do.call(learner_tree, c(settings[for_tree], list(
    max_depth = check_count(tree_depth, min = 0, max = Inf),
    min_split = if (!is.null(min_n)) check_count(min_n)
  )))
  do.call(bag, c(
    list(formula, quote(data), learner = tree, weights = weights),
    settings[!for_tree]
  ))
}

weigh_first_class <- function(formula, data, weights, class_cost) {
  check_number(class_cost, min = 0)
  y <- eval(formula[[2]], data, environment(formula))
  if (!is.factor(y)) {
    stop_argument("class_cost", "NULL in regression", class_cost)
  }
  costs <- ifelse(as.integer(y) %in% 1L, class_cost, 1)
  if (is.null(weights)) costs else costs * weights
}

# parsnip may be loaded before this package or after it.
.onLoad <- function(libname, pkgname) {
  setHook(packageEvent("parsnip", "onLoad"), register_engine)
  if (isNamespaceLoaded("parsnip")) {
    register_engine()
  }
}

.onUnload <- function(libpath) {
  event <- packageEvent("parsnip", "onLoad")
  others <- Filter(
    function(hook) !identical(hook, register_engine), getHook(event)
  )
  setHook(event, others, "replace")
}

register_engine <- function(...) {
  engines <- parsnip::get_from_env("bag_tree")
  # An old parsnip has no bag_tree(), and a reloaded bagwise is there already.
  if (is.null(engines) || "bagwise" %in% engines$engine) {
    return(invisible())
  }
  for (mode in c("regression", "classification")) {
    register_fitting(mode)
    register_predictions(mode)
  }
  for (name in c("tree_depth", "min_n", "cost_complexity", "class_cost")) {
    parsnip::set_model_arg(
      "bag_tree", "bagwise",
      parsnip = name, original = name,
      func = list(pkg = "dials", fun = name), has_submodel = FALSE
    )
  }
}

register_fitting <- function(mode) {
  parsnip::set_model_engine("bag_tree", mode, "bagwise")
  parsnip::set_dependency("bag_tree", "bagwise", "bagwise", mode)
  # On its way to an x, y interface parsnip would drop the incomplete rows.
  parsnip::set_fit("bag_tree", mode, "bagwise", list(
    interface = "formula", protect = c("formula", "data", "weights"),
    func = c(pkg = "bagwise", fun = "bag_parsnip"), defaults = list()
  ))
  parsnip::set_encoding("bag_tree", mode, "bagwise", list(
    predictor_indicators = "none", compute_intercept = FALSE,
    remove_intercept = FALSE, allow_sparse_x = FALSE
  ))
}

register_predictions <- function(mode) {
  register <- function(.type, .post = NULL, ...) {
    parsnip::set_pred("bag_tree", mode, "bagwise", .type, list(
      pre = NULL, post = .post, func = c(fun = "predict"),
      args = list(object = quote(object$fit), newdata = quote(new_data), ...)
    ))
  }
  register("raw")
  if (mode == "classification") {
    register("class")
    register("prob", function(values, object) as_tidy(values), type = "prob")
  } else {
    register("numeric")
    register(
      "pred_int", interval_columns,
      interval = "prediction",
      level = quote(object$spec$method$pred$pred_int$extras$level)
    )
  }
  register(
    "conf_int", interval_columns,
    type = if (mode == "classification") "prob" else "response",
    interval = "confidence",
    level = quote(object$spec$method$pred$conf_int$extras$level),
    se.fit = quote(isTRUE(object$spec$method$pred$conf_int$extras$std_error))
  )
}

# From the shapes of predict() to parsnip's columns, which for probabilities
# end in the class's name.
interval_columns <- function(result, object) {
  bounds <- if (is.list(result)) result$fit else result
  suffixes <- if (is.matrix(bounds)) "" else paste0("_", colnames(bounds))
  prefixes <- c(".pred_lower", ".pred_upper", if (is.list(result)) ".std_error")
  # The last dimension is fit, lwr, upr.
  ends <- bounds[-seq_len(nrow(bounds) * length(suffixes))]
  as_tidy(matrix(
    c(ends, if (is.list(result)) result$se.fit), nrow(bounds),
    length(prefixes) * length(suffixes),
    dimnames = list(NULL, t(outer(prefixes, suffixes, paste0)))
  ))
}
