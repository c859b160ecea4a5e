# From a statistic's replicates to its bagged and debiased estimates.

# `drawn` holds the replicates, and their probabilities if they are exact.
summarise_replicates <- function(drawn, unbagged, aggregate, bags) {
  infinite <- is.infinite(drawn$replicates)
  if (identical(aggregate, "mean") && any(infinite)) {
    stop_bagwise(
      "statistic",
      "The statistic is infinite on resample ", which(rowSums(infinite) > 0)[1],
      ", so it has no finite mean. Try `aggregate = \"median\"`."
    )
  }
  bagged <- aggregate_replicates(drawn, aggregate, bags)
  average <- if (identical(aggregate, "mean")) {
    bagged
  } else {
    aggregate_replicates(drawn, "mean", bags)
  }

  refusal <- debiasing_refusal(bags)
  multiple <- if (is.null(refusal)) mean(bias_multiples(bags)) else NA
  finite <- colSums(infinite) == 0 & is.finite(unbagged)
  multiple <- ifelse(finite, multiple, NA)
  if (is.null(refusal) && anyNA(multiple)) {
    refusal <- "the statistic can be infinite"
  }
  debiased <- unbagged - (average$value - unbagged) / multiple
  figures <- list(
    estimate = bagged$value,
    unbagged = unbagged,
    debiased = debiased,
    mc_se = bagged$se,
    debiased_mc_se = average$se / multiple
  )
  figures <- lapply(figures, function(figure) {
    figure[is.nan(figure)] <- NA
    stats::setNames(as.double(figure), names(unbagged))
  })
  c(figures, list(no_debiasing = refusal))
}

# Each column's aggregate, with its Monte Carlo standard error.
aggregate_replicates <- function(drawn, aggregate, bags) {
  replicates <- drawn$replicates
  if (!is.null(drawn$probabilities)) {
    value <- aggregate_exactly(replicates, drawn$probabilities, aggregate, bags)
    return(list(value = value, se = numeric(length(value))))
  }
  values <- t(replicates)
  se <- if (identical(aggregate, "mean") || ncol(values) == 1) {
    row_mean_errors(values)
  } else {
    bootstrap_aggregate(values, aggregate)
  }
  list(value = aggregate_rows(values, aggregate), se = se)
}

bootstrap_aggregate <- function(values, aggregate, times = 100) {
  bags <- draw_bags(ncol(values), times, replace = TRUE, fraction = 1)
  again <- vapply(seq_len(times), function(i) {
    aggregate_rows(values[, bag_rows(bags, i), drop = FALSE], aggregate)
  }, numeric(nrow(values)))
  row_deviations(matrix(again, ncol = times))
}

# For each stratum, how many times its share of the bias bagging adds. A stratum
# of one unit never varies, and so adds none.
bias_multiples <- function(bags) {
  coefficient <- sampling_coefficient(bags$pool, bags$size, bags$replace)
  ((bags$pool - 1) * coefficient)[bags$pool > 1]
}

# Why the design allows no debiased estimate, or NULL.
debiasing_refusal <- function(bags, tolerance = 0.1) {
  multiples <- bias_multiples(bags)
  rates <- bags$size / bags$pool
  if (all(multiples == 0)) {
    "every resample is the same"
  } else if (any(rates != rates[1])) {
    paste(
      "the strata are drawn at different rates, which moves the statistic for",
      "another reason than its bias"
    )
  } else if (max(multiples) > (1 + tolerance) * min(multiples)) {
    paste(
      "the strata are so small and unequal that bagging adds a different",
      "multiple of the bias in each"
    )
  }
}
