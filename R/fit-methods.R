#' Standard methods for an ensemble
#'
#' A fit from [bag()] answers R's usual questions about a model. Fitted values
#' and residuals are out of bag, and line up with the rows of the data: a row
#' that was left out, or that is in every resample, has `NA`.
#'
#' @param object,x A fit from [bag()].
#' @param formula. A formula with changes, as in [update.formula()].
#' @param evaluate `TRUE` to fit again, or `FALSE` to give the call.
#' @param ... For `update()`, named arguments of [bag()] to change; `NULL` takes
#'   one back to its default. Otherwise it is not used.
#' @return
#' * `fitted()`: a vector of numbers or classes.
#' * `residuals()`: a numeric vector. For classification, a matrix of each
#'   class's indicator less its probability.
#' * `coef()`: a named numeric vector, the mean of the members' coefficients,
#'   with 0 from a member that did not select the term. A member whose resample
#'   could not estimate the term is skipped. It is an error for learners that
#'   have no coefficients, such as trees.
#' * `nobs()`: an integer, the number of rows that were used.
#' * `weights()`: `NULL`, or a numeric vector that is 0 for a row left out.
#' * `formula()`: a formula, with `.` written out.
#' * `update()`: a new fit, from new resamples.
#' @examples
#' set.seed(1)
#' fit <- bag(mpg ~ wt + hp, mtcars, learner = lm, times = 25)
#' coef(fit)
#' head(residuals(fit))
#' update(fit, . ~ . - hp, replace = FALSE)
#' @name bagwise_fit
NULL

#' @rdname bagwise_fit
#' @importFrom stats coef fitted formula nobs predict residuals update weights
#' @export
fitted.bagwise_fit <- function(object, ...) {
  check_dots_empty(...)
  predict.bagwise_fit(object)
}

#' @rdname bagwise_fit
#' @export
residuals.bagwise_fit <- function(object, ...) {
  check_dots_empty(...)
  check_fit(object)
  values <- response_matrix(object$task$y) - oob_centre(object)
  present_outputs(object, align_with_data(values, object$task), "prob")
}

#' @rdname bagwise_fit
#' @export
coef.bagwise_fit <- function(object, ...) {
  check_dots_empty(...)
  check_fit(object)
  table <- coefficient_table(object)
  if (is.null(table)) {
    stop_bagwise(
      "learner",
      "The members of this fit have no coefficients. var_importance() tells ",
      "which predictors matter."
    )
  }
  stats::setNames(table$estimate, table$term)
}

# Each term's bagged coefficient with its Monte Carlo error, its spread over the
# members and the share that selected it; NULL if they have no coefficients.
coefficient_table <- function(fit) {
  each <- lapply(fit$members, function(member) {
    member_coefficients(fit$learner, member)
  })
  found <- unlist(unname(each))
  if (length(found) == 0) {
    return(NULL)
  }
  terms <- unique(names(found))
  values <- matrix(0, length(terms), length(each))
  owner <- rep(seq_along(each), lengths(each))
  values[cbind(match(names(found), terms), owner)] <- found
  padded <- paste0(":", terms, ":")
  for (i in seq_along(each)) {
    for (part in attr(each[[i]], "unknown")) {
      values[grepl(paste0(":", part, ":"), padded, fixed = TRUE), i] <- NA
    }
  }
  data.frame(
    term = terms, estimate = row_means(values),
    mc_se = row_mean_errors(values), sd = row_deviations(values),
    selected = row_means(values != 0)
  )
}

#' @rdname bagwise_fit
#' @export
nobs.bagwise_fit <- function(object, ...) {
  check_fit(object)
  length(object$task$y)
}

#' @rdname bagwise_fit
#' @export
weights.bagwise_fit <- function(object, ...) {
  check_fit(object)
  task <- object$task
  if (!is.null(task$weights)) {
    as.vector(align_with_data(matrix(task$weights), task, fill = 0))
  }
}

#' @rdname bagwise_fit
#' @export
formula.bagwise_fit <- function(x, ...) {
  check_fit(x)
  # The blueprint's calls hold the training data's constants, such as those of
  # poly(); these are the calls as they were written.
  blueprint <- x$task$blueprint
  written <- blueprint$formula
  inputs <- names(blueprint$inputs)
  calls <- expand_formula(written[[3]], inputs, inputs)$calls
  blueprint$calls <- calls[names(blueprint$calls)]
  expanded <- blueprint_formula(blueprint)
  expanded[[2]] <- written[[2]]
  expanded
}
