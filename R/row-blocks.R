# Working through rows in blocks, to bound the memory of per-member arrays.

# Calls `compute(rows)` on consecutive blocks of row numbers, of about `cells`
# cells each, and stacks the results. A result is a vector or a matrix with an
# entry or a row for each of `rows`, or a list of those.
by_row_blocks <- function(n_rows, cells_per_row, compute, cells = 2^22) {
  size <- max(1, cells %/% max(cells_per_row, 1))
  if (n_rows <= size) {
    return(compute(seq_len(n_rows)))
  }
  starts <- seq(1, n_rows, by = size)
  stack_blocks(lapply(starts, function(start) {
    compute(start:min(start + size - 1, n_rows))
  }))
}

stack_blocks <- function(blocks) {
  first <- blocks[[1]]
  if (is.list(first)) {
    first[] <- lapply(seq_along(first), function(part) {
      stack_blocks(lapply(blocks, `[[`, part))
    })
    first
  } else if (is.matrix(first)) {
    do.call(rbind, blocks)
  } else {
    unlist(blocks)
  }
}

# A block of a matrix or data frame, with no copy where it is the only one.
block_of <- function(x, rows) {
  if (length(rows) == nrow(x)) x else x[rows, , drop = FALSE]
}
