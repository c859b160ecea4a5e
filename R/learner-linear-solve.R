# Least squares and ridge for every member of an ensemble.

# Returns `coefficients` (terms x outputs x members, the intercept first, NA if
# aliased) and the `centre` of each column in each member. The normal equations
# are solved in C; a member for which they lose accuracy gets a decomposition.
solve_linear <- function(design, task, bags, lambda, run) {
  units <- column_units(design)
  design <- scale_columns(design, units)
  moments <- resample_moments(design, bags, run$threads)
  intercept <- task$blueprint$intercept
  origin <- if (intercept && !is.factor(task$y)) stats::median(task$y) else 0
  problem <- list(
    x = design, y = response_matrix(task$y) - origin,
    weights = row_weights(task) / max(row_weights(task)), intercept = intercept,
    centre = moments$mean,
    penalty = lambda * scale_columns(moments$variance, 1 - 1 / moments$size)
  )
  members <- length(bags$seeds)
  result <- if (ncol(design) < nrow(design)) {
    with_progress(run, 1, function(tick) {
      .Call(ffi_solve_regressions, problem, bags, run$threads, tick)
    })
  } else {
    shape <- c(ncol(design) + 1, ncol(problem$y), members)
    list(coefficients = array(0, shape), solved = logical(members))
  }
  coefficients <- result$coefficients
  hard <- which(!result$solved)
  coefficients[, , hard] <- as.double(unlist(run_tasks(
    bags$seeds[hard], function(i, run) decompose_member(problem, bags, hard[i]),
    run
  )))
  coefficients[is.na(coefficients)] <- NA
  for (i in seq_len(members * intercept)) {
    slopes <- matrix(coefficients[-1, , i], ncol = ncol(problem$y))
    shift <- colSums(slopes * moments$mean[, i], na.rm = TRUE)
    coefficients[1, , i] <- coefficients[1, , i] - shift + origin
  }
  list(coefficients = coefficients * c(1, units), centre = moments$mean / units)
}

decompose_member <- function(problem, bags, i) {
  counts <- member_counts(bags, i)
  rows <- which(counts > 0)
  mass <- counts[rows] * problem$weights[rows]
  mass <- mass * sum(counts) / sum(mass)
  x <- shift_columns(problem$x[rows, , drop = FALSE], problem$centre[, i])
  x[is.na(x)] <- 0
  if (!problem$intercept) {
    x <- shift_columns(x, -problem$centre[, i])
  }
  x <- cbind(problem$intercept, x) * sqrt(mass)
  y <- problem$y[rows, , drop = FALSE] * sqrt(mass)
  penalty <- c(0, problem$penalty[, i])
  if (any(penalty > 0)) ridge_by_svd(x, y, penalty) else qr.coef(qr(x), y)
}

# The columns with no penalty are projected out first. The SVD suits any shape.
ridge_by_svd <- function(x, y, penalty) {
  free <- penalty == 0
  base <- qr(x[, free, drop = FALSE])
  root <- sqrt(penalty[!free])
  shrunk <- x[, !free, drop = FALSE]
  parts <- svd(qr.resid(base, scale_columns(shrunk, 1 / root)))
  gain <- parts$d / (parts$d^2 + 1) * (parts$d > 1e-12 * max(parts$d))
  slopes <- parts$v %*% (gain * crossprod(parts$u, qr.resid(base, y))) / root
  coefficients <- matrix(0, ncol(x), ncol(y))
  coefficients[!free, ] <- slopes
  coefficients[free, ] <- qr.coef(base, y - shrunk %*% slopes)
  coefficients
}
