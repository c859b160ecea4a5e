#' Permutation importance
#'
#' Measures how much worse each member predicts its out-of-bag rows once a
#' variable's values are shuffled among those rows, and averages that over the
#' members. A variable that carries no information scores about 0, however many
#' levels it has.
#'
#' The loss is the squared error in regression and the Brier score in
#' classification, weighted by the fit's `weights`. Correlated variables stand
#' in for each other and so share their importance: shuffle them together with
#' `groups` to see what they carry jointly.
#'
#' Terms of one variable, such as `x` and `I(x^2)`, are shuffled together under
#' its name.
#'
#' `se` is the Monte Carlo error, which [add_members()] shrinks. It does not
#' include the variation from one data set to another, so it is not the basis
#' for a test of significance. The plot's bars span two standard errors each
#' way.
#'
#' @param fit A fit from [bag()].
#' @param groups `NULL` for each variable on its own. Otherwise a named list of
#'   character vectors, each naming variables to shuffle together, or a
#'   character vector of single variables. Only these are measured.
#' @param x A result of `var_importance()`.
#' @param top A whole number: how many of the first rows to show.
#' @param digits A whole number: the significant digits to show.
#' @param ... For `plot()`, graphical settings such as `main` or `xlim`.
#' @inheritParams bag
#' @return A data frame of class `bagwise_importance`, with the columns
#'   `variable`, `importance` and `se`, and the most important variable first.
#' @examples
#' set.seed(1)
#' fit <- bag(mpg ~ ., mtcars)
#' importance <- var_importance(fit)
#' importance
#' plot(importance)
#'
#' var_importance(fit, list(engine = c("cyl", "disp", "hp"), weight = "wt"))
#' @export
var_importance <- function(fit, groups = NULL, threads = NULL,
                           progress = NULL) {
  check_fit(fit)
  run <- new_run(threads, progress)
  sets <- importance_sets(fit$task$blueprint, groups)
  if (!any(fit$oob$count > 0)) {
    stop_bagwise(
      "design",
      "Importance is measured on out-of-bag rows, but this fit has none. Fit ",
      "it with a smaller `fraction`."
    )
  }
  seeds <- draw_seeds(length(fit$members))
  rises <- t(permutation_losses(
    fit$learner, fit$members, fit$task, fit$bags, unname(sets), seeds, run
  ))
  importance <- row_means(rises)
  ranked <- order(importance, decreasing = TRUE)
  result <- data.frame(
    variable = as.character(names(sets))[ranked],
    importance = importance[ranked], se = row_mean_errors(rises)[ranked]
  )
  structure(
    result,
    class = c("bagwise_importance", "data.frame"),
    loss = if (is_classifier(fit)) "Brier score" else "mean squared error"
  )
}

# A named list of the encoded columns to shuffle together.
importance_sets <- function(blueprint, groups) {
  sources <- blueprint$sources
  variables <- source_variables(blueprint)
  singles <- split(seq_along(variables), factor(variables, unique(variables)))
  if (is.null(groups)) {
    return(singles)
  }
  groups <- name_groups(groups)
  unknown <- setdiff(unlist(groups), c(variables, sources))
  if (length(unknown) > 0) {
    stop_bagwise(
      "argument",
      "`groups` must name predictors of the fit (",
      enumerate(quote_name(names(singles))), "), not ",
      enumerate(quote_name(unknown)), "."
    )
  }
  lapply(groups, function(group) {
    which(variables %in% group | sources %in% group)
  })
}

# The variable behind each encoded column: `x` for both x and I(x^2), which
# would contradict each other if shuffled apart. A term of several variables
# stands for itself.
source_variables <- function(blueprint) {
  variables <- blueprint$sources
  for (label in names(blueprint$calls)) {
    used <- free_variables(blueprint$calls[[label]])
    used <- intersect(used, names(blueprint$inputs))
    if (length(used) == 1) {
      variables[blueprint$sources == label] <- used
    }
  }
  variables
}

# A group with no name is named after its variables.
name_groups <- function(groups) {
  is_group <- function(group) is.character(group) && length(group) > 0
  if (!is.vector(groups) || length(groups) == 0 ||
        !all(vapply(groups, is_group, logical(1)))) {
    stop_argument("groups", "a list of vectors of variable names", groups)
  }
  labels <- vapply(groups, paste, "", collapse = " + ", USE.NAMES = FALSE)
  named <- nzchar(names(groups))
  labels[named] <- names(groups)[named]
  stats::setNames(as.list(groups), labels)
}

importance_label <- function(x) {
  loss <- attr(x, "loss")
  paste("Rise in out-of-bag", if (is.null(loss)) "loss" else loss)
}

#' @rdname var_importance
#' @export
print.bagwise_importance <- function(x, top = 20, digits = 3, ...) {
  check_count(top, max = Inf)
  cat(importance_label(x), "when a variable is shuffled\n")
  shown <- utils::head(as.data.frame(x), top)
  print(format(shown, digits = digits, scientific = 4), row.names = FALSE)
  if (nrow(x) > top) {
    cat("and", format_count(nrow(x) - top), "more: see as.data.frame()\n")
  }
  invisible(x)
}

#' @export
as.data.frame.bagwise_importance <- function(x, ...) {
  structure(x, class = "data.frame", loss = NULL)
}

#' @rdname var_importance
#' @export
plot.bagwise_importance <- function(x, top = 20, ...) {
  check_count(top, max = Inf)
  shown <- as.data.frame(x)[rev(seq_len(min(top, nrow(x)))), ]
  at <- seq_len(nrow(shown))
  lower <- shown$importance - 2 * shown$se
  upper <- shown$importance + 2 * shown$se
  names <- shorten(shown$variable, 28)
  inches <- max(0, graphics::strwidth(names, "inches"))
  labels <- list(
    xlab = importance_label(x), ylab = "",
    main = paste0(
      "Permutation importance",
      if (nrow(x) > top) paste0(": top ", top, " of ", format_count(nrow(x)))
    )
  )
  with_plot_style(left = inches / graphics::par("csi") + 1.5, {
    plot_frame(
      c(0, shown$importance, lower, upper), c(0.5, length(at) + 0.5), labels,
      ...,
      y_names = names
    )
    graphics::abline(h = at, col = "grey92")
    graphics::abline(v = 0, col = reference_colour, lty = 2)
    plot_error_bars(at, lower, upper, series_colour(), horizontal = TRUE)
    graphics::points(shown$importance, at, pch = 16, col = series_colour())
    plot_legend("Mean over members, with 2 standard errors each way")
  })
  invisible(x)
}
