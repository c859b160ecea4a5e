#' Bag a tree or any other model
#'
#' `bag()` fits a learner to many resamples of the data, and
#' [predict()][predict.bagwise_fit] combines what those members predict. Write
#' `bag(y ~ ., data)`, `data |> bag(y ~ .)` or `bag(x, y)`.
#'
#' A numeric response gives regression. A factor, character or logical response
#' gives classification. Rows with a missing response or a weight of 0 are left
#' out before resampling. [set.seed()] fixes the result, for any number of
#' threads.
#'
#' @section Sampling designs:
#' A resample has `round(fraction * n)` of the `n` rows. The default is the
#' bootstrap, and `replace = FALSE` is half-sampling.
#'
#' * With `strata`, each stratum is resampled on its own and gives at least one
#'   row. `fraction` may then have an entry for each stratum, matched by name or
#'   else in the order of the levels. `strata = y` with
#'   `fraction = min(table(y)) / table(y)` balances the classes, and the
#'   predicted probabilities are then those of a balanced population.
#' * With `groups`, whole groups are drawn and `n` counts groups. A row is out
#'   of bag only when its whole group is, so the out-of-bag error is the error
#'   on new groups. Each group must lie within one stratum.
#' * `resamples` replaces `times`, `replace`, `fraction`, `strata` and `groups`.
#'
#' @section Aggregation:
#' In regression the members' predictions are combined by their mean, their
#' median or your function. In classification the same is done to the members'
#' probabilities of each class, and each row is rescaled to sum to 1; a row that
#' would be 0 for every class takes the mean instead. `"vote"` gives each class
#' the share of members that find it the most probable.
#'
#' The predicted class is the most probable one, and a tie goes to the first of
#' the tied levels. Members that cannot predict a row are skipped for that row.
#'
#' @section Saving a fit:
#' A fit holds its members and the variables that it was fitted to, and nothing
#' else from your workspace. Save it with [saveRDS()] or [save()]. It carries a
#' checksum, and a fit that has been altered is refused with an error. That
#' includes one saved with `ascii = TRUE`, which rounds numbers; `ascii = NA`
#' does not.
#'
#' @param formula A formula, such as `y ~ .` or `log(y) ~ a + b`.
#' @param data A data frame with the formula's variables.
#' @param learner A learner, such as [learner_tree()], or a function such as
#'   [lm()], which is wrapped by [learner()].
#' @param times A whole number: how many members to fit.
#' @param replace `TRUE` or `FALSE`: whether to draw with replacement.
#' @param fraction A number above 0: the size of a resample over the size of the
#'   data. It may exceed 1 with replacement. With `strata` it may be a vector.
#' @param weights `NULL`, or a numeric vector that weights each row's loss, as
#'   in [lm()]. It may also be the name of a column, as a string or, with a
#'   formula, bare. Weights are not counts: a row is drawn, or left out, whole.
#' @param strata,groups `NULL`, or a vector with a label for each row, or the
#'   name of a column.
#' @param resamples `NULL`, or a list with a vector of row numbers for each
#'   member.
#' @param aggregate `"mean"`, `"median"`, `"vote"` (for classification), or a
#'   function that turns a numeric vector, the members' predictions for one row,
#'   into one number.
#' @param threads A whole number: the most threads to use. `NULL` takes the
#'   option `bagwise.threads`, then the option `Ncpus`, then 2.
#' @param progress `TRUE` or `FALSE`: whether to show a progress bar. `NULL`
#'   shows one for long work in an interactive session.
#' @param ... Must be empty.
#' @param x,y A matrix or data frame of predictors and a response vector, in
#'   place of `formula` and `data`. They may be given first, without names.
#' @return An object of class `bagwise_fit`.
#' @seealso [predict.bagwise_fit()], [oob_error()], [var_importance()],
#'   [member()] and [add_members()].
#' @examples
#' set.seed(1)
#' fit <- bag(mpg ~ ., mtcars)
#' fit
#' predict(fit, mtcars[1:3, ])
#'
#' # Half-sampling within each class, from predictors and a response
#' bag(iris[1:4], iris$Species, replace = FALSE, strata = iris$Species)
#'
#' # Repeated measurements: whole chicks are drawn
#' bag(weight ~ Time + Diet, ChickWeight, groups = Chick)
#'
#' # Any model
#' mtcars |> bag(mpg ~ wt + hp, learner = lm, times = 25)
#' @export
bag <- function(formula, data, learner = learner_tree(), times = 100,
                replace = TRUE, fraction = if (replace) 1 else 0.5,
                weights = NULL, strata = NULL, groups = NULL, resamples = NULL,
                aggregate = "mean", threads = NULL, progress = NULL, ...,
                x, y) {
  check_dots_empty(..., .advice = paste(
    "The number of members is `times`. A model's settings go in `learner`, as",
    "in learner_tree(mtry = 3) or learner(glm, family = binomial)."
  ))
  call <- match.call()
  given <- c(
    formula = !missing(formula), data = !missing(data),
    x = !missing(x), y = !missing(y)
  )
  inputs <- lapply(names(which(given)), get, envir = environment())
  roles <- input_roles(inputs, names(which(given)))
  names(inputs) <- roles
  names(call)[match(names(which(given)), names(call))] <- roles

  learner <- as_learner(learner)
  check_limit("members", check_count(times), "The ensemble")
  replace <- check_flag(replace)
  fraction <- check_scheme(replace, fraction)$fraction
  run <- new_run(threads, progress)

  caller <- parent.frame()
  column <- function(name, expr, value) {
    find_column(name, expr, value, inputs, call[[name]], caller)
  }
  columns <- list(
    weights = column("weights", substitute(weights), weights),
    strata = column("strata", substitute(strata), strata),
    groups = column("groups", substitute(groups), groups)
  )
  task <- if ("x" %in% roles) {
    encode_xy(inputs$x, inputs$y, columns, learner$features)
  } else {
    encode_formula(inputs$formula, inputs$data, columns, learner$features)
  }

  if (!is.null(resamples)) {
    resamples <- own_resamples(resamples, task, times, names(call))
  }
  bags <- draw_bags(
    length(task$y), times, replace, fraction, task$strata, task$groups,
    resamples
  )
  grow_fit(task, learner, bags, run, aggregate, fraction, storable_call(call))
}

