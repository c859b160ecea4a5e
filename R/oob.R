#' Out-of-bag error
#'
#' Estimates the error on new data from the training rows, each predicted by
#' the members that did not see it. Rows that are in every resample do not
#' count, and the others count by their `weights`.
#'
#' @param fit A fit from [bag()].
#' @return A named numeric vector. For regression it holds `mse`, the mean
#'   squared error. For classification it holds `error`, the share of rows that
#'   are misclassified, and `brier`, the squared error of the probabilities
#'   summed over the classes, which runs from 0 to 2. The values are `NA` if no
#'   row is ever out of bag. [summary()][summary.bagwise_fit] adds standard
#'   errors.
#' @examples
#' set.seed(1)
#' oob_error(bag(mpg ~ ., mtcars))
#' oob_error(bag(Species ~ ., iris))
#' @export
oob_error <- function(fit) {
  check_fit(fit)
  oob_scores(fit)$estimate
}

# Each training row's losses: rows x measures, NA where it is never out of bag.
oob_losses <- function(fit) {
  centre <- oob_centre(fit)
  squared <- rowSums((response_matrix(fit$task$y) - centre)^2)
  if (!is_classifier(fit)) {
    return(cbind(mse = squared))
  }
  cbind(error = top_class(centre) != as.integer(fit$task$y), brier = squared)
}

# The weights of the rows that have an out-of-bag prediction, summing to 1.
oob_weights <- function(fit) {
  weights <- row_weights(fit$task)
  weights <- (fit$oob$count > 0) * weights / max(weights)
  if (any(weights > 0)) weights / sum(weights) else weights
}

# The mean of each loss, and its standard error over rows, or over groups where
# there are groups.
oob_scores <- function(fit) {
  weights <- oob_weights(fit)
  scored <- weights > 0
  weights <- weights[scored]
  losses <- oob_losses(fit)[scored, , drop = FALSE]
  estimate <- colSums(losses * weights)
  shares <- sweep(losses, 2, estimate) * weights
  if (!is.null(fit$task$groups)) {
    shares <- rowsum(shares, as.integer(fit$task$groups)[scored])
  }
  units <- nrow(shares)
  se <- row_norms(t(shares)) * sqrt(units / (units - 1))
  estimate[units < 1] <- NA
  se[units < 2] <- NA
  list(estimate = estimate, se = se)
}

# The share of the response's variance that the out-of-bag predictions explain.
oob_r_squared <- function(fit) {
  weights <- oob_weights(fit)
  y <- fit$task$y
  if (length(unique(y[weights > 0])) < 2) {
    return(NA_real_)
  }
  1 - oob_scores(fit)$estimate[["mse"]] /
    sum(weights * (y - sum(weights * y))^2)
}

#' Look inside an ensemble
#'
#' `inbag()` tells which rows each member saw, and `member()` gives one member.
#'
#' @param fit A fit from [bag()].
#' @param i A whole number: which member.
#' @return `inbag()` gives an integer matrix with a row for each row of the data
#'   and a column for each member, which counts how often the row was drawn.
#'   Rows that were left out of the fit have 0 throughout.
#'
#'   `member()` gives the fitted model. A tree prints as rules and has an
#'   `as.data.frame()` method.
#' @examples
#' set.seed(1)
#' fit <- bag(mpg ~ ., mtcars, learner_tree(max_leaves = 4), times = 5)
#' head(inbag(fit))
#' member(fit, 1)
#' @export
inbag <- function(fit) {
  check_fit(fit)
  align_with_data(bag_counts(fit$bags), fit$task, fill = 0L)
}

#' @rdname inbag
#' @export
member <- function(fit, i) {
  check_fit(fit)
  check_count(i, max = length(fit$members))
  counts <- member_counts(fit$bags, i)
  present_member(fit$learner, fit$members[[i]], fit$task, counts)
}
