# The jackknife variance of a bagged prediction. ?`bagwise-intervals` has the
# formulas.
#
# A "series" is the members' predictions of one output at one row. The jackknife
# variance of its mean lies between 0 and `odds` times the variance between the
# members, and its place in that range is the series' "share". Shares have no
# unit, so what the training rows say of theirs can steady a new row's.

# The most members for which a members x members matrix is made: 32 MB.
most_overlaps <- 2048

# The mean, variance between members, count and share of each series of `x`
# (NULL for out-of-bag rows), each rows x outputs, and `pooled`.
jackknife_series <- function(fit, x, run) {
  design <- jackknife_design(fit$bags)
  members <- length(fit$members)
  rows <- if (is.null(x)) fit$bags$n else nrow(x)
  # Overlaps cost units x members^2 once, and then spare each row the units.
  worthwhile <- members <= min(length(design$scale), rows, most_overlaps)
  overlaps <- if (worthwhile) member_overlaps(design, seq_len(members))
  found <- reduce_members(fit, x, run, function(values) {
    series <- centre_series(values, fit$aggregate)
    pairs <- pair_products(series$deviations, design, overlaps)
    series$share <- series$mean
    series$share[] <- NA
    series$share[series$varied] <- pairs
    series[c("mean", "variance", "count", "share")]
  })
  own <- if (is.null(x)) design$own else 0
  found$pooled <- pooled_share(fit, design, overlaps, run)
  raw <- (found$share / (found$count - 1) + own) / (found$count - 2)
  # A probability's interval is made on a scale that is cautious already.
  caution <- if (is_classifier(fit)) 0.25 else 0.5
  found$share <- steady_shares(raw, found$count, found$pooled, design, caution)
  c(found, design[c("odds", "df")])
}

jackknife_design <- function(bags) {
  left_out <- oob_probability(bags)
  pool <- rep(bags$pool, bags$pool)
  odds <- (1 - left_out) / left_out
  weight <- (pool - 1) / pool * odds / max(odds)
  unit <- if (is.null(bags$unit)) seq_len(bags$n) else bags$unit
  units <- new_bags(
    length(pool), bags$size, bags$replace, bags$seeds, bags$pool
  )
  list(
    seen = inbag_flags(units), left_out = left_out, odds = max(odds),
    scale = sqrt(weight / (left_out * (1 - left_out))),
    noise = 2 * sum(weight^2), df = sum(bags$pool - 1), unit = unit,
    # Out-of-bag members all lack the row itself, which reads as this much less.
    own = (weight * odds)[unit]
  )
}

# Whether each member left out each unit, centred and scaled: units x members.
absences <- function(design, units, members) {
  seen <- design$seen[units, members, drop = FALSE]
  storage.mode(seen) <- "double"
  (1 - design$left_out[units] - seen) * design$scale[units]
}

# The sum of `term(absences)` over blocks of units of about `width` cells each.
sum_over_units <- function(design, members, width, term) {
  total <- 0
  by_row_blocks(length(design$scale), width, function(units) {
    total <<- total + term(absences(design, units, members))
    NULL
  })
  total
}

# How much more two members' resamples have in common than chance would give.
# Leaving out a member's overlap with itself removes the Monte Carlo bias.
member_overlaps <- function(design, members) {
  overlaps <- sum_over_units(design, members, length(members), crossprod)
  diag(overlaps) <- 0
  overlaps
}

# For each series, the sum over pairs of members of their overlap times the
# product of their deviations.
pair_products <- function(deviations, design, overlaps) {
  if (!is.null(overlaps)) {
    return(rowSums((deviations %*% overlaps) * deviations))
  }
  squares <- deviations^2
  members <- seq_len(ncol(deviations))
  sum_over_units(design, members, max(dim(deviations)), function(absent) {
    selves <- drop(squares %*% colSums(absent^2))
    rowSums(tcrossprod(deviations, absent)^2) - selves
  })
}

# Summarises a rows x members x outputs array, without the `hidden` cells of
# each output. `deviations` has a row for each series that `varied`,
# standardised, with 0 where a member gave nothing.
centre_series <- function(values, aggregate, hidden = NULL) {
  if (identical(aggregate, "vote")) {
    values <- outer(member_classes(values), seq_len(dim(values)[3]), "==") + 0
  }
  .Call(ffi_centre_series, values, hidden)
}

# The mean share of the training rows, from their out-of-bag members, with its
# Monte Carlo standard error; and their mean `variance` and `binomial` variance.
# Members beyond about 100 for each row would cost much and add little.
pooled_share <- function(fit, design, overlaps, run) {
  wanted <- min(ceiling(100 / min(design$left_out)), most_overlaps)
  members <- seq_len(min(length(fit$members), wanted))
  overlaps <- if (is.null(overlaps)) {
    member_overlaps(design, members)
  } else {
    overlaps[members, members]
  }
  products <- 0
  blueprint <- fit$task$blueprint
  cells <- length(members) * count_outputs(blueprint)
  found <- by_row_blocks(fit$bags$n, cells, function(rows) {
    x <- block_of(fit$task$x, rows)
    values <- predict_members(
      fit$learner, fit$members[members], x, blueprint, local_run(run)
    )
    seen <- design$seen[design$unit[rows], members, drop = FALSE]
    series <- centre_series(values, fit$aggregate, seen)
    products <<- products + crossprod(series$deviations)
    series[c("mean", "variance", "count")]
  })
  known <- found$count > 2
  others <- (found$count - 1) * (known & found$variance > 0)
  pairs <- sum(others * (others - 1))
  terms <- overlaps * products
  average <- function(values) sum(values[known]) / max(sum(known), 1)
  list(
    share = if (pairs > 0) sum(terms, design$own * others) / pairs else 1,
    se = sqrt(2 * sum(terms^2)) / max(pairs, 1),
    variance = average(found$variance),
    binomial = average(found$mean * (1 - found$mean))
  )
}

# Weighs each series' own share against the pooled one by their precisions, and
# errs upwards by `caution` times what stays uncertain in each. True shares are
# taken to vary between rows by `variation` times their mean. Both numbers are
# set by the coverage that bench/coverage.R measures.
steady_shares <- function(raw, count, pooled, design, caution,
                          variation = 0.3) {
  prior <- min(max(pooled$share + caution * pooled$se, pooled$se), 1)
  prior_variance <- (variation * prior)^2
  noise <- (design$noise + 4 * count * prior * (1 - prior)) / count^2
  trust <- prior_variance / (prior_variance + noise)
  shift <- trust * (raw - prior)
  shift[is.na(shift)] <- 0
  share <- pmax(prior + shift, 0) + caution * sqrt((1 - trust) * prior_variance)
  pmin(share, 1)
}
