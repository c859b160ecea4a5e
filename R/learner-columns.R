# The encoded table, for learners that do arithmetic on its columns.

check_finite_columns <- function(x, blueprint, learner) {
  if (is.finite(sum(x, na.rm = TRUE)) || !any(is.infinite(x))) {
    return(invisible(x))
  }
  column <- (which.max(is.infinite(x)) - 1) %/% nrow(x) + 1
  stop_bagwise(
    "infinite",
    quote_name(blueprint$names[column]), " has an infinite value, which ",
    learner$label, " cannot use. Make it finite or `NA`, or bag trees."
  )
}

# For each column, a power of two that brings it to a size whose squares neither
# overflow nor vanish. Multiplying by it is exact, and ordinary columns get 1.
column_units <- function(x) {
  size <- colMeans(abs(x) / 4, na.rm = TRUE)
  extreme <- which(size > 2^60 | size > 0 & size < 2^-60)
  units <- rep(1, ncol(x))
  units[extreme] <- 2^pmin(1000, -round(log2(size[extreme])))
  units
}

scale_columns <- function(x, by) {
  if (all(by == 1)) x else x * rep(by, each = nrow(x))
}

shift_columns <- function(x, by) {
  x - rep(by, each = nrow(x))
}

# The `mean` and sample `variance` of each column in each member's resample, as
# columns x members, with missing values skipped; and each resample's `size`.
resample_moments <- function(x, bags, threads = 1L) {
  .Call(ffi_column_moments, x, bags, threads)
}

# A plan for a design matrix is a list of terms. A term has `columns` of x to
# multiply, and for each the `codes` of the levels to indicate, or NULL to take
# it as a number.
term_widths <- function(plan) {
  vapply(plan, function(term) prod(pmax.int(1, lengths(term$codes))), 0)
}

design_width <- function(plan) {
  sum(term_widths(plan))
}

design_matrix <- function(x, plan) {
  check_table_size(nrow(x), design_width(plan), "The table of indicators")
  columns <- lapply(plan, `[[`, "columns")
  codes <- unlist(lapply(plan, `[[`, "codes"))
  if (all(lengths(columns) == 1) && is.null(codes)) {
    columns <- as.integer(unlist(columns))
    whole <- identical(columns, seq_len(ncol(x)))
    return(if (whole) x else x[, columns, drop = FALSE])
  }
  do.call(cbind, lapply(plan, function(term) {
    parts <- Map(function(column, codes) {
      values <- x[, column]
      if (is.null(codes)) matrix(values) else outer(values, codes, "==")
    }, term$columns, term$codes)
    unname(Reduce(cross_columns, parts)) + 0
  }))
}

cross_columns <- function(left, right) {
  left[, rep(seq_len(ncol(left)), ncol(right)), drop = FALSE] *
    right[, rep(seq_len(ncol(right)), each = ncol(left)), drop = FALSE]
}

# For each of these factor columns, the codes that do not occur in `rows`.
absent_codes <- function(x, rows, columns, blueprint) {
  absent <- lapply(columns, function(column) {
    which(tabulate(x[rows, column], length(blueprint$levels[[column]])) == 0)
  })
  lacking <- lengths(absent) > 0
  list(columns = columns[lacking], codes = absent[lacking])
}

# Blanks the answers for rows with a level that the member never saw.
abstain <- function(values, absent, x, rows) {
  for (i in seq_along(absent$columns)) {
    values[x[rows, absent$columns[i]] %in% absent$codes[[i]], ] <- NA
  }
  values
}
