#' Nearest neighbours and kernel smoothing
#'
#' Learners that predict a weighted mean of the training rows near a new row,
#' or the shares of their classes. `learner_knn()` takes the `k` nearest rows.
#' `learner_kernel()` is the Nadaraya-Watson estimate, which weights a row at
#' distance \eqn{d} by \eqn{\exp(-d^2 / 2h^2)} for a bandwidth \eqn{h}.
#'
#' @section Distance:
#' Each member scales the predictors by their standard deviations in its own
#' resample. A column adds to the squared distance:
#'
#' | Column | Adds |
#' | --- | --- |
#' | Numeric, or ordered (by level number) | The squared scaled difference. |
#' | Constant in the resample | 0 |
#' | Factor or logical | 0 for the same level, and otherwise 2. |
#' | Missing in either row | 2 |
#'
#' A scaled column adds 2 on average for two unrelated rows. An infinite value
#' is an error.
#'
#' @section Ties, repeats and weights:
#' A row that was drawn twice counts as two neighbours. Rows that tie for the
#' last of the `k` places, to within rounding, share them equally. A resample of
#' fewer than `k` rows uses them all. Case weights weight the mean, and do not
#' change which rows are near.
#'
#' Both searches are exact and use `threads`. The members share one copy of the
#' data.
#'
#' @param k A whole number: how many neighbours to average.
#' @param bandwidth A positive number: the kernel's standard deviation, in
#'   standard deviations of the predictors.
#' @return A learner: a list of class `bagwise_learner`. For its fits,
#'   [member()] returns a list of the resample's `rows` in the data and the
#'   `scale` of each numeric predictor.
#' @family learners
#' @export
#' @examples
#' set.seed(1)
#' oob_error(bag(Species ~ ., iris, learner = learner_knn(k = 3)))
#'
#' fit <- bag(dist ~ speed, cars, learner = learner_kernel(bandwidth = 0.4))
#' predict(fit, data.frame(speed = c(10, 20)))
learner_knn <- function(k = 5) {
  new_learner("smoother", "nearest neighbours", list(k = check_count(k)))
}

#' @rdname learner_knn
#' @export
learner_kernel <- function(bandwidth) {
  if (missing(bandwidth)) {
    stop_bagwise(
      "argument",
      "`bandwidth` is missing: give it in standard deviations of the ",
      "predictors, as in `learner_kernel(0.5)`."
    )
  }
  bandwidth <- as.double(check_number(bandwidth, min = 0, open = TRUE))
  new_learner("smoother", "kernel smoothing", list(bandwidth = bandwidth))
}

# A member is a place in a store, which as an environment is saved only once.
#' @rawNamespace S3method(fit_members, bagwise_smoother, fit_smoothers)
fit_smoothers <- function(learner, task, bag_sets, run) {
  check_finite_columns(task$x, task$blueprint, learner)
  table <- smoother_table(task)
  lapply(bag_sets, function(bags) {
    variance <- resample_moments(table$x, bags, run$threads)$variance
    metric <- ifelse(variance > 1e-150, 1 / variance, 0)
    metric[table$factor == 1, ] <- 2
    store <- list(table = table, bags = bags, metric = metric)
    store <- list2env(store, parent = emptyenv())
    lapply(seq_along(bags$seeds), function(i) list(store = store, index = i))
  })
}

smoother_table <- function(task) {
  units <- column_units(task$x)
  x <- scale_columns(task$x, units)
  classes <- is.factor(task$y)
  output <- if (classes) as.integer(task$y) else rep(1L, nrow(x))
  weights <- row_weights(task)
  list(
    x = x, units = units, factor = as.integer(task$blueprint$kinds == "factor"),
    value = if (classes) rep(1, nrow(x)) else as.double(task$y),
    output = output, outputs = count_outputs(task$blueprint),
    weight = weights / max(weights), order = order(output, row_keys(x))
  )
}

# Sorting by this puts equal rows together, and rows that are near in the first
# column close by.
row_keys <- function(x) {
  if (anyNA(x)) x[is.na(x)] <- pi
  drop(x %*% (1e-6^(seq_len(ncol(x)) > 1) * sqrt(seq_len(ncol(x)))))
}

#' @rawNamespace S3method(predict_members, bagwise_smoother, predict_smoothers)
predict_smoothers <- function(learner, members, x, blueprint, run) {
  check_finite_columns(x, blueprint, learner)
  groups <- member_groups(members)
  smooth <- smoother_for(learner, members, x, local_run(run))
  if (length(groups) == 1) {
    return(smooth(groups[[1]]))
  }
  values <- array(0, c(nrow(x), length(members), count_outputs(blueprint)))
  for (group in groups) {
    values[, group, ] <- smooth(group)
  }
  values
}

#' @rawNamespace S3method(average_members, bagwise_smoother, average_smoothers)
average_smoothers <- function(learner, members, x, blueprint, run,
                              bags = NULL) {
  check_finite_columns(x, blueprint, learner)
  smooth <- smoother_for(learner, members, x, run, !is.null(bags))
  sums <- list(
    count = integer(nrow(x)),
    mean = matrix(0, nrow(x), count_outputs(blueprint)),
    spread = numeric(nrow(x))
  )
  with_progress(run, length(members), function(tick) {
    for (group in member_groups(members)) {
      sums <<- smooth(group, sums, if (!is.null(tick)) {
        function(share) tick(group[1] - 1 + share * length(group))
      })
    }
  })
  sums$mean[sums$count == 0, ] <- NA
  sums
}

#' @rawNamespace S3method(member_predictor, bagwise_smoother, local_predictor)
local_predictor <- function(learner, x, blueprint, run) {
  function(member, rows) {
    smooth <- smoother_for(learner, list(member), block_of(x, rows), run)
    matrix(smooth(1), nrow = length(rows))
  }
}

# Runs of members with the same store, short enough for their counts to fit in
# `cells`.
member_groups <- function(members, cells = 2^25) {
  stores <- lapply(members, `[[`, "store")
  same <- unlist(Map(identical, stores[-1], stores[-length(stores)]))
  size <- max(1, cells %/% max(1, length(stores[[1]]$table$value)))
  starts <- c(TRUE, !as.logical(same)) | (seq_along(stores) - 1) %% size == 0
  unname(split(seq_along(stores), cumsum(starts)))
}

# Returns a function that adds a group of members to running `sums` or, without
# those, gives its array of answers.
smoother_for <- function(learner, members, x, run, out_of_bag = FALSE) {
  x <- scale_columns(x, members[[1]]$store$table$units)
  # The square of a wild value must stay finite.
  if (sum(abs(x), na.rm = TRUE) > 1e60) x <- pmax(pmin(x, 1e60), -1e60)
  asked <- list(x = x, order = order(row_keys(x)), out_of_bag = out_of_bag)
  method <- c(learner$settings, portable = portable_kernel())
  function(group, sums = NULL, tick = NULL) {
    store <- members[[group[1]]]$store
    places <- vapply(members[group], `[[`, 0L, "index")
    .Call(
      ffi_smooth, method, store$table,
      t(bag_counts(select_bags(store$bags, places))),
      store$metric[, places, drop = FALSE], asked, sums, run$threads, tick
    )
  }
}

#' @rawNamespace S3method(present_member, bagwise_smoother, present_smoother)
present_smoother <- function(learner, member, task, counts) {
  table <- member$store$table
  metric <- member$store$metric[, member$index]
  scale <- ifelse(metric > 0, 1 / sqrt(metric), 0) / table$units
  names(scale) <- task$blueprint$names
  list(rows = rep(task$rows, counts), scale = scale[table$factor == 0])
}