# What each of the given inputs is. `slots` are the arguments that R matched
# them to, which a pipe or a call such as bag(x, y) shifts.
input_roles <- function(inputs, slots) {
  is_formula <- vapply(inputs, inherits, logical(1), "formula")
  if (sum(is_formula) == 1 && length(inputs) <= 2 && !"y" %in% slots) {
    return(ifelse(is_formula, "formula", "data"))
  }
  lapply(inputs[slots == "formula"], check_not_text)
  if (length(inputs) != 2 || any(is_formula)) {
    stop_bagwise(
      "argument",
      "Give either a `formula` and `data`, as in bag(y ~ ., data), or ",
      "predictors `x` and a response `y`, as in bag(x, y).",
      if (length(inputs) > 2) " Name the other arguments, such as `learner`."
    )
  }
  if (slots[2] == "x") c("y", "x") else c("x", "y")
}

check_not_text <- function(formula) {
  if (is.character(formula) && length(formula) == 1) {
    stop_argument("formula", "a formula such as y ~ ., without quotes", formula)
  }
}

# An argument that may name a column: its `expr`, its `value`, which is not
# touched where it does, and what match.call() has `matched` to it.
find_column <- function(name, expr, value, inputs, matched, caller) {
  # In bag(x, y, strata = y), `y` is the response even if x has such a column.
  if ("x" %in% names(inputs)) {
    return(resolve_column(value, inputs$x, caller, name))
  }
  # An argument that came through a wrapper's `...` was not written in `caller`,
  # and only R knows where to evaluate it. The branch not taken still shows that
  # `d$w` is the column w, which `.` then leaves out.
  forwarded <- any(startsWith(all.names(matched), ".."))
  if (forwarded && !any(free_variables(expr) %in% colnames(inputs$data))) {
    expr <- call("if", TRUE, value, expr)
  }
  resolve_column(expr, inputs$data, caller, name)
}

# `supplied` names the arguments that the user gave.
own_resamples <- function(resamples, task, times, supplied) {
  resamples <- check_resamples(resamples, task$rows, task$n_data)
  unused <- c(
    if (times != length(resamples)) intersect(supplied, "times"),
    intersect(supplied, c("replace", "fraction")),
    names(which(lengths(task[c("strata", "groups")]) > 0))
  )
  if (length(unused) > 0) {
    stop_bagwise(
      "unused",
      "`resamples` already fixes each member's rows, so leave out ",
      enumerate(quote_name(unused)), "."
    )
  }
  resamples
}
