#' Bag a statistic
#'
#' Computes a statistic on resamples of the data, and aggregates the results.
#'
#' A resample has the class of `data`, and keeps its rows in their order, with
#' repeats side by side. A data frame's row names are not kept. A statistic
#' that fails, returns `NA` or changes its length on any resample is an error,
#' since leaving those resamples out would change what is estimated.
#'
#' # The debiased estimate
#'
#' Bagging moves a smooth statistic by `(n - 1) * k` times the leading term of
#' its bias, where `k` is the coefficient from [describe_sampling()] and `n`
#' counts rows, or groups where there are `groups`. So
#'
#' ```
#' debiased = unbagged - (mean of the replicates - unbagged) / ((n - 1) * k)
#' ```
#'
#' is free of that term, whichever `aggregate` is used. It suits statistics that
#' depend on the data's distribution and not on its size: a mean, a ratio or a
#' correlation, but not a sum. It is `NA`, and `print()` says why, where a
#' replicate is infinite, where every resample is the whole data, or where
#' `strata` are drawn at different rates.
#'
#' # Exact bagging
#'
#' `exact = TRUE` visits each distinct resample once and weights it by its
#' probability. There are `choose(n + m - 1, m)` resamples of `m` rows with
#' replacement and `choose(n, m)` without. Past 1,000,000 the call is refused,
#' which allows the bootstrap of 11 rows and the halves of 22. With replacement
#' a function given as `aggregate` sees one value for each of the `n^m` equally
#' likely sequences of draws, and the same limit applies to those.
#'
#' @param data A vector, whose elements are resampled, or a matrix or data
#'   frame, whose rows are.
#' @param statistic A function of a resample that returns a number, or always
#'   as many numbers.
#' @param times A whole number: how many resamples to draw.
#' @param replace `TRUE` to draw with replacement, `FALSE` to draw without.
#' @param fraction A positive number: a resample has `round(fraction * n)` of
#'   the `n` rows. With `strata` it may be a vector with a number for each.
#' @param aggregate `"mean"`, `"median"`, or a function that turns a vector of
#'   replicates into one number.
#' @param exact `TRUE` to use every possible resample instead of `times` random
#'   ones.
#' @param strata,groups `NULL`, a vector with an entry for each row, or the name
#'   of a column of `data`. Rows are resampled within each stratum, and the rows
#'   of a group are drawn together.
#' @param ... Further arguments of `statistic`, of any type.
#' @param progress `TRUE` or `FALSE`: whether to show a progress bar. `NULL`
#'   shows one for long work in an interactive session.
#'
#' @return A list of class `bagwise_statistic`, with [print()],
#'   [as.data.frame()] and [plot()][plot.bagwise_statistic] methods. These are
#'   numeric vectors, with an entry for each of the statistic's values:
#'   * `estimate`: the bagged statistic.
#'   * `unbagged`: the statistic on the whole data.
#'   * `debiased`: see below.
#'   * `mc_se`, `debiased_mc_se`: the Monte Carlo standard errors of `estimate`
#'     and `debiased`, which say how far another seed would move them, not
#'     another data set. They are 0 with `exact = TRUE`. For an aggregate other
#'     than the mean, `mc_se` comes from bootstrapping the replicates.
#'
#'   `replicates` is a numeric matrix with a row for each resample, and
#'   `probabilities` holds the resamples' chances where `exact = TRUE`.
#'
#' @seealso `vignette("bagging-a-statistic")`. Resamples go to the workers of a
#'   `future::plan()` if you have set one, with the same results.
#' @examples
#' set.seed(1)
#' bagged <- bag_statistic(cars, function(d) cor(d$speed, d$dist))
#' bagged
#' plot(bagged)
#'
#' # Several values at once, from half-samples
#' bag_statistic(rivers, quantile, replace = FALSE, probs = c(0.5, 0.9))
#'
#' # Whole chicks are resampled, within each diet
#' bag_statistic(
#'   ChickWeight, function(d) sd(d$weight),
#'   times = 200, strata = Diet, groups = Chick
#' )
#'
#' # All 35 distinct bootstrap resamples of four numbers
#' bag_statistic(c(0, 1, 3, 7), function(x) mean(x)^2, exact = TRUE)
#' @export
bag_statistic <- function(data, statistic, times = 1000, replace = TRUE,
                          fraction = if (replace) 1 else 0.5,
                          aggregate = "mean", exact = FALSE, strata = NULL,
                          groups = NULL, ..., progress = NULL) {
  caller <- parent.frame()
  written <- names(match.call(function(...) NULL, sys.call(), envir = caller))
  check_function(statistic)
  check_not_abbreviated(setdiff(written, ...names()), statistic)
  n <- check_sample(data)
  statistic <- bind_arguments(statistic, list(...), data)
  check_aggregate(aggregate, c("mean", "median"))
  if (check_flag(exact) && !missing(times)) {
    stop_bagwise("unused", "`times` has no use when `exact = TRUE`.")
  }
  check_limit("members", check_count(times), "`times`")
  strata <- find_grouping(substitute(strata), strata, data, caller, "strata")
  groups <- find_grouping(substitute(groups), groups, data, caller, "groups")
  scheme <- check_scheme(replace, fraction)
  bags <- draw_bags(
    n, if (exact) 0 else times, scheme$replace, scheme$fraction, strata, groups
  )
  run <- new_run(threads = 1, progress)

  unbagged <- unbagged_statistic(data, statistic)
  drawn <- if (exact) {
    enumerate_statistic(data, statistic, bags, aggregate, run)
  } else {
    list(replicates = replicate_statistic(data, statistic, bags, run))
  }
  places <- c("the whole data", "the resamples")
  stack_values(list(unbagged, drawn$replicates[1, ]), function(i) places[i])
  colnames(drawn$replicates) <- names(unbagged)

  design <- list(
    aggregate = if (is.function(aggregate)) "function" else aggregate,
    replace = bags$replace, pool = bags$pool, size = bags$size,
    unit = if (is.null(groups)) "row" else "group"
  )
  structure(
    c(summarise_replicates(drawn, unbagged, aggregate, bags), drawn, design),
    class = "bagwise_statistic"
  )
}

