#' Tidy summaries and partial dependence
#'
#' A fit from [bag()] has methods for `tidy()`, `glance()` and `augment()`,
#' which the generics and broom packages provide. It also works with
#' `pdp::partial()`, for regression and classification.
#'
#' @param x A fit from [bag()].
#' @param data A data frame: the data that the fit was made from. `NULL` looks
#'   for it under the name that it had in the call to [bag()].
#' @param newdata `NULL`, or a data frame of new rows to use in place of `data`.
#' @param ... For `augment()`, the arguments `se.fit`, `interval` and `level` of
#'   [predict()][predict.bagwise_fit], in regression. Otherwise it must be
#'   empty.
#' @return A tibble.
#'
#' * `tidy()` has a row for each `term`. Where members have coefficients, the
#'   columns are those of [summary()][summary.bagwise_fit]. Otherwise they are
#'   `importance` and `std.error` from [var_importance()], with shuffles that
#'   are the same at every call.
#' * `glance()` has one row: the measures of [oob_error()], `r.squared` for
#'   regression, `members` and `nobs`.
#' * `augment()` is the data with `.fitted`, which is out of bag unless
#'   `newdata` is given. Classification adds `.prob_<class>`. Regression adds
#'   `.resid` where the response is there, and `.se.fit`, `.lower` and `.upper`
#'   on request.
#' @examples
#' set.seed(1)
#' fit <- bag(mpg ~ wt + hp + qsec, mtcars)
#' if (requireNamespace("generics", quietly = TRUE)) {
#'   print(generics::tidy(fit))
#'   print(generics::glance(fit))
#'   print(head(generics::augment(fit)))
#' }
#' if (requireNamespace("pdp", quietly = TRUE)) {
#'   pdp::partial(fit, "wt", grid.resolution = 5, train = mtcars)
#' }
#' @name bagwise_tidiers
NULL

# nolint start: object_name_linter. These are methods of suggested generics.

#' @rdname bagwise_tidiers
#' @exportS3Method generics::tidy
tidy.bagwise_fit <- function(x, ...) {
  check_dots_empty(...)
  check_fit(x)
  terms <- coefficient_table(x)
  if (is.null(terms)) {
    terms <- as.data.frame(with_seed(x$bags$seeds[1], var_importance(x)))
    names(terms) <- c("term", "importance", "std.error")
  }
  as_tidy(terms)
}

#' @rdname bagwise_tidiers
#' @exportS3Method generics::glance
glance.bagwise_fit <- function(x, ...) {
  check_dots_empty(...)
  as_tidy(c(
    as.list(oob_error(x)),
    if (!is_classifier(x)) list(r.squared = oob_r_squared(x)),
    list(members = length(x$members), nobs = nobs(x))
  ))
}

#' @rdname bagwise_tidiers
#' @exportS3Method generics::augment
augment.bagwise_fit <- function(x, data = NULL, newdata = NULL, ...) {
  check_fit(x)
  if (is.null(newdata)) {
    table <- training_data(x, data, parent.frame())
  } else if (is.null(data)) {
    table <- newdata
  } else {
    stop_bagwise("unused", "Give `data` or `newdata`, not both.")
  }
  added <- if (is_classifier(x)) {
    check_dots_empty(...)
    class_columns(x, newdata)
  } else {
    number_columns(x, newdata, ...)
  }
  table <- as.data.frame(table)
  if (.row_names_info(table) > 0 && is.character(attr(table, "row.names"))) {
    table <- cbind(.rownames = rownames(table), table)
  }
  table[names(added)] <- added
  as_tidy(table)
}

#' @exportS3Method pdp::get_task
get_task.bagwise_fit <- function(object) {
  if (is_classifier(object)) "classification" else "regression"
}

#' @exportS3Method pdp::get_training_data
get_training_data.bagwise_fit <- function(object, ...) {
  NextMethod(arg = data_argument(object))
}

# nolint end

data_argument <- function(fit) {
  if ("x" %in% names(fit$call)) "x" else "data"
}

# Out-of-bag predictions beside the wrong rows would be silently wrong, so the
# data must still be what was fitted.
training_data <- function(fit, data, env) {
  task <- fit$task
  if (is.null(data)) {
    code <- fit$call[[data_argument(fit)]]
    data <- tryCatch(eval(code, env), error = function(cause) NULL)
  }
  same <- length(dim(data)) == 2 && nrow(data) == task$n_data && {
    kept <- data[task$rows, , drop = FALSE]
    x <- encode_new(task$blueprint, kept)
    fitted <- if (is.data.frame(x)) task$x[names(x)] else task$x
    y <- task$y
    if (has_response(fit, data)) {
      y <- encode_response(task$blueprint, kept)
    }
    expected <- list(fitted, task$y)
    isTRUE(all.equal(list(x, y), expected, check.attributes = FALSE))
  }
  if (!same) {
    stop_bagwise(
      "argument",
      "`data` must be given as the ", count_of(task$n_data, "row"), " that ",
      "the fit was made from, in their order. Use `newdata` for other rows."
    )
  }
  data
}

class_columns <- function(fit, newdata) {
  probabilities <- predict(fit, newdata, type = "prob")
  columns <- as.data.frame(probabilities)
  names(columns) <- paste0(".prob_", colnames(probabilities))
  c(list(.fitted = present_outputs(fit, probabilities, "response")), columns)
}

number_columns <- function(fit, newdata, ...) {
  result <- predict(fit, newdata, type = "response", ...)
  columns <- as.data.frame(if (is.list(result)) result$fit else result)
  names(columns) <- c(".fitted", ".lower", ".upper")[seq_along(columns)]
  if (is.list(result)) {
    columns$.se.fit <- result$se.fit
  }
  if (is.null(newdata)) {
    columns$.resid <- residuals(fit)
  } else if (has_response(fit, newdata)) {
    y <- encode_response(fit$task$blueprint, newdata)
    columns$.resid <- y - columns$.fitted
  }
  columns
}

has_response <- function(fit, newdata) {
  "formula" %in% names(fit$call) &&
    all(all.vars(formula(fit)[[2]]) %in% colnames(newdata))
}

# A tibble is a data frame with two more classes and no row names.
as_tidy <- function(columns) {
  table <- as.data.frame(columns, check.names = FALSE)
  rownames(table) <- NULL
  structure(table, class = c("tbl_df", "tbl", "data.frame"))
}
