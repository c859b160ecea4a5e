#' How an ensemble's error falls with its members
#'
#' If each member's mean squared error is v, and the errors of two members have
#' mean product c, then the mean of k members has mean squared error
#' v / k + (k - 1) c / k. `ensemble_mse()` is that formula, and
#' `ensemble_error()` measures v and c. `plot()` of a fit draws its out-of-bag
#' `ensemble_error()`.
#'
#' A row with r errors e gives \eqn{v = \sum e^2 / r} and
#' \eqn{c = ((\sum e)^2 - \sum e^2) / (r (r - 1))}, and these are averaged over
#' the rows with r of at least 2. Errors are measured against the response, so v
#' and c both include squared bias and noise, and c is the error of an infinite
#' ensemble. (v - c) / (`tolerance` c) members come within `tolerance` of it.
#' For classes the errors are those of the probabilities, and give the Brier
#' score. All of this describes averaging, whatever the fit's `aggregate`.
#'
#' The formula equals the mean error over all sets of k members. `observed` is
#' the error of one such set: the first k members that have an error for each
#' row. It stops where a row runs out of them, which out of bag is early.
#'
#' @param x A fit from [bag()], or a numeric matrix of errors with a row for
#'   each case and a column for each member, and `NA` where there is none. For
#'   `plot()`, a fit or a result of `ensemble_error()`.
#' @param newdata A data frame of held-out rows, with the response, which after
#'   `bag(x, y)` is a column `y`. They count equally. `NULL` uses the
#'   out-of-bag errors, with the fit's weights.
#' @param tolerance A number above 0: how near the limit is near enough, as a
#'   share of it.
#' @param variance,covariance Numeric vectors: v and c. With k members, c lies
#'   from -v / (k - 1) to v.
#' @param members A numeric vector of ensemble sizes k, which may hold `Inf`.
#' @param ... Settings of the plot's frame, such as `main`, `ylim` or `log`.
#' @inheritParams decompose_bias_variance
#' @return `ensemble_mse()` returns a numeric vector. `ensemble_error()` returns
#'   a list of class `bagwise_ensemble_error`, with the numbers `$v`, `$c`,
#'   `$v_se`, `$c_se` and `$members_needed`, which is `Inf` where c is not above
#'   0. `as.data.frame()` gives a row for each number of `members`, with the
#'   formula's `error`, its `error_se` from the sampling of rows, and
#'   `observed`.
#' @references Goodfellow, I., Bengio, Y. and Courville, A. (2016). *Deep
#'   Learning*, section 7.11. MIT Press.
#' @examples
#' # Uncorrelated, partly correlated and identical errors
#' ensemble_mse(variance = 1, covariance = c(0, 0.5, 1), members = 10)
#'
#' set.seed(1)
#' fit <- bag(mag ~ ., quakes[1:700, ])
#' ensemble_error(fit, quakes[701:1000, ])
#' plot(fit)
#' @export
ensemble_error <- function(x, newdata = NULL, tolerance = 0.01,
                           threads = NULL) {
  check_number(tolerance, min = 0, open = TRUE)
  run <- local_run(new_run(threads))
  source <- if (!inherits(x, "bagwise_fit")) {
    matrix_errors(x, newdata)
  } else if (is.null(newdata)) {
    fit_errors(check_fit(x), x$task, x$bags, run)
  } else {
    fit_errors(check_fit(x), encode_test_rows(x, newdata), NULL, run)
  }
  sums <- sum_errors(source)
  if (inherits(x, "bagwise_fit") && is.null(newdata)) {
    check_left_out(sums$count)
  }

  r <- replace(sums$count, sums$count < 2, NA)
  moments <- mean_over_rows(
    cbind(sums$squares / r, (rowSums(sums$total^2) - sums$squares) / (r^2 - r)),
    source$task
  )
  v <- moments$estimate[[1]]
  limit <- min(moments$estimate[[2]], v)
  k <- seq_len(source$members)
  mix <- cbind(1 / k, 1 - 1 / k)
  unit <- max(v, .Machine$double.xmin)
  variance <- rowSums(mix %*% crossprod(moments$influence / unit) * mix)
  table <- data.frame(
    members = k, error = limit + (v - limit) / k,
    error_se = unit * sqrt(pmax(variance, 0)),
    observed = ifelse(k <= min(r, na.rm = TRUE), sums$observed, NA)
  )
  new_analysis(
    "ensemble_error", table,
    c(source$heading, describe_unscored(moments$unscored)),
    v = v, c = limit, v_se = moments$se[[1]], c_se = moments$se[[2]],
    members_needed = members_needed(v, limit, tolerance), tolerance = tolerance,
    classes = is.factor(source$task$y)
  )
}

#' @rdname ensemble_error
#' @export
ensemble_mse <- function(variance, covariance, members) {
  check_numbers(variance, variance >= 0 & variance < Inf, "at least 0")
  check_numbers(covariance, abs(covariance) < Inf, "finite")
  check_numbers(members, members >= 1, "at least 1")
  sizes <- lengths(list(variance, covariance, members))
  if (!all(sizes %in% c(1, max(sizes)))) {
    stop_bagwise(
      "argument",
      "`variance`, `covariance` and `members` must have one length or length ",
      "1, not lengths ", enumerate(sizes), "."
    )
  }
  error <- covariance + (variance - covariance) / members
  rounding <- 1e-12 * variance
  check_numbers(
    rep_len(covariance, max(sizes)),
    abs(covariance) <= variance + rounding & error >= -rounding,
    "from -variance / (members - 1) to variance", "covariance"
  )
  pmax(error, 0)
}

