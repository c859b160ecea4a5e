# Combining the members' values into the ensemble's.

# One of `choices`, or the user's function.
check_aggregate <- function(aggregate, choices) {
  named <- is.character(aggregate) && length(aggregate) == 1 &&
    aggregate %in% choices
  if (!named && !is.function(aggregate)) {
    must <- enumerate(c(quote_text(choices), "a function"), "or")
    stop_argument("aggregate", must, aggregate)
  }
  aggregate
}

# One number for each row of a rows x members matrix. Members that are NA are
# skipped, and a row that has no other is NA.
aggregate_rows <- function(values, aggregate) {
  if (is.function(aggregate)) {
    return(apply_aggregate(values, aggregate))
  }
  switch(aggregate,
    mean = row_means(values),
    median = row_medians(values)
  )
}

row_means <- function(values) {
  means <- unname(rowMeans(values, na.rm = TRUE))
  means[is.nan(means)] <- NA
  means
}

# The standard deviation in each row; NA for fewer than two values.
row_deviations <- function(values) {
  count <- rowSums(!is.na(values))
  count[count < 2] <- NA
  row_norms(values - row_means(values)) / sqrt(count - 1)
}

# The root of each row's sum of squares, where the squares may overflow.
row_norms <- function(values) {
  scale <- pmax(rowSums(abs(values), na.rm = TRUE), .Machine$double.xmin)
  scale * sqrt(rowSums((values / scale)^2, na.rm = TRUE))
}

# The Monte Carlo error of row_means().
row_mean_errors <- function(values) {
  row_deviations(values) / sqrt(rowSums(!is.na(values)))
}

# One sort of all the values is many times quicker than median() on each row.
row_medians <- function(values) {
  sorted <- values[order(row(values), values, method = "radix")]
  count <- pmax(unname(rowSums(!is.na(values))), 1)
  start <- (seq_len(nrow(values)) - 1) * ncol(values)
  low <- sorted[start + (count + 1) %/% 2]
  high <- sorted[start + count %/% 2 + 1]
  middle <- (low + high) / 2
  huge <- which(is.infinite(middle))
  middle[huge] <- low[huge] / 2 + high[huge] / 2
  middle
}

apply_aggregate <- function(values, aggregate) {
  by_column <- t(values)
  vapply(seq_len(nrow(values)), function(row) {
    given <- by_column[, row]
    given <- given[!is.na(given)]
    if (length(given) == 0) {
      return(NA_real_)
    }
    result <- aggregate(given)
    if (!is_number(result)) {
      stop_bagwise(
        "aggregate",
        "`aggregate` must return one number, not ", describe_value(result), "."
      )
    }
    as.double(result)
  }, numeric(1))
}

# From a rows x members x outputs array to rows x outputs. With `classes` the
# outputs are probabilities, and stay so.
aggregate_outputs <- function(values, aggregate, classes) {
  if (identical(aggregate, "vote")) {
    return(vote_shares(member_classes(values), dim(values)[3]))
  }
  combined <- each_output(values, aggregate)
  if (!classes) {
    return(combined)
  }
  if (any(combined < 0 | is.infinite(combined), na.rm = TRUE)) {
    stop_bagwise(
      "aggregate",
      "`aggregate` must turn the members' probabilities of a class into a ",
      "finite number of at least 0."
    )
  }
  # Where no class has a majority, every class's median can be 0.
  empty <- which(rowSums(combined) == 0)
  combined[empty, ] <- each_output(values[empty, , , drop = FALSE], "mean")
  combined / rowSums(combined)
}

each_output <- function(values, aggregate) {
  shape <- dim(values)
  combined <- vapply(seq_len(shape[3]), function(output) {
    aggregate_rows(matrix(values[, , output], shape[1], shape[2]), aggregate)
  }, numeric(shape[1]))
  matrix(combined, shape[1], shape[3])
}

# The code of each row's most probable class. A tie goes to the first level.
top_class <- function(probabilities) {
  max.col(probabilities, ties.method = "first")
}

# Each member's vote: rows x members class codes.
member_classes <- function(values) {
  shape <- dim(values)
  dim(values) <- c(shape[1] * shape[2], shape[3])
  matrix(top_class(values), shape[1], shape[2])
}

vote_shares <- function(votes, n_classes) {
  n_rows <- nrow(votes)
  cell <- (votes - 1L) * n_rows + seq_len(n_rows)
  tally <- matrix(tabulate(cell, n_rows * n_classes), n_rows, n_classes)
  total <- rowSums(tally)
  total[total == 0] <- NA
  tally / total
}
