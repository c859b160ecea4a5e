#' Split an estimator's error into bias and variance
#'
#' Measures the squared bias and the variance of a learner or a statistic,
#' unbagged and under each sampling scheme, on the same data sets.
#'
#' @section On a simulation:
#' Each trial draws `n` rows and estimates the target at the same random test
#' points. With \eqn{e_r(x)} the error of trial \eqn{r} of \eqn{R}, `variance`
#' is the mean over \eqn{x} of the sample variance of \eqn{e_r(x)}, and `bias2`
#' is the mean of \eqn{\bar e(x)^2} less `variance` / \eqn{R}. These estimate
#' equations (3.3) and (3.2) of Friedman and Hall without bias, so a `bias2`
#' near 0 can be negative. Their sum is `mse`, and a new response's expected
#' squared error is `mse + noise`. Squares are summed over the values of a
#' statistic that has several.
#'
#' One member's variance v is `member_variance`, and the covariance c of two
#' members is `member_covariance`. With B members `variance` is
#' v / B + (B - 1) c / B, so c is the variance of an infinite ensemble. Both are
#' `NA` unless `aggregate` is `"mean"`.
#'
#' Standard errors join the delete-one-trial jackknife and the variance from
#' drawing the test points. For `bias2` they err on the high side where the true
#' bias is near 0.
#'
#' @section Classification:
#' With true class probabilities \eqn{\pi}, the same columns split the Brier
#' score, summed over the classes, and `noise` is \eqn{1 - \|\pi\|^2}.
#'
#' `loss = "zero_one"` splits the misclassification rate, `risk`, into `noise`
#' (that of the best class), `bias` (the cost of the class predicted most often,
#' where that is not the best) and `variance` (the cost of straying from it,
#' which is negative where straying helps). `risk` is unbiased. The class
#' predicted most often is judged from the trials, so with few of them some
#' variance is counted as bias.
#'
#' @section On one data set:
#' `relative`, `loss`, `aggregate` and `test_points` are for simulations only.
#'
#' Each trial fits on two disjoint random sets of `training_size` rows, and
#' predicts the other rows as \eqn{f} and \eqn{f'}. `variance` is the mean of
#' \eqn{(f - f')^2 / 2}, and `bias2_plus_noise` that of \eqn{(y - f)(y - f')}.
#' Without the truth, bias cannot be told from noise; but the noise is the same
#' in every row of the result, so differences between rows are differences in
#' squared bias. Here `mse` includes the noise. The figures hold for
#' `training_size` rows, not for all of `data`. Standard errors describe the
#' spread over new data sets, so more trials do not take them to 0. They cover
#' the random splits and the rows that are scored, and approximately the rows
#' that train, by taking variance to be in proportion to squared residuals.
#' They err on the high side, by a factor of about two where there is no noise.
#'
#' @param sim A simulation: see [sim_model()].
#' @param n A whole number: the rows in each simulated data set.
#' @param learner A learner such as [learner_tree()], or a function that fits a
#'   model. With a [sim_population()], the statistic: a function of one sample.
#' @param trials A whole number of at least 3: the data sets to draw, or the
#'   random splits of `data`.
#' @param times A whole number: the members of each ensemble.
#' @param replace A logical vector: whether resamples are drawn with
#'   replacement.
#' @param fraction A numeric vector of resample sizes as shares of the rows,
#'   crossed with `replace`. `NULL` is 1 with replacement and 0.5 without.
#' @param relative `TRUE` or `FALSE`: whether to divide by the variance of the
#'   target, as the paper does, where that is not 0.
#' @param loss A string: `"squared"`, which for classes is the Brier score, or
#'   `"zero_one"`.
#' @param aggregate How members are combined: `"mean"`, `"median"`, `"vote"` for
#'   classes, or a function, as in [bag()].
#' @param test_points A whole number: the random points at which a model's
#'   estimates are scored.
#' @param formula,data A formula and a data frame, as in [bag()].
#' @param training_size A whole number: the rows in each training set, or the
#'   groups where there are `groups`. It must be under half of them; `NULL` is
#'   40%.
#' @param weights,groups `NULL`, a column of `data` or a vector, as in [bag()].
#'   A group is never split between training and scoring.
#' @param threads A whole number of threads, or `NULL` for the default of
#'   [bag()]. Under a `future::plan()`, trials run on its workers instead.
#' @param progress `TRUE` or `FALSE`: whether to show a progress bar. `NULL`
#'   shows one for long interactive work.
#' @param ... The arguments of a method; no others are allowed. For `plot()`,
#'   settings of the frame such as `main`, `ylim` or `log`.
#' @param x A result of this function.
#' @return A list of class `bagwise_bias_variance`. `as.data.frame()` gives an
#'   `"unbagged"` row and a `"bagged"` row for each scheme, with `estimator`,
#'   `replace`, `fraction`, the figures above, `rmse`, and a `*_se` column for
#'   each figure. `plot()` draws bars, or curves where there are several
#'   fractions, with two standard errors on each side.
#' @inherit sim_model references
#' @seealso [decompose_linearity()], [compare_sampling()], [reproduce_paper()]
#' @examples
#' set.seed(1)
#' curves <- decompose_bias_variance(
#'   sim_friedman_hall("linear"), 300, learner_tree(max_leaves = 20),
#'   trials = 20, times = 25, replace = FALSE, fraction = c(0.2, 0.5, 0.8)
#' )
#' curves
#' plot(curves)
#'
#' # A statistic that jumps: is the mean below 0?
#' normal <- sim_population(rnorm, truth = 0.5)
#' decompose_bias_variance(normal, 30, function(x) mean(x) <= 0)
#'
#' # One real data set
#' decompose_bias_variance(mag ~ ., quakes, trials = 10, times = 25)
#' @export
decompose_bias_variance <- function(...) {
  UseMethod("decompose_bias_variance", analysis_subject(...))
}

