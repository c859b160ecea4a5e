# Every distinct resample of a design, with its probability.
#
# Resamples are numbered, and made from their numbers a batch at a time, so they
# are never all in memory. A number has one digit for each stratum, and a digit
# is the rank of a combination in the combinatorial number system.

# The statistic on each distinct resample of `bags`' design, and their chances.
enumerate_statistic <- function(data, statistic, bags, aggregate, run) {
  count <- prod(count_resamples(bags))
  advice <- "Use `exact = FALSE` to draw some of them at random."
  check_limit("resamples", count, "Exact bagging of these data", advice)
  if (is.function(aggregate) && bags$replace) {
    sequences <- round(exp(log_sequences(bags)))
    source <- "Exact bagging with a function as `aggregate`"
    check_limit("resamples", sequences, source, advice)
  }
  draw <- unit_enumerator(bags)
  rows_of <- if (!is.null(bags$unit)) split(seq_len(bags$n), bags$unit)
  list_rows <- function(members) {
    units <- draw(members)
    lapply(seq_along(members), function(i) {
      drawn <- units[i, ]
      if (is.null(rows_of)) drawn else sort(unlist(rows_of[drawn], TRUE, FALSE))
    })
  }
  size <- sum(bags$size)
  list(
    replicates = apply_statistic(
      data, statistic, draw_seeds(count), list_rows, size, run
    ),
    probabilities = by_row_blocks(count, size, function(members) {
      resample_probabilities(draw(members), bags)
    })
  )
}

# The distinct resamples of each stratum.
count_resamples <- function(bags) {
  choose(bags$pool + if (bags$replace) bags$size - 1 else 0, bags$size)
}

# A function of resample numbers that gives a row of ascending units for each.
unit_enumerator <- function(bags) {
  counts <- count_resamples(bags)
  place_value <- cumprod(c(1, counts))
  before <- cumsum(c(0L, bags$pool))
  unrankers <- Map(combination_unranker, bags$pool, bags$size, bags$replace)
  function(members) {
    do.call(cbind, lapply(seq_along(counts), function(stratum) {
      ranks <- ((members - 1) %/% place_value[stratum]) %% counts[stratum]
      unrankers[[stratum]](ranks) + before[stratum]
    }))
  }
}

# A subset's j-th smallest element is j plus a shift, and the shifts ascend. A
# multiset's elements ascend too, so they are the shifts of a subset, plus 1.
combination_unranker <- function(n, size, replace) {
  shifts <- if (replace) seq_len(n) - 1 else 0:(n - size)
  least_rank <- outer(shifts, seq_len(size), function(shift, j) {
    choose(shift + j - 1, j)
  })
  function(ranks) {
    units <- matrix(0L, length(ranks), size)
    for (j in size:1) {
      found <- findInterval(ranks, least_rank[, j])
      ranks <- ranks - least_rank[found, j]
      units[, j] <- if (replace) found else found + j - 1L
    }
    units
  }
}

# The log of the number of sequences of draws, which are all equally likely.
log_sequences <- function(bags) {
  sum(bags$size * log(bags$pool))
}

# With replacement a resample is multinomial: its orderings over all sequences.
resample_probabilities <- function(units, bags) {
  if (!bags$replace) {
    return(rep(1 / prod(count_resamples(bags)), nrow(units)))
  }
  log_orderings <- rep(sum(lfactorial(bags$size)), nrow(units))
  repeats <- 1
  for (j in seq_len(ncol(units))[-1]) {
    repeats <- 1 + repeats * (units[, j] == units[, j - 1])
    log_orderings <- log_orderings - log(repeats)
  }
  exp(log_orderings - log_sequences(bags))
}

# The aggregate of each column of `replicates`, under their probabilities.
aggregate_exactly <- function(replicates, probabilities, aggregate, bags) {
  if (!bags$replace) {
    return(aggregate_rows(t(replicates), aggregate))
  }
  apply(unname(replicates), 2, function(values) {
    if (is.function(aggregate)) {
      # The user's function knows no weights, so it sees every sequence.
      copies <- round(probabilities * exp(log_sequences(bags)))
      aggregate_rows(t(rep(values, copies)), aggregate)
    } else if (aggregate == "mean") {
      sum(values * probabilities) / sum(probabilities)
    } else {
      weighted_median(values, probabilities)
    }
  })
}

# Like median(), it takes the midpoint where the halves balance exactly.
weighted_median <- function(values, weights) {
  sorted <- order(values)
  below <- cumsum(weights[sorted]) / sum(weights)
  middle <- findInterval(0.5 + c(-1, 1) * 1e-12, below) + 1
  sum(values[sorted[middle]] / 2)
}
