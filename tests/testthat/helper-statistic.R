# Every equally likely ordered draw of `size` from `n`, one to a row.
every_sequence <- function(n, size, replace) {
  draws <- unname(as.matrix(expand.grid(rep(list(seq_len(n)), size))))
  draws[replace | !apply(draws, 1, anyDuplicated), , drop = FALSE]
}

squared_mean <- function(x) mean(x)^2
