# Prediction intervals: quantiles of the out-of-bag residuals, each in units of
# the noise where it lies.

check_prediction_interval <- function(fit, level) {
  if (is_classifier(fit)) {
    stop_bagwise(
      "argument",
      "`interval = \"prediction\"` is for a numeric response. For class ",
      "probabilities use `interval = \"confidence\"`."
    )
  }
  residuals <- sum(fit$oob$count > 0)
  needed <- max(3, ceiling(1 / (1 - level) - 1e-8))
  if (residuals < needed) {
    stop_bagwise(
      "residuals",
      "A prediction interval at `level = ", level, "` needs ",
      count_of(needed, "out-of-bag residual"), ", and the fit has ",
      format_count(residuals), ". Use a lower `level`, or ",
      if (fit$bags$n < needed) "more rows" else "leave more rows out", "."
    )
  }
}

prediction_limits <- function(fit, x, centre, level, run) {
  noise <- with_seed(fit$bags$seeds[1], fit_noise(fit, local_run(run)))
  size <- noise_size(noise, if (is.null(x)) fit$task$x else x, centre)
  if (is.null(x)) {
    size[noise$rows] <- noise$size
  } else {
    noise$residuals <- noise$residuals * thinning_correction(fit)[noise$rows]
  }
  scores <- ifelse(noise$size > 0, noise$residuals / noise$size, 0)
  # Too few residuals to place each tail on its own may still place the two.
  tail <- (1 - level) / 2
  if ((length(scores) + 1) * tail < 1) {
    scores <- c(scores, -scores)
  }
  reach <- stats::quantile(scores, c(tail, 1 - tail), type = 6, names = FALSE)
  list(centre + reach[1] * size, centre + reach[2] * size)
}

# Bags shallow trees on the square roots of the residuals' sizes, which are
# nearly symmetric and give a wild residual little pull. `size` is the trees'
# out-of-bag estimate for each of `rows`, as honest as that for a new row.
fit_noise <- function(fit, run, most_rows = 20000, times = 50) {
  rows <- which(fit$oob$count > 0)
  if (length(rows) > most_rows) {
    rows <- sort(sample(rows, most_rows))
  }
  centre <- oob_centre(fit)[rows]
  residuals <- fit$task$y[rows] - centre
  roots <- sqrt(abs(residuals))
  # A prediction from a few members is large where its own noise is, which would
  # teach the trees something that does not hold for the whole ensemble's.
  steady <- mean(fit$oob$count[rows]) >= 10
  features <- noise_features(
    block_of(fit$task$x, rows), centre * steady, fit$task
  )
  task <- encode_xy(features, roots, trusted = TRUE)
  task$blueprint$kinds <- attr(features, "kinds")
  groups <- fit$task$groups[rows]
  if (length(unique(groups)) < 2) {
    groups <- NULL
  }
  bags <- draw_bags(length(rows), times, FALSE, 0.5, groups = groups)
  learner <- learner_tree(min_leaf = ceiling(sqrt(length(rows))))
  noise <- list(
    trees = grow_fit(task, learner, bags, run), task = fit$task, run = run,
    rows = rows, residuals = residuals,
    # A region where every residual is 0 must not make another's ratio infinite.
    least = if (any(roots > 0)) stats::median(roots[roots > 0])^2 / 100 else 0
  )
  noise$size <- drop(noise$trees$oob$mean)^2 + noise$least
  noise
}

noise_size <- function(noise, x, centre) {
  features <- noise_features(x, centre, noise$task)
  predict_centre(noise$trees, features, noise$run)^2 + noise$least
}

# The predictors as a tree takes them, and the prediction, since noise often
# grows with it. An R model's table may also hold text and matrices.
noise_features <- function(x, centre, task) {
  kinds <- task$blueprint$kinds
  if (is.data.frame(x)) {
    columns <- Filter(Negate(is.character), as.list(x)[task$blueprint$names])
    unordered <- vapply(columns, function(v) is.factor(v) && !is.ordered(v), NA)
    widths <- vapply(columns, NCOL, 0)
    kinds <- rep(ifelse(unordered, "factor", "numeric"), widths)
    x <- unlist(lapply(columns, as.double), use.names = FALSE)
  }
  structure(
    c(x, centre),
    dim = c(length(centre), length(kinds) + 1), kinds = c(kinds, "numeric")
  )
}

# A residual comes from fewer members than a new prediction, and so has more of
# their noise. This is the ratio of the two errors' sizes, for each row.
thinning_correction <- function(fit) {
  count <- fit$oob$count
  if (!identical(fit$aggregate, "mean") || all(count < 2)) {
    return(rep(1, length(count)))
  }
  scored <- count > 0
  between <- sum(fit$oob$spread[scored]) / sum(count[scored] - 1)
  squared <- (fit$task$y - fit$oob$mean)^2
  lasting <- max(mean(squared[scored] - between / count[scored]), 0)
  error_of <- function(members) lasting + between / members
  ratio <- error_of(length(fit$members)) / error_of(count)
  ifelse(is.finite(ratio), sqrt(ratio), 1)
}
