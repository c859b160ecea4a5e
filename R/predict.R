#' Predict from an ensemble
#'
#' Gives one result for each row of `newdata`, in order. Without `newdata` it
#' gives the out-of-bag predictions: each row of the training data is predicted
#' by the members that did not see it, and is `NA` if there are none or if the
#' row was left out of the fit.
#'
#' A confidence interval covers the ensemble's expectation over training sets,
#' not the true function, from which it differs by the learner's bias. A
#' prediction interval covers a new response. See [bagwise-intervals] for the
#' methods and for the members that they need.
#'
#' @param object A fit from [bag()].
#' @param newdata A data frame or matrix with the predictors, which are matched
#'   by name; or `NULL`.
#' @param type A string: `"response"` for numbers or classes, `"prob"` for class
#'   probabilities, `"members"` for each member's number or class, or `"leaf"`
#'   for the leaf that a row reaches in each tree. In classification `"class"`
#'   is the same as `"response"`.
#' @param se.fit `TRUE` or `FALSE`: whether to give standard errors. They are
#'   for numbers and for class probabilities.
#' @param interval A string: `"none"`, `"confidence"` or `"prediction"`.
#' @param level A number between 0 and 1: the interval's coverage.
#' @inheritParams bag
#' @return For `"response"`, a numeric vector, a factor, or a logical vector if
#'   the response was logical. For `"prob"`, a matrix with a column for each
#'   level. For `"members"` and `"leaf"`, a matrix of rows by members, which is
#'   `NA` where a member abstains or, without `newdata`, saw the row.
#'
#'   As in [predict.lm()], an `interval` gives a matrix with the columns `fit`,
#'   `lwr` and `upr`; for probabilities, an array of rows by classes by those
#'   three. `se.fit = TRUE` gives a list of `fit`, `se.fit`, `df` (always `Inf`)
#'   and `residual.scale` (the root of the out-of-bag mean squared error or
#'   Brier score).
#' @examples
#' set.seed(1)
#' fit <- bag(mpg ~ wt + hp, mtcars)
#' car <- data.frame(wt = 3, hp = 120)
#' predict(fit, car)
#' predict(fit, car, interval = "prediction", level = 0.8)
#'
#' flowers <- bag(Species ~ ., iris, times = 5)
#' predict(flowers, iris[c(1, 71), ], type = "prob")
#' predict(flowers, iris[c(1, 71), ], type = "members")
#' @export
predict.bagwise_fit <- function(
    object, newdata = NULL, type = c("response", "prob", "members", "leaf"),
    se.fit = FALSE, # nolint: object_name_linter. The name is predict.lm()'s.
    interval = c("none", "confidence", "prediction"), level = 0.95,
    threads = NULL, progress = NULL, ...) {
  check_dots_empty(...)
  check_fit(object)
  # `$` on a classed list searches for a method each time.
  fit <- unclass(object)
  type <- match_type(type, fit)
  interval <- match_choice(interval, c("none", "confidence", "prediction"))
  uncertain <- check_flag(se.fit) || interval != "none"
  if (!missing(level)) {
    check_number(level, 0, 1, open = TRUE)
  }
  check_prediction_type(fit, type, uncertain, interval)
  run <- new_run(threads, progress)
  x <- if (!is.null(newdata)) encode_new(fit$task$blueprint, newdata)
  shape <- function(values) {
    if (is.null(x)) align_with_data(values, fit$task) else values
  }

  if (type == "members") {
    return(shape(member_responses(fit, x, run)))
  }
  if (type == "leaf") {
    return(shape(member_leaves(fit, x, run)))
  }
  centre <- if (is.null(x)) oob_centre(fit) else predict_centre(fit, x, run)
  present <- function(values) present_outputs(fit, shape(values), type)
  if (!uncertain) {
    return(present(centre))
  }
  found <- prediction_uncertainty(
    object, x, centre, se.fit, interval, level, run
  )
  result <- present(centre)
  if (interval != "none") {
    result <- bind_interval(result, present(found$lower), present(found$upper))
  }
  if (!se.fit) {
    return(result)
  }
  list(
    fit = result, se.fit = present(found$se), df = Inf,
    residual.scale = sqrt(rev(oob_error(object))[[1]])
  )
}

# Users of rpart and ipred write `type = "class"`.
match_type <- function(type, fit) {
  if (identical(type, "class") && is_classifier(fit)) {
    return("response")
  }
  match_choice(type, c("response", "prob", "members", "leaf"))
}

