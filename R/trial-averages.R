# Averages over a simulation's trials, with their standard errors.
#
# A "figure" is a matrix with a row for each test point. Its first column is an
# estimate from all the trials, and column 1 + r is the same estimate without
# trial r. Arithmetic on figures therefore carries the jackknife along with it.

# `values` is points x trials.
mean_over_trials <- function(values) {
  total <- rowSums(values)
  trials <- ncol(values)
  cbind(total / trials, (total - values) / (trials - 1))
}

variance_over_trials <- function(values) {
  # Centring first keeps a large bias from swamping a small variance.
  centred <- values - rowMeans(values)
  trials <- trials_used(values)
  (mean_over_trials(centred^2) - mean_over_trials(centred)^2) *
    (trials / (trials - 1))
}

# The number of trials behind each cell of a figure made from `values`.
trials_used <- function(values) {
  rep(ncol(values) - 0:1, c(nrow(values), length(values)))
}

# A figure that does not depend on the trials.
fixed_figure <- function(values, trials) {
  matrix(values, length(values), 1 + trials)
}

# One part of each trial's result, side by side.
bind_trials <- function(results, part) {
  values <- unlist(lapply(results, `[[`, part), use.names = FALSE)
  dim(values) <- c(length(values) / length(results), length(results))
  values
}

# Class probabilities take one block of rows for each class; this adds them up.
sum_outputs <- function(values, points) {
  if (nrow(values) == points) {
    return(values)
  }
  unname(rowsum(values, rep_len(seq_len(points), nrow(values))))
}

# NA where the figure is undefined, as is the covariance of a lone member.
figure_mean <- function(figure) {
  if (anyNA(figure)) NA_real_ else mean(figure[, 1])
}

# Trials and test points are both drawn at random. The jackknife's variance and
# the variance between points each include the interaction of the two, so it is
# taken out once.
figure_se <- function(figure) {
  if (anyNA(figure)) {
    return(NA_real_)
  }
  points <- nrow(figure)
  # Figures are squares already, so their own squares could overflow.
  unit <- max(-min(figure), max(figure), .Machine$double.xmin)
  shifts <- figure[, -1, drop = FALSE] / unit
  shifts <- shifts - rowMeans(shifts)
  scale <- ncol(shifts) - 1
  from_trials <- scale * mean(colMeans(shifts)^2)
  if (points == 1) {
    return(unit * sqrt(from_trials))
  }
  from_points <- stats::var(figure[, 1] / unit) / points
  mean_square <- norm(shifts, "F")^2 / length(shifts)
  interaction <- (scale * mean_square - from_trials) / (points - 1)
  unit * sqrt(from_points + max(from_trials - interaction, 0))
}

# The square root of a figure's mean, by the delta method.
root_figure <- function(figure) {
  root <- sqrt(max(figure_mean(figure), 0))
  if (root == 0) figure else (root + figure / root) / 2
}

# A named list of figures as one row of estimates and `*_se` columns.
summarise_figures <- function(figures) {
  with_se(lapply(figures, figure_mean), lapply(figures, figure_se))
}

with_se <- function(estimates, ses) {
  names(ses) <- paste0(names(estimates), "_se")
  list2DF(c(as.list(estimates), as.list(ses)))
}
