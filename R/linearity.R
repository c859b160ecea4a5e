#' Split an estimator's variance into linear and nonlinear parts
#'
#' The linear part of an estimator is a sum of one term for each row. Friedman
#' and Hall argue that bagging acts on the rest, so that it helps most where the
#' linear part is small. This measures both parts, unbagged and bagged.
#'
#' The linear part of the variance is
#' \eqn{V_1 = n \mathrm{Var}\, E(T \mid \mathrm{first\ row})}. It is measured on
#' grids of up to 8 blocks of s = `shared` rows and as many blocks of n - s
#' rows, with a fit on every union of two. A two-way analysis of variance gives
#' the variance V and the covariance C of fits that share s rows. With
#' L = n C / s and \eqn{\rho = (s - 1) / (n - 1)},
#' \deqn{(L - \rho V) / (1 - \rho) \le V_1 \le L.}
#' The two bounds meet at `shared = 1`, where the standard errors are largest.
#' Each is estimated without bias, so near 0 an estimate can be negative, and
#' near V the two can change places.
#'
#' The estimator must not depend on the order of the rows. An ensemble's own
#' randomness, which falls as 1 / `times`, is part of its nonlinear variance.
#'
#' @inheritParams decompose_bias_variance
#' @param fits A whole number of at least 12: the most data sets to fit, over
#'   all grids. Four times as many halve the standard errors.
#' @param shared A whole number below `n`: the rows in a shared block. `NULL` is
#'   a tenth of `n`.
#' @param ... Settings of the plot's frame, such as `main` or `ylim`.
#' @return A list of class `bagwise_linearity`. `as.data.frame()` gives an
#'   `"unbagged"` row and a `"bagged"` row for each scheme, with `estimator`,
#'   `replace`, `fraction`, `variance`, the bounds `linear_lower` and
#'   `linear_upper`, the rest of the variance as `nonlinear_lower` and
#'   `nonlinear_upper`, and their `*_se`.
#' @inherit sim_model references
#' @examples
#' set.seed(1)
#' parts <- decompose_linearity(
#'   sim_friedman_hall("linear"), 100, learner_tree(max_leaves = 10),
#'   fits = 400, times = 20, test_points = 200
#' )
#' parts
#' plot(parts)
#'
#' # The mean is all linear.
#' decompose_linearity(sim_population(rnorm, 0), 20, mean, fits = 400)
#' @export
decompose_linearity <- function(sim, n, learner = learner_tree(), fits = 1000,
                                shared = NULL, times = 50, replace = TRUE,
                                fraction = NULL, relative = FALSE,
                                test_points = 500, threads = NULL,
                                progress = NULL) {
  check_sim(sim)
  schemes <- cross_schemes(replace, fraction)
  check_bagging(n, schemes, times)
  check_count(fits, min = 12)
  if (is.null(shared)) {
    shared <- max(1, round(n / 10))
  }
  check_count(shared, max = n - 1)
  study <- new_study(sim, learner, test_points)
  rescale <- if (check_flag(relative)) relative_scale(study)

  # Grids shrink to leave ten of them, from which standard errors come.
  side <- min(8, max(2, floor(sqrt(fits / 10))))
  grids <- fits %/% side^2
  cells <- 2 * nrow(study$truth) * (1 + nrow(schemes))
  results <- run_trials(grids, cells, function(run) {
    fit_grid(study, n, shared, side, schemes, times, run)
  }, new_run(threads, progress), "Grid")

  rows <- lapply(seq_len(1 + nrow(schemes)), function(estimator) {
    figures <- bound_linear_part(lapply(results, `[[`, estimator), n, shared)
    if (!is.null(rescale)) {
      figures <- lapply(figures, rescale)
    }
    summarise_figures(figures)
  })
  heading <- c(
    paste0(
      "Linear and nonlinear variance over ", count_of(grids * side^2, "fit"),
      " in ", count_of(grids, "grid"), ", with ", count_of(times, "member")
    ),
    describe_study(study, n),
    paste("Shared between fits:", count_of(shared, "row")),
    if (!is.null(rescale)) "Unit: the variance of the target"
  )
  new_analysis(
    "linearity", estimator_table(schemes, rows), heading,
    shared = shared, relative = !is.null(rescale)
  )
}

# For each estimator, the analysis of variance of one grid: `side` blocks of
# `shared` rows, crossed with `side` rests that fill a data set.
fit_grid <- function(study, n, shared, side, schemes, times, run) {
  pool <- study$draw(side * n)
  cells <- expand.grid(block = seq_len(side), rest = seq_len(side))
  predictions <- Map(function(block, rest) {
    rows <- c(
      (block - 1) * n + seq_len(shared), (rest - 1) * n + (shared + 1):n
    )
    estimate_all(study, study$subset(pool, rows), n, schemes, times, run)
  }, cells$block, cells$rest)
  lapply(seq_len(1 + nrow(schemes)), function(estimator) {
    estimates <- bind_trials(lapply(predictions, `[[`, estimator), "mean")
    parts <- analyse_grid(estimates, cells, side)
    lapply(parts, function(part) sum_outputs(matrix(part), nrow(study$truth)))
  })
}

# `estimates` has a column for each of the grid's `cells`.
analyse_grid <- function(estimates, cells, side) {
  centred <- estimates - rowMeans(estimates)
  squares <- function(level) {
    rowSums((centred %*% indicator_matrix(level, side))^2) / side
  }
  block <- squares(cells$block)
  rest <- squares(cells$rest)
  interaction <- (rowSums(centred^2) - block - rest) / (side - 1)^2
  covariance <- (block / (side - 1) - interaction) / side
  between_rests <- (rest / (side - 1) - interaction) / side
  list(
    covariance = covariance, variance = covariance + between_rests + interaction
  )
}

# Fits that share s rows have covariance (s / n) V1, plus at most a share rho of
# what the same weight would give the higher orders.
bound_linear_part <- function(grids, n, shared) {
  variance <- mean_over_trials(bind_trials(grids, "variance"))
  upper <- n / shared * mean_over_trials(bind_trials(grids, "covariance"))
  rho <- (shared - 1) / (n - 1)
  lower <- (upper - rho * variance) / (1 - rho)
  list(
    variance = variance, linear_lower = lower, linear_upper = upper,
    nonlinear_lower = variance - upper, nonlinear_upper = variance - lower
  )
}

#' @export
print.bagwise_linearity <- function(x, ...) {
  check_dots_empty(...)
  labels <- list(estimator = estimator_labels(x$table))
  notes <- c(
    explain_labels(x$table),
    "The linear part lies between its two bounds; the rest is nonlinear."
  )
  columns <- c("variance", "linear_lower", "linear_upper", "nonlinear_lower")
  print_analysis(x, labels, columns, notes)
}

#' @rdname decompose_linearity
#' @export
plot.bagwise_linearity <- function(x, ...) {
  table <- x$table
  # A bar cannot show an estimate that strays outside 0 to the variance.
  bounded <- function(part) pmin(pmax(part, 0), table$variance)
  lower <- bounded(table$linear_lower)
  upper <- bounded(table$linear_upper)
  labels <- list(
    main = "Linear and nonlinear parts of the variance",
    ylab = in_units("Variance", x$relative)
  )
  plot_stacked_bars(
    table, cbind(lower, upper - lower, table$variance - upper),
    c("variance", "linear_upper"), c("Linear", "Either", "Nonlinear"),
    series_colour(c(1, 6, 5)), labels, ...
  )
  invisible(x)
}