# R would take the statistic's own `t = 2` for `times = 2`, in silence.
check_not_abbreviated <- function(matched, statistic) {
  ours <- names(formals(bag_statistic))
  taken <- intersect(setdiff(matched, ours), names(formals(statistic)))
  if (length(taken) > 0) {
    stop_bagwise(
      "argument",
      quote_name(taken[1]), " is an argument of `statistic`, but R takes it ",
      "as short for ", quote_name(ours[startsWith(ours, taken[1])][1]),
      ". Give that by its full name too."
    )
  }
}

# Returns the number of rows.
check_sample <- function(data) {
  sampleable <- is.atomic(data) || is.list(data)
  if (is.null(data) || !sampleable || length(dim(data)) > 2) {
    stop_argument("data", "a vector, a matrix or a data frame", data)
  }
  if (NROW(data) == 0) {
    stop_bagwise("argument", "`data` has nothing to resample: it is empty.")
  }
  NROW(data)
}

# An argument that mentions no column is an ordinary one, so it keeps working
# when it is passed on through another function's `...`.
find_grouping <- function(expr, value, data, env, name) {
  if (is.null(expr)) {
    return(NULL)
  }
  columns <- if (length(dim(data)) == 2) colnames(data)
  if (!any(all.vars(expr) %in% columns)) {
    expr <- as.call(list(function() value))
  }
  table <- if (length(columns) > 0) data
  read_grouping(resolve_column(expr, table, env, name), name, NROW(data))
}

# A function of the resample alone. Its body refers to `arguments` by name, so
# that the search for what a worker needs finds any functions among them.
bind_arguments <- function(statistic, arguments, data) {
  if (length(arguments) == 0) {
    return(statistic)
  }
  check_arguments_used(statistic, names(arguments), data)
  references <- lapply(seq_along(arguments), function(i) {
    call("[[", quote(arguments), i)
  })
  names(references) <- names(arguments)
  bound <- function(resample) NULL
  body(bound) <- as.call(c(quote(statistic), quote(resample), references))
  bound
}

# mean() and its like have a `...` that swallows a misspelt `times` in silence.
check_arguments_used <- function(statistic, given, data) {
  if (is.primitive(statistic)) {
    return(invisible())
  }
  generic <- utils::isS3stdGeneric(statistic)
  if (isTRUE(unname(generic))) {
    classes <- c(.class2(data), "default")
    methods <- lapply(classes, utils::getS3method, f = names(generic), TRUE)
    statistic <- Find(is.function, c(methods, statistic))
  }
  readers <- "^(\\.\\.|match\\.call$|sys\\.call$|(Use|Next)Method$|standardGen)"
  if (any(grepl(readers, all.names(body(statistic))))) {
    return(invisible())
  }
  matched <- pmatch(given, names(formals(statistic)))
  unused <- given[nzchar(given) & is.na(matched)]
  if (length(unused) > 0) {
    stop_bagwise(
      "unused",
      "Neither bag_statistic() nor `statistic` uses ",
      enumerate(quote_name(unused), "or"), "."
    )
  }
}

unbagged_statistic <- function(data, statistic) {
  value <- withCallingHandlers(
    statistic(data),
    error = function(error) {
      stop_task(error, "The statistic", "on the whole data")
    }
  )
  stack_values(list(value), function(i) "the whole data")[1, ]
}
