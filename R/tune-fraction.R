#' Choose the sampling fraction
#'
#' Bags a learner at each fraction and estimates, from the out-of-bag members,
#' the error of an ensemble of infinitely many members.
#'
#' The plain out-of-bag error is unfair to large fractions: it averages only the
#' members that left a row out, and those are few. So the error here is the
#' limit c of [ensemble_error()], which does not depend on the number of
#' members. It is the mean squared error or, for classes, the Brier score. The
#' unbagged learner's error, for reference, is from 10-fold cross-validation.
#'
#' Most of `error_se` comes from which rows are in the data, and moves the whole
#' curve up or down. To compare fractions use `excess`, the paired difference
#' from the best one, and `excess_se`.
#'
#' @inheritParams decompose_bias_variance
#' @param fractions A numeric vector of resample sizes, as shares of the rows.
#'   `NULL` is 0.1 to 0.9 in steps of 0.1, and 1 too with replacement.
#' @param replace `TRUE` or `FALSE`: whether resamples are drawn with
#'   replacement.
#' @param learner A learner such as [learner_tree()], or a function that fits a
#'   model.
#' @param times A whole number of at least 2: the members at each fraction.
#' @param weights,strata,groups `NULL`, a column of `data` or a vector, as in
#'   [bag()].
#' @param ... Settings of the plot's frame, such as `main` or `ylim`.
#' @return A list of class `bagwise_tuning`. `$best` is the fraction with the
#'   least error, and `$unbagged` holds the unbagged learner's `error` and
#'   `error_se`. `as.data.frame()` gives a row for each `fraction`, with
#'   `replace`, `error`, `excess` and their `*_se`.
#' @examples
#' set.seed(1)
#' tuned <- tune_fraction(mag ~ ., quakes, c(0.1, 0.3, 0.6), replace = FALSE)
#' tuned
#' plot(tuned)
#' bag(mag ~ ., quakes, replace = FALSE, fraction = tuned$best)
#' @export
tune_fraction <- function(formula, data, fractions = NULL, replace = TRUE,
                          learner = learner_tree(), times = 200, weights = NULL,
                          strata = NULL, groups = NULL, threads = NULL,
                          progress = NULL) {
  schemes <- cross_schemes(replace, check_fractions(fractions, replace))
  check_count(times, min = 2, max = limits$members)
  run <- new_run(threads, progress)
  learner <- as_learner(learner)
  columns <- list(
    weights = substitute(weights), strata = substitute(strata),
    groups = substitute(groups)
  )
  task <- encode_analysis_data(formula, data, learner, columns, parent.frame())
  folds <- min(10, check_units(task, 3))
  bag_sets <- task_bag_sets(task, times, schemes)
  Map(check_out_of_bag, bag_sets, schemes$fraction)

  # One ensemble at a time, since all of them together may be large.
  limits <- run_tasks(draw_seeds(length(bag_sets)), function(i, run) {
    limit_losses(learner, task, bag_sets[[i]], local_run(run))
  }, run, "Fraction")
  bagged <- mean_over_rows(do.call(cbind, limits), task)
  unbagged <- mean_over_rows(unbagged_losses(learner, task, folds, run), task)

  best <- which.min(bagged$estimate)
  paired <- bagged$influence - bagged$influence[, best]
  error <- bagged$estimate
  figures <- with_se(
    list(error = error, excess = error - error[best]),
    list(bagged$se, column_norms(paired))
  )
  heading <- c(
    paste0(
      loss_label(is.factor(task$y)), " of an infinite ensemble, from ",
      count_of(times, "member"), " drawn ", tolower(replacement_label(replace))
    ),
    describe_task(task, learner), describe_unscored(bagged$unscored)
  )
  new_analysis(
    "tuning", cbind(schemes[c("fraction", "replace")], figures), heading,
    best = schemes$fraction[best], classes = is.factor(task$y),
    unbagged = with_se(list(error = unbagged$estimate), list(unbagged$se))
  )
}

# Each row's loss under an infinite ensemble: that of its out-of-bag members'
# mean, less the variance of that mean. NA where fewer than two left it out.
limit_losses <- function(learner, task, bags, run) {
  members <- fit_members(learner, task, list(bags), run)[[1]]
  oob <- average_members(learner, members, task$x, task$blueprint, run, bags)
  losses <- rowSums((oob$mean - response_matrix(task$y))^2) - mean_variance(oob)
  replace(losses, oob$count < 2, NA)
}

unbagged_losses <- function(learner, task, folds, run) {
  results <- cross_validate(task, folds, 1, function(training, rows, run) {
    bags <- whole_sample(length(training$y))
    members <- fit_members(learner, training, list(bags), run)[[1]]
    rowSums(predict_held_out(learner, members, task, rows, run)$error^2)
  }, run)
  row_losses(results, identity, 1)
}

check_fractions <- function(fractions, replace) {
  check_flag(replace)
  if (is.null(fractions)) {
    return(seq_len(9 + replace) / 10)
  }
  must <- paste0(
    "numbers above 0", if (!replace) " and below 1 when `replace = FALSE`"
  )
  if (!is.numeric(fractions) || length(fractions) == 0) {
    stop_argument("fractions", must, fractions)
  }
  wrong <- !is.finite(fractions) | fractions <= 0 | (!replace & fractions >= 1)
  if (any(wrong)) {
    stop_argument("fractions", must, fractions[wrong][[1]])
  }
  sort(fractions)
}

# Fractions are compared on the rows that two members left out at all of them,
# so that must be nearly every row: 6.6 such members on average leave 1% short.
check_out_of_bag <- function(bags, fraction) {
  chance <- stats::median(oob_probability(bags))
  needed <- ceiling(6.6 / chance)
  if (length(bags$seeds) < needed) {
    stop_bagwise(
      "analysis",
      "At fraction ", fraction, " too few members leave each row out of bag. ",
      "Drop it from `fractions`",
      if (needed < 1e6) paste(", or raise `times` to", format_count(needed)),
      "."
    )
  }
}

#' @export
print.bagwise_tuning <- function(x, ...) {
  check_dots_empty(...)
  notes <- c(
    paste0("Best fraction: ", x$best, ", from which `excess` is measured."),
    paste0(
      "Unbagged, by cross-validation: ",
      format_estimates(x$unbagged$error, x$unbagged$error_se), "."
    )
  )
  print_analysis(x, x$table["fraction"], c("error", "excess"), notes)
}

#' @rdname tune_fraction
#' @export
plot.bagwise_tuning <- function(x, ...) {
  table <- x$table
  replace <- table$replace[1]
  labels <- list(
    xlab = "Sampling fraction m / n", ylab = loss_label(x$classes),
    main = paste("Error of an infinite ensemble: least at", signif(x$best, 3))
  )
  heights <- c(band_ends(table, "error"), band_ends(x$unbagged, "error"))
  with_plot_style({
    plot_frame(table$fraction, heights, labels, ...)
    plot_reference(x$unbagged$error, x$unbagged$error_se)
    plot_series(table$fraction, table$error, table$error_se, 1 + replace)
    graphics::points(x$best, min(table$error), cex = 2.6, lwd = 2)
    plot_replacement_legend(replace, "Unbagged")
  })
  invisible(x)
}
