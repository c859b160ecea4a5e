#' Compare half-sampling with the bootstrap
#'
#' Bags a learner on halves drawn without replacement and on full bootstrap
#' resamples, from the same data sets, and says whether the two are equivalent.
#' Friedman and Hall (section 3.4) find that they usually are, and halves are
#' quicker to fit.
#'
#' On a simulation, `rmse` is the root mean squared distance from the truth, and
#' standard errors are those of [decompose_bias_variance()]. On a data set it is
#' the cross-validated error against the response, so it includes the noise, and
#' standard errors come from the variation between rows. For classification the
#' measure is the Brier score, noise included.
#'
#' The difference is paired, so it is known far better than either error. A
#' difference that is merely not significant shows nothing, so the verdict
#' compares its interval with `margin`:
#'
#' | `verdict` | the interval for half minus bootstrap |
#' | --- | --- |
#' | `"equivalent"` | lies within the margin on both sides of 0 |
#' | `"half"` | lies wholly below the margin: halves are better |
#' | `"bootstrap"` | lies wholly above the margin: the bootstrap is better |
#' | `"inconclusive"` | crosses an end of the margin |
#'
#' @inheritParams decompose_bias_variance
#' @param trials A whole number of at least 3: the data sets to draw.
#' @param margin A number above 0: the largest difference that does not matter,
#'   as a share of the bootstrap's error.
#' @param level A number between 0 and 1: the interval's confidence level.
#' @param folds A whole number of at least 2: the folds of cross-validation.
#' @param repeats A whole number: how often cross-validation is repeated on new
#'   random folds.
#' @return A list of class `bagwise_comparison`. `$difference` holds `estimate`,
#'   `se`, `lower` and `upper` for half minus bootstrap, `$margin` the margin in
#'   the same units, and `$verdict` a string. `as.data.frame()` gives a row for
#'   each `sampling`, with `rmse` or `brier`, the mean `seconds` to fit one
#'   ensemble, and their `*_se`.
#' @inherit sim_model references
#' @examples
#' set.seed(1)
#' paired <- compare_sampling(
#'   sim_friedman_hall("linear"), 300, learner_tree(max_leaves = 20),
#'   trials = 30
#' )
#' paired
#' plot(paired)
#'
#' compare_sampling(mag ~ ., quakes, folds = 5, repeats = 1)
#' @export
compare_sampling <- function(...) {
  UseMethod("compare_sampling", analysis_subject(...))
}

#' @export
compare_sampling.default <- function(...) {
  stop_analysis_input(...)
}

#' @rdname compare_sampling
#' @export
compare_sampling.bagwise_sim <- function(
    sim, n, learner = learner_tree(), trials = 100, times = 50, margin = 0.05,
    level = 0.95, relative = FALSE, test_points = 1000, threads = NULL,
    progress = NULL, ...) {
  check_dots_empty(...)
  check_trials(trials)
  check_margin(margin, level)
  schemes <- half_and_bootstrap()
  check_bagging(n, schemes, times)
  study <- new_study(sim, learner, test_points)
  rescale <- if (check_flag(relative)) relative_scale(study)

  results <- run_trials(trials, 2 * nrow(study$truth), function(run) {
    data <- study$draw(n)
    time_schemes(
      draw_bag_sets(n, times, schemes),
      function(bag_sets) study$fit(data, bag_sets, run),
      function(members) study$predict(members, data, run)$mean - study$truth
    )
  }, new_run(threads, progress))

  errors <- lapply(1:2, function(scheme) {
    loss <- mean_over_trials(bind_trials(lapply(results, `[[`, scheme), "loss"))
    if (study$classes) loss <- loss + study$noise
    if (!is.null(rescale)) loss <- rescale(loss)
    if (study$classes) loss else root_figure(loss)
  })
  figures <- c(errors, list(errors[[1]] - errors[[2]]))
  heading <- c(
    comparison_title(count_of(trials, "trial"), times),
    describe_study(study, n),
    if (!is.null(rescale)) "Unit of squared error: the variance of the target"
  )
  new_comparison(
    vapply(errors, figure_mean, 0), vapply(figures, figure_se, 0), trials - 1,
    results, study$classes, margin, level, heading
  )
}