# Users of predict.lm() write `interval = "conf"`.
match_choice <- function(value, choices, name = deparse(substitute(value))) {
  found <- if (is.character(value) && length(value) == 1) pmatch(value, choices)
  if (is_number(found)) choices[found] else check_choice(value, choices, name)
}

check_prediction_type <- function(fit, type, uncertain, interval) {
  if (type == "prob" && !is_classifier(fit)) {
    stop_bagwise(
      "argument",
      "`type = \"prob\"` is for classification, but the response is numeric. ",
      "Make it a factor if its values are classes."
    )
  }
  # Classes have no prediction interval of any type, which is refused later.
  if (uncertain && !(is_classifier(fit) && interval == "prediction")) {
    needed <- if (is_classifier(fit)) "prob" else "response"
    if (type != needed) {
      must <- paste(quote_text(needed), "for `se.fit` or an `interval`")
      stop_argument("type", must, type)
    }
  }
}

# The ensemble's prediction for encoded rows: rows x outputs.
predict_centre <- function(fit, x, run) {
  if (!identical(fit$aggregate, "mean")) {
    return(combine_members(fit, x, run))
  }
  average_members(fit$learner, fit$members, x, fit$task$blueprint, run)$mean
}

combine_members <- function(fit, x, run) {
  combine <- function(values) {
    aggregate_outputs(values, fit$aggregate, is_classifier(fit))
  }
  if (is.function(fit$aggregate)) {
    # The user's function may draw random numbers.
    with_seed(fit$bags$seeds[1], reduce_members(fit, x, run, combine))
  } else {
    reduce_members(fit, x, run, combine)
  }
}

member_responses <- function(fit, x, run) {
  if (!is_classifier(fit)) {
    return(reduce_members(fit, x, run, function(values) {
      array(values, dim(values)[1:2])
    }))
  }
  blueprint <- fit$task$blueprint
  codes <- reduce_members(fit, x, run, member_classes)
  labels <- as.vector(decode_classes(blueprint, seq_along(blueprint$classes)))
  array(labels[codes], dim(codes))
}

# Applies `reduce` to the members' predictions, a rows x members x outputs
# array, a block of rows at a time. With `x = NULL` they are for the training
# rows, and NA where the member saw the row.
reduce_members <- function(fit, x, run, reduce) {
  blueprint <- fit$task$blueprint
  seen <- NULL
  if (is.null(x)) {
    x <- fit$task$x
    seen <- inbag_flags(fit$bags)
  }
  cells <- length(fit$members) * count_outputs(blueprint)
  with_progress(run, nrow(x), function(tick) {
    by_row_blocks(nrow(x), cells, function(rows) {
      values <- predict_members(
        fit$learner, fit$members, block_of(x, rows), blueprint, local_run(run)
      )
      if (!is.null(seen)) {
        # The index is recycled over the outputs.
        values[as.logical(block_of(seen, rows))] <- NA
      }
      if (!is.null(tick)) tick(rows[length(rows)])
      reduce(values)
    })
  })
}

# Rows x members, at a byte each.
inbag_flags <- function(bags) {
  flags <- by_row_blocks(length(bags$seeds), bags$n, function(members) {
    as.raw(bag_counts(select_bags(bags, members)) > 0L)
  }, cells = 2^18)
  dim(flags) <- c(bags$n, length(bags$seeds))
  flags
}

member_leaves <- function(fit, x, run) {
  if (!is.null(x)) {
    return(locate_leaves(fit$learner, fit$members, x, fit$task$blueprint, run))
  }
  leaves <- member_leaves(fit, fit$task$x, run)
  leaves[bag_counts(fit$bags) > 0] <- NA
  leaves
}

# From rows x outputs to what the user asked for.
present_outputs <- function(fit, values, type) {
  blueprint <- fit$task$blueprint
  if (is.null(blueprint$classes)) {
    return(as.vector(values))
  }
  if (type == "response") {
    return(decode_classes(blueprint, top_class(values)))
  }
  dimnames(values) <- list(NULL, blueprint$classes)
  values
}

bind_interval <- function(centre, lower, upper) {
  parts <- c("fit", "lwr", "upr")
  values <- c(centre, lower, upper)
  if (is.matrix(centre)) {
    array(values, c(dim(centre), 3), list(NULL, colnames(centre), parts))
  } else {
    matrix(values, ncol = 3, dimnames = list(NULL, parts))
  }
}

# From a matrix of the rows that were fitted to one of all the user's rows.
align_with_data <- function(values, task, fill = NA) {
  if (nrow(values) == task$n_data) {
    return(values)
  }
  aligned <- matrix(fill, task$n_data, ncol(values))
  aligned[task$rows, ] <- values
  aligned
}