# `valid` says which of the numbers in `value` are as they `must` be.
check_numbers <- function(value, valid, must,
                          name = deparse(substitute(value))) {
  if (!is.numeric(value) || length(value) == 0) {
    stop_argument(name, "one or more numbers", value)
  }
  wrong <- is.na(value) | !valid
  if (any(wrong)) {
    stop_argument(name, must, value[wrong][[1]])
  }
  value
}

check_left_out <- function(count) {
  if (all(count < 2)) {
    stop_bagwise(
      "analysis",
      "No row is out of bag for two members. Give held-out rows to ",
      "ensemble_error() as `newdata`."
    )
  }
}

members_needed <- function(v, limit, tolerance) {
  if (v <= limit * (1 + tolerance)) {
    return(1)
  }
  ceiling((v - limit) / (tolerance * max(limit, 0)))
}

# A source of errors has the `task` that its rows belong to, its numbers of
# `members` and `outputs`, and `errors(which)`: rows x members x outputs.
fit_errors <- function(fit, task, bags, run) {
  targets <- response_matrix(task$y)
  errors <- function(which) {
    values <- predict_members(
      fit$learner, fit$members[which], task$x, fit$task$blueprint, run
    )
    if (!is.null(bags)) {
      values[bag_counts(select_bags(bags, which)) > 0] <- NA
    }
    outputs <- rep(seq_len(ncol(targets)), each = length(which))
    values - as.vector(targets[, outputs])
  }
  heading <- c(
    paste(
      loss_label(is.factor(task$y)), "of the members' mean,",
      if (is.null(bags)) "on new data" else "out of bag"
    ),
    describe_task(task, fit$learner)
  )
  list(
    task = task, members = length(fit$members), outputs = ncol(targets),
    errors = errors, heading = heading
  )
}

encode_test_rows <- function(fit, newdata) {
  blueprint <- fit$task$blueprint
  # Leaving such rows out would hide errors that the fit is sure to make.
  refuse <- function(warning) {
    stop_bagwise(
      "level",
      sub(", treated as missing", "", conditionMessage(warning), fixed = TRUE),
      " To score such rows, fit to a factor that has all the levels."
    )
  }
  y <- tryCatch(
    encode_response(blueprint, newdata),
    bagwise_warning_level = refuse
  )
  list(x = encode_new(blueprint, newdata), y = y)
}

matrix_errors <- function(x, newdata) {
  errors <- if (is.data.frame(x)) as.matrix(x) else x
  if (!is.matrix(errors) || !is.numeric(errors)) {
    stop_argument("x", "a fit from bag() or a numeric matrix of errors", x)
  }
  if (any(is.infinite(errors))) {
    stop_argument("x", "finite errors or NA", errors[is.infinite(errors)][1])
  }
  if (!is.null(newdata)) {
    stop_argument("newdata", "NULL when `x` is a matrix of errors", newdata)
  }
  list(
    task = list(y = numeric(nrow(errors))), members = ncol(errors), outputs = 1,
    errors = function(which) {
      array(errors[, which], c(nrow(errors), length(which), 1))
    },
    heading = paste0(
      "Mean squared error of the members' mean, from ",
      count_of(nrow(errors), "row"), " of errors"
    )
  )
}

# One pass over the members, a block at a time. For each row: the `count` of its
# errors, their `total` and the sum of their `squares`. For each k: the
# `observed` mean loss of the first k errors of the rows that have two or more.
sum_errors <- function(source, cells = 2^22) {
  if (source$members < 2) {
    stop_bagwise(
      "analysis",
      "The covariance of members needs at least 2 of them, not ",
      source$members, "."
    )
  }
  weights <- row_weights(source$task)
  n <- length(weights)
  count <- integer(n)
  total <- matrix(0, n, source$outputs)
  squares <- numeric(n)
  observed <- numeric(source$members)
  members <- seq_len(source$members)
  width <- max(1, cells %/% max(length(total), 1))
  for (block in split(members, (members - 1) %/% width)) {
    errors <- source$errors(block)
    for (j in seq_along(block)) {
      rows <- which(!is.na(errors[, j, 1]))
      error <- matrix(errors[rows, j, ], length(rows), source$outputs)
      k <- count[rows] + 1L
      sum <- total[rows, , drop = FALSE] + error
      count[rows] <- k
      total[rows, ] <- sum
      squares[rows] <- squares[rows] + rowSums(error^2)
      losses <- rowsum(weights[rows] * rowSums(sum^2) / k^2, k, reorder = FALSE)
      observed[unique(k)] <- observed[unique(k)] + losses
    }
  }
  observed[1] <- observed[1] - sum((weights * squares)[count == 1])
  list(
    count = count, total = total, squares = squares,
    observed = observed / sum(weights[count >= 2])
  )
}