#' @rdname compare_sampling
#' @export
compare_sampling.formula <- function(
    formula, data, learner = learner_tree(), folds = 10, repeats = 3,
    times = 50, margin = 0.05, level = 0.95, weights = NULL, groups = NULL,
    threads = NULL, progress = NULL, ...) {
  check_dots_empty(...)
  check_margin(margin, level)
  check_count(repeats, max = 10000)
  run <- new_run(threads, progress)
  learner <- as_learner(learner)
  columns <- list(weights = substitute(weights), groups = substitute(groups))
  task <- encode_analysis_data(formula, data, learner, columns, parent.frame())
  schemes <- half_and_bootstrap()
  folds <- min(check_count(folds, min = 2), check_units(task, 3))
  check_bagging(length(task$y), schemes, times)

  score_fold <- function(training, rows, run) {
    time_schemes(
      task_bag_sets(training, times, schemes),
      function(bag_sets) fit_members(learner, training, bag_sets, run),
      function(members) {
        predict_held_out(learner, members, task, rows, run)$error
      }
    )
  }
  results <- cross_validate(task, folds, repeats, score_fold, run)

  losses <- lapply(1:2, function(scheme) {
    row_losses(results, function(result) result[[scheme]]$loss, repeats)
  })
  overall <- mean_over_rows(paired_row_means(losses), task)
  classes <- is.factor(task$y)
  estimate <- if (classes) overall$estimate else sqrt(overall$estimate)
  slope <- if (classes) c(1, 1) else root_se(estimate, 1)
  influence <- overall$influence %*% cbind(diag(slope), slope * c(1, -1))
  rounds <- paste(count_of(repeats, "round"), "of", count_of(folds, "fold"))
  heading <- c(
    comparison_title(rounds, times), describe_task(task, learner),
    describe_unscored(overall$unscored)
  )
  new_comparison(
    estimate, column_norms(influence), nrow(influence) - 1, results$values,
    classes, margin, level, heading
  )
}

# For each scheme, the `seconds` that `fit()` takes, and the `loss` at each row
# of the errors that `score()` gives. Schemes share no work, as a user's two
# calls would not, and go first at random, since the first finds a cold cache.
time_schemes <- function(bag_sets, fit, score) {
  turns <- sample.int(length(bag_sets))
  results <- lapply(bag_sets[turns], function(bags) {
    start <- as.numeric(Sys.time())
    members <- fit(list(bags))[[1]]
    seconds <- as.numeric(Sys.time()) - start
    list(seconds = seconds, loss = rowSums(score(members)^2))
  })
  results[order(turns)]
}

# Each row's mean loss under both schemes, over the repeats that scored both.
paired_row_means <- function(losses) {
  unpaired <- is.na(losses[[1]] + losses[[2]])
  do.call(cbind, lapply(losses, function(loss) {
    row_means(replace(loss, unpaired, NA))
  }))
}

check_margin <- function(margin, level) {
  check_number(margin, min = 0, open = TRUE)
  check_number(level, min = 0, max = 1, open = TRUE)
}

comparison_title <- function(rounds, times) {
  paste0(
    "Halves against the bootstrap over ", rounds, ", with ",
    count_of(times, "member")
  )
}

# `se` is for halves, the bootstrap and their difference, which has `df` degrees
# of freedom.
new_comparison <- function(estimate, se, df, results, classes, margin, level,
                           heading) {
  measure <- if (classes) "brier" else "rmse"
  seconds <- vapply(results, bind_trials, numeric(2), "seconds")
  figures <- with_se(
    stats::setNames(list(estimate, rowMeans(seconds)), c(measure, "seconds")),
    list(se[1:2], apply(seconds, 1, stats::sd) / sqrt(ncol(seconds)))
  )
  gap <- estimate[[1]] - estimate[[2]]
  reach <- stats::qt((1 + level) / 2, df) * se[[3]]
  difference <- data.frame(
    estimate = gap, se = se[[3]], lower = gap - reach, upper = gap + reach
  )
  width <- margin * estimate[[2]]
  new_analysis(
    "comparison", cbind(sampling = c("half", "bootstrap"), figures), heading,
    difference = difference, margin = width, relative_margin = margin,
    level = level, measure = measure,
    verdict = judge_difference(difference$lower, difference$upper, width)
  )
}

judge_difference <- function(lower, upper, margin) {
  if (is.na(lower)) {
    "inconclusive"
  } else if (lower >= -margin && upper <= margin) {
    "equivalent"
  } else if (upper < -margin) {
    "half"
  } else if (lower > margin) {
    "bootstrap"
  } else {
    "inconclusive"
  }
}
