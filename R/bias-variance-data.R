# Bias and variance on one data set, where the truth is unknown.

#' @rdname decompose_bias_variance
#' @export
decompose_bias_variance.formula <- function( # nolint. An S3 method.
    formula, data, learner = learner_tree(), trials = 100, times = 50,
    replace = TRUE, fraction = NULL, training_size = NULL, weights = NULL,
    groups = NULL, threads = NULL, progress = NULL, ...) {
  check_dots_empty(...)
  check_trials(trials)
  schemes <- cross_schemes(replace, fraction)
  run <- new_run(threads, progress)
  learner <- as_learner(learner)
  columns <- list(weights = substitute(weights), groups = substitute(groups))
  task <- encode_analysis_data(formula, data, learner, columns, parent.frame())
  size <- check_training_size(training_size, task)
  check_bagging(size, schemes, times)

  totals <- sum_split_trials(task, learner, size, schemes, trials, times, run)
  overall <- average_split_trials(totals, task)
  rows <- lapply(seq_len(1 + nrow(schemes)), function(estimator) {
    split_row(overall, estimator, times, size)
  })

  heading <- c(
    paste0(
      "Bias and variance over ", count_of(trials, "random split"), ", with ",
      count_of(times, "member")
    ),
    describe_task(task, learner),
    paste("Training sets:", count_of(size, unit_noun(task))),
    describe_unscored(sum(totals$tried > 0 & totals$scored == 0))
  )
  new_analysis(
    "bias_variance", estimator_table(schemes, rows), heading,
    parts = c("bias2_plus_noise", "variance"), total = "mse",
    classes = is.factor(task$y), relative = FALSE, training_size = size
  )
}

# Each figure's term at a held-out row, from the predictions `a` and `b` of two
# fits on disjoint rows. Given the row, their errors are independent.
split_terms <- list(
  bias2_plus_noise = function(a, b) rowSums(a$error * b$error),
  variance = function(a, b) rowSums((a$mean - b$mean)^2) / 2,
  mse = function(a, b) rowSums(a$error^2 + b$error^2) / 2,
  member_variance = function(a, b) {
    split_terms$variance(a, b) + (a$spread / a$count + b$spread / b$count) / 2
  },
  member_covariance = function(a, b) {
    split_terms$variance(a, b) - (mean_variance(a) + mean_variance(b)) / 2
  }
)

# The variance of an ensemble's mean given its data. A lone member shows none.
mean_variance <- function(prediction) {
  prediction$spread / (prediction$count * pmax(prediction$count - 1, 1))
}

# Running sums of the terms for each row, and each trial's mean of them.
sum_split_trials <- function(task, learner, size, schemes, trials, times, run) {
  n <- length(task$y)
  weights <- row_weights(task)
  columns <- length(split_terms) * (1 + nrow(schemes))
  totals <- list(
    terms = matrix(0, n, columns), tried = integer(n), scored = integer(n),
    means = list()
  )
  add_trial <- function(totals, trial) {
    scored <- stats::complete.cases(trial$terms)
    rows <- trial$rows[scored]
    terms <- trial$terms[scored, , drop = FALSE]
    totals$terms[rows, ] <- totals$terms[rows, ] + terms
    totals$scored[rows] <- totals$scored[rows] + 1L
    totals$tried[trial$rows] <- totals$tried[trial$rows] + 1L
    mean <- colSums(weights[rows] * terms) / sum(weights[rows])
    totals$means <- c(totals$means, if (any(scored)) list(mean))
    totals
  }
  run_tasks(
    draw_seeds(trials),
    function(i, run) split_trial(task, learner, size, schemes, times, run),
    run, "Trial",
    combine = add_trial, init = totals
  )
}

split_trial <- function(task, learner, size, schemes, times, run) {
  run <- local_run(run)
  unit <- task_units(task)
  part <- ceiling(sample.int(max(unit)) / size)[unit]
  held_out <- which(part > 2)
  fits <- lapply(1:2, function(own) {
    training <- task_rows(task, which(part == own))
    bag_sets <- c(
      list(whole_sample(length(training$y))),
      task_bag_sets(training, times, schemes)
    )
    lapply(fit_members(learner, training, bag_sets, run), function(members) {
      predict_held_out(learner, members, task, held_out, run)
    })
  })
  terms <- Map(
    function(a, b) lapply(split_terms, function(term) term(a, b)),
    fits[[1]], fits[[2]]
  )
  terms <- unlist(terms, use.names = FALSE)
  list(rows = held_out, terms = matrix(terms, length(held_out)))
}

average_split_trials <- function(totals, task) {
  weights <- row_weights(task) * totals$scored
  overall <- mean_over_rows(totals$terms / totals$scored, task, weights)
  means <- do.call(rbind, totals$means)
  splits <- nrow(means)
  by_split <- sweep(means, 2, colMeans(means)) / sqrt(splits * (splits - 1))
  c(overall, list(by_split = by_split))
}

# Rows also move the figures through the fits that they train, which scoring
# does not show. That is added on the rule, exact for a mean or a nearest
# neighbour, that a fit's variance is in proportion to its squared residuals.
add_training_influence <- function(estimate, influence, se) {
  # Those are the first figure, which must not be a divisor near 0.
  residual <- max(estimate[[1]], 2 * se[[1]], na.rm = TRUE)
  trained <- replace(
    estimate, c("bias2_plus_noise", "mse"), c(0, estimate[["variance"]])
  )
  slope <- if (residual > 0) trained / residual else 0 * trained
  influence + influence[, 1] %o% slope
}

split_row <- function(overall, estimator, times, size) {
  own <- (estimator - 1) * length(split_terms) + seq_along(split_terms)
  estimate <- stats::setNames(overall$estimate[own], names(split_terms))
  by_row <- add_training_influence(
    estimate, overall$influence[, own, drop = FALSE], overall$se[own]
  )
  se <- column_norms(rbind(by_row, overall$by_split[, own]))
  names(se) <- names(estimate)
  if (estimator == 1 || times == 1) {
    estimate["member_covariance"] <- se["member_covariance"] <- NA
  }
  rmse <- sqrt(estimate[["mse"]])
  figures <- with_se(
    append(estimate, c(rmse = rmse), after = 3),
    append(se, root_se(rmse, se[["mse"]]), after = 3)
  )
  cbind(training_size = size, figures)
}

check_training_size <- function(training_size, task) {
  units <- check_units(task, 5)
  if (is.null(training_size)) {
    return(floor(0.4 * units))
  }
  check_count(training_size, min = 2, max = (units - 1) %/% 2)
}
