# Scoring on held-out rows of one data set.

# `columns` holds the unevaluated `weights`, `strata` or `groups` of a call.
encode_analysis_data <- function(formula, data, learner, columns, env) {
  # A pipe puts the data first.
  if (is.data.frame(formula) && !missing(data) && inherits(data, "formula")) {
    return(encode_analysis_data(data, formula, learner, columns, env))
  }
  columns <- Map(
    function(expr, name) resolve_column(expr, data, env, name),
    columns, names(columns)
  )
  encode_formula(formula, data, columns, features = learner$features)
}

# Each row's unit of sampling, from 1: its group, or else itself.
task_units <- function(task) {
  if (is.null(task$groups)) seq_along(task$y) else first_appearance(task$groups)
}

unit_noun <- function(task) {
  if (is.null(task$groups)) "row" else "group"
}

# The number of units, of which there must be `least` to hold some out.
check_units <- function(task, least) {
  units <- max(task_units(task))
  if (units < least) {
    stop_bagwise(
      "analysis",
      "`data` must have at least ", count_of(least, unit_noun(task)),
      ", so that some can be held out, not ", units, "."
    )
  }
  units
}

# For each fold of each repeat, its held-out `rows` and the `values` of
# `score(training, rows, run)`. Folds hold whole units.
cross_validate <- function(task, folds, repeats, score, run) {
  unit <- task_units(task)
  rows <- unlist(recursive = FALSE, lapply(seq_len(repeats), function(i) {
    fold <- sample(rep_len(seq_len(folds), max(unit)))[unit]
    unname(split(seq_along(unit), fold))
  }))
  values <- run_tasks(draw_seeds(length(rows)), function(i, run) {
    training <- task_rows(task, seq_along(unit)[-rows[[i]]])
    score(training, rows[[i]], local_run(run))
  }, run, "Fold")
  list(rows = rows, values = values)
}

# Rows x repeats, from the `loss()` of each value of cross_validate().
row_losses <- function(results, loss, repeats) {
  by_row <- order(unlist(results$rows))
  losses <- unlist(lapply(results$values, loss))[by_row]
  matrix(losses, ncol = repeats, byrow = TRUE)
}

task_bag_sets <- function(task, times, schemes) {
  draw_bag_sets(length(task$y), times, schemes, task$strata, task$groups)
}

# average_members() at the `rows` of a task, with `error`: rows x outputs.
predict_held_out <- function(learner, members, task, rows, run) {
  x <- task$x[rows, , drop = FALSE]
  prediction <- average_members(learner, members, x, task$blueprint, run)
  prediction$error <- prediction$mean - response_matrix(task$y[rows])
  prediction
}

# The weighted means of the columns of `values`, which has a row for each row of
# the task, and their `influence`: a row for each unit, whose cross product is
# the covariance of the means. Rows with an NA take no part.
mean_over_rows <- function(values, task, weights = row_weights(task)) {
  values <- as.matrix(values)
  scored <- stats::complete.cases(values)
  unit <- task$groups[scored]
  units <- if (is.null(unit)) sum(scored) else length(unique(unit))
  if (units == 0) {
    stop_bagwise(
      "analysis",
      "No row has a response and enough held-out predictions. Use more rows, ",
      "more members or smaller resamples."
    )
  }
  values <- values[scored, , drop = FALSE]
  shares <- weights[scored] / sum(weights[scored])
  estimate <- colSums(shares * values)
  influence <- shares * sweep(values, 2, estimate) * sqrt(units / (units - 1))
  if (!is.null(unit)) {
    influence <- rowsum(influence, as.integer(unit))
  }
  list(
    estimate = estimate, se = column_norms(influence),
    influence = influence, unscored = sum(!scored)
  )
}

describe_task <- function(task, learner) {
  groups <- if (!is.null(task$groups)) {
    paste(" in", count_of(max(task_units(task)), "group"))
  }
  c(
    paste0("Estimator: ", format(learner)),
    paste0("Data: ", count_of(length(task$y), "row"), groups)
  )
}

describe_unscored <- function(count) {
  if (count > 0) {
    paste(
      "Not scored:", count_of(count, "row"),
      "with no response or too few predictions"
    )
  }
}

# The standard error of `root`, from that of its square.
root_se <- function(root, se) {
  ifelse(root == 0, 0, se / (2 * root))
}
