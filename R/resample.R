# The one resampler, and the seeds that drive it.
#
# "Bags" describe a set of resamples without holding them: a design, and a seed
# for each member. The design is a list of
#   n          the number of rows;
#   pool, size for each stratum, the units in it and the units drawn from it;
#   unit       for each row its unit, numbered stratum by stratum, or NULL
#              where the rows are the units, in order;
#   replace    whether units are drawn with replacement;
#   resamples  NULL, or each member's row numbers, which replace the drawing.

new_bags <- function(n, size, replace, seeds, pool = n, unit = NULL,
                     resamples = NULL) {
  list(
    n = as.integer(n), pool = as.integer(pool), size = as.integer(size),
    unit = if (!is.null(unit)) as.integer(unit), replace = replace,
    resamples = if (!is.null(resamples)) lapply(resamples, as.integer),
    seeds = seeds
  )
}

# The unbagged learner is one member whose resample is every row.
whole_sample <- function(n) {
  new_bags(n, n, replace = FALSE, seeds = draw_seeds(1))
}

select_bags <- function(bags, members) {
  bags$seeds <- bags$seeds[members]
  bags["resamples"] <- list(bags$resamples[members])
  bags
}

# Whole numbers below 2^52, so that no two members of a long study share one.
draw_seeds <- function(count) {
  halves <- matrix(floor(stats::runif(2 * count) * 2^26), nrow = 2)
  halves[1, ] * 2^26 + halves[2, ]
}

# How often each row is in each resample: a rows x members integer matrix.
bag_counts <- function(bags) {
  .Call(ffi_resample_counts, bags)
}

# The row numbers of one member's resample, ascending, with repeats.
bag_rows <- function(bags, member) {
  .Call(ffi_resample_rows, bags, member, 1L)[[1]]
}

# The same for every member, as a list.
list_bag_rows <- function(bags) {
  .Call(ffi_resample_rows, bags, 1L, length(bags$seeds))
}
