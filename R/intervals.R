# Standard errors and intervals for predict().

# `x` is NULL for the out-of-bag rows, and `centre` is the prediction. Returns
# `se`, `lower` and `upper`, each rows x outputs, or NULL if not asked for.
prediction_uncertainty <- function(fit, x, centre, se_fit, interval, level,
                                   run) {
  if (interval == "prediction") {
    check_prediction_interval(fit, level)
  }
  found <- list(se = NULL, lower = NULL, upper = NULL)
  if (se_fit || interval == "confidence") {
    check_jackknife(fit)
    errors <- standard_errors(fit, x, run)
    found["se"] <- list(if (se_fit) errors$se)
  }
  found[c("lower", "upper")] <- switch(interval,
    none = list(NULL, NULL),
    confidence = confidence_limits(centre, errors, level),
    prediction = prediction_limits(fit, x, centre, level, run)
  )
  found
}

check_jackknife <- function(fit) {
  refuse <- function(kind, ...) {
    stop_bagwise(kind, "Standard errors and confidence intervals need ", ...)
  }
  if (!identical(fit$aggregate, "mean") && !identical(fit$aggregate, "vote")) {
    refuse(
      "design", "a mean or a vote of the members, but this fit has another ",
      "`aggregate`."
    )
  }
  if (!is.null(fit$bags$resamples)) {
    refuse(
      "design", "resamples that were drawn at random by a known scheme, not ",
      "your own `resamples`."
    )
  }
  left_out <- min(oob_probability(fit$bags))
  # With fewer out-of-bag members for each row, the allowance for their noise
  # would be most of the interval.
  each_row <- if (is_classifier(fit)) 34 else 17
  needed <- max(30, ceiling(each_row / left_out))
  if (needed > limits$members) {
    unit <- if (is.null(fit$task$groups)) "row" else "group"
    refuse(
      "design", "every ", unit, " to be left out of some resamples. Use a ",
      "smaller `fraction`", if (min(fit$bags$pool) == 1) {
        paste0(", and at least two ", unit, "s in each stratum")
      }, "."
    )
  }
  members <- length(fit$members)
  if (members < needed) {
    refuse(
      "members", count_of(needed, "member"), " with this sampling scheme, and ",
      "the fit has ", format_count(members), ". Add ",
      format_count(needed - members), " or more: `fit <- add_members(fit, ",
      format(needed - members, scientific = FALSE), ")`."
    )
  }
}

# The standard errors `se`, and for probabilities those of asin(sqrt(p)) too.
standard_errors <- function(fit, x, run) {
  series <- jackknife_series(fit, x, run)
  count <- series$count
  count[count == 0] <- NA
  # Few members or units leave a variance uncertain, as Student's t allows for.
  df <- 1 / (1 / pmax(count - 1, 1) + 1 / series$df)
  multiple <- (series$odds * series$share + 1 / count) * student_factor(df)^2

  # Members that all agree have not shown that one more would.
  variance <- series$variance
  agreed <- which(variance == 0)
  variance[agreed] <- series$pooled$variance / count[agreed]
  if (!is_classifier(fit)) {
    return(list(se = sqrt(multiple * variance)))
  }
  binomial <- series$mean * (1 - series$mean)
  certain <- which(binomial <= 0)
  binomial[certain] <- 1 / (2 * count[certain])
  variance[certain] <- binomial[certain] * typical_dispersion(series$pooled)
  list(
    se = sqrt(multiple * variance),
    angle_se = sqrt(multiple * variance / binomial) / 2
  )
}

# qt() is slow, and the degrees of freedom take few values.
student_factor <- function(df) {
  distinct <- unique(c(df))
  (stats::qt(0.975, distinct) / stats::qnorm(0.975))[match(df, distinct)]
}

# The members' variance over that of votes of 0 or 1 with the same mean.
typical_dispersion <- function(pooled) {
  if (pooled$variance > 0) pooled$variance / pooled$binomial else 1
}

# A probability's variance falls towards 0 and 1, so an estimate that strays
# there looks too precise. On the arcsine scale the variance is steady.
confidence_limits <- function(centre, errors, level) {
  quantile <- stats::qnorm((1 + level) / 2)
  lapply(c(-quantile, quantile), function(reach) {
    if (is.null(errors$angle_se)) {
      return(centre + reach * errors$se)
    }
    angle <- asin(sqrt(pmin(centre, 1))) + reach * errors$angle_se
    sin(pmin(pmax(angle, 0), pi / 2))^2
  })
}
