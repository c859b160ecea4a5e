#' Describe a sampling scheme
#'
#' Closed forms for resamples of `m = round(fraction * n)` out of `n` rows.
#'
#' @param n A whole number of at least 2: the rows in the data.
#' @param fraction A numeric vector: the resample's size as a share of `n`.
#'   `NULL` is 1 with replacement and 0.5 without.
#' @param replace A logical vector: whether rows are drawn with replacement.
#'
#' @return A data frame with a row for each combination of `fraction` and
#'   `replace`. Beside those two it has these numeric columns.
#'
#' | column | meaning | with replacement | without |
#' | --- | --- | --- | --- |
#' | `size` | Rows in a resample | m | m |
#' | `coefficient` | k, see below | 1/m | (n - m)/(m(n - 1)) |
#' | `effective_size` | See below | nm/(n + m - 1) | m |
#' | `unique_rows` | Expected distinct rows | n(1 - p) | m |
#' | `oob_probability` | p, that a row is left out | (1 - 1/n)^m | 1 - m/n |
#' | `equivalent_fraction` | See below | m/(n + m - 1) | 1/(nk) |
#'
#' Given the data, a resample's mean has variance k times the data's variance
#' (with divisor n). Bagging moves a smooth statistic in proportion to k, and
#' `equivalent_fraction` is the fraction at which the other scheme has the same
#' k. `effective_size` is the number of equally weighted rows that hold as much
#' information as a resample: m^2 over the expected sum of its squared counts,
#' as in Friedman and Hall's equation (2.7).
#'
#' @references Friedman, J. H. and Hall, P. (2000). On bagging and nonlinear
#'   estimation. Draft of January 2000, sections 2.4 and 2.6.
#' @seealso [bag()], [bag_statistic()]
#' @examples
#' # The bootstrap and half-sampling have nearly the same coefficient
#' describe_sampling(1000, replace = c(TRUE, FALSE))
#'
#' describe_sampling(1000, fraction = c(0.1, 0.5, 1, 3))
#' @export
describe_sampling <- function(n, fraction = NULL, replace = TRUE) {
  n <- as.double(check_count(n, min = 2))
  if (length(replace) == 0) {
    check_flag(replace)
  }
  schemes <- lapply(replace, check_scheme, fraction = fraction)
  do.call(rbind, lapply(unname(schemes), describe_scheme, n = n))
}

describe_scheme <- function(scheme, n) {
  replace <- scheme$replace
  fraction <- unname(scheme$fraction)
  size <- vapply(fraction, resample_size, 0, n = n, replace = replace)
  coefficient <- sampling_coefficient(n, size, replace)
  effective <- if (replace) n * size / (n + size - 1) else size
  left_out <- if (replace) (1 - 1 / n)^size else 1 - size / n
  data.frame(
    replace, fraction, size, coefficient,
    effective_size = effective,
    unique_rows = if (replace) n * (1 - left_out) else size,
    oob_probability = left_out,
    equivalent_fraction = if (replace) effective / n else 1 / (n * coefficient)
  )
}

# The variance of a resample's mean, given the data, over the data's variance.
sampling_coefficient <- function(n, size, replace) {
  if (replace) 1 / size else (n - size) / size / pmax(n - 1, 1)
}