#' @export
decompose_bias_variance.default <- function(...) {
  stop_analysis_input(...)
}

#' @rdname decompose_bias_variance
#' @export
decompose_bias_variance.bagwise_sim <- function(
    sim, n, learner = learner_tree(), trials = 100, times = 50, replace = TRUE,
    fraction = NULL, relative = FALSE, loss = c("squared", "zero_one"),
    aggregate = "mean", test_points = 1000, threads = NULL, progress = NULL,
    ...) {
  check_dots_empty(...)
  schemes <- cross_schemes(replace, fraction)
  study <- new_study(sim, learner, test_points, aggregate)
  loss <- check_loss(loss, study, check_flag(relative))
  run <- new_run(threads, progress)
  decompose_study(study, n, schemes, trials, times, relative, loss, run)
}

decompose_study <- function(study, n, schemes, trials, times, relative, loss,
                            run) {
  check_trials(trials)
  check_bagging(n, schemes, times)
  estimators <- 1 + nrow(schemes)
  rescale <- if (relative) relative_scale(study)

  # Each trial draws one data set and gives every estimator's predictions.
  cells <- estimators * (length(study$truth) + 2 * nrow(study$truth))
  results <- run_trials(trials, cells, function(run) {
    estimate_all(study, study$draw(n), n, schemes, times, run)
  }, run)

  rows <- lapply(seq_len(estimators), function(estimator) {
    predictions <- lapply(results, `[[`, estimator)
    summarise_figures(switch(loss,
      squared = split_squared_error(predictions, study, rescale),
      zero_one = split_zero_one(predictions, study)
    ))
  })

  heading <- c(
    paste0(
      "Bias and variance over ", count_of(trials, "trial"), ", with ",
      count_of(times, "member")
    ),
    describe_study(study, n),
    if (!is.null(rescale)) "Unit: the variance of the target"
  )
  parts <- c(if (loss == "squared") "bias2" else "bias", "variance")
  new_analysis(
    "bias_variance", estimator_table(schemes, rows), heading,
    parts = parts, total = if (loss == "squared") "mse" else "risk",
    classes = study$classes, relative = !is.null(rescale)
  )
}

# Each figure has a row for each test point x, and its mean over those rows is
# the paper's expectation over x. See trial-averages.R.
split_squared_error <- function(predictions, study, rescale) {
  error <- bind_trials(predictions, "mean") - as.vector(study$truth)

  # Equation (3.3): V = E{fhat(x) - E fhat(x)}^2.
  variance <- variance_over_trials(error)

  # Equation (3.2): B^2 = {f(x) - E fhat(x)}^2. The mean error of R trials has
  # variance V / R, which would pass for bias if it were left in.
  bias2 <- mean_over_trials(error)^2 - variance / trials_used(error)

  variance <- sum_outputs(variance, nrow(study$truth))
  bias2 <- sum_outputs(bias2, nrow(study$truth))
  figures <- c(
    list(
      bias2 = bias2, variance = variance,
      noise = fixed_figure(study$noise, length(predictions)),
      mse = bias2 + variance
    ),
    split_variance(predictions, variance, study)
  )
  if (!is.null(rescale)) {
    figures <- lapply(figures, rescale)
  }
  append(figures, list(rmse = root_figure(figures$mse)), after = 4)
}

# With W the variance between the B members of one ensemble, two members have
# covariance c = V - W / B, and one has variance v = c + W.
split_variance <- function(predictions, variance, study) {
  if (!study$averages) {
    unknown <- variance * NA
    return(list(member_variance = unknown, member_covariance = unknown))
  }
  count <- bind_trials(predictions, "count")
  share <- bind_trials(predictions, "spread") / count
  list(
    member_variance = variance + mean_over_trials(share),
    member_covariance = variance - mean_over_trials(share / (count - 1))
  )
}

# With q the distribution of the predicted class, the risk 1 - pi.q is
# (1 - pi[best]) + (pi[best] - pi[mode]) + (pi[mode] - pi.q).
split_zero_one <- function(predictions, study) {
  truth <- study$truth
  predicted <- do.call(cbind, lapply(predictions, function(one) {
    top_class(one$mean)
  }))
  q <- lapply(seq_len(ncol(truth)), function(class) {
    mean_over_trials(predicted == class)
  })
  weigh_truth <- function(weights) {
    Reduce(`+`, Map(`*`, weights, as.data.frame(truth))) / Reduce(`+`, weights)
  }
  right <- weigh_truth(q)
  mode <- weigh_truth(lapply(q, `==`, do.call(pmax, q)))
  best <- fixed_figure(apply(truth, 1, max), length(predictions))
  list(
    bias = best - mode, variance = mode - right, noise = 1 - best,
    risk = 1 - right
  )
}

check_loss <- function(loss, study, relative) {
  loss <- check_choice(loss, c("squared", "zero_one"))
  if (loss == "zero_one" && !study$classes) {
    stop_argument("loss", "\"squared\" unless there are classes", loss)
  }
  if (loss == "zero_one" && relative) {
    stop_argument("relative", "FALSE when `loss = \"zero_one\"`", relative)
  }
  loss
}
