# Sampling schemes and designs: from the user's arguments to bags.

# `fraction` is NULL for the scheme's default, or has one entry for each stratum
# where there are strata.
check_scheme <- function(replace, fraction = NULL) {
  replace <- check_flag(replace)
  if (is.null(fraction)) {
    fraction <- if (replace) 1 else 0.5
  }
  if (!is.numeric(fraction) || length(fraction) == 0) {
    stop_argument("fraction", "a finite number above 0", fraction)
  }
  for (value in fraction) {
    check_number(value, min = 0, open = TRUE, name = "fraction")
    if (!replace && value > 1) {
      stop_argument("fraction", "at most 1 when `replace = FALSE`", value)
    }
  }
  # c() turns a one-way table into a named vector.
  list(replace = replace, fraction = c(fraction))
}

# The number of units in a resample of `n` of them.
resample_size <- function(n, fraction, replace, unit = "row") {
  fraction <- check_scheme(replace, fraction)$fraction
  if (length(fraction) != 1) {
    stop_argument("fraction", "one number unless `strata` is given", fraction)
  }
  check_resample_size(round(unname(fraction) * n), n, unit)
}

check_resample_size <- function(size, n, unit) {
  if (size < 1) {
    stop_bagwise(
      "argument",
      "`fraction` gives resamples of 0 ", unit, "s out of ", format_count(n),
      ". Raise it."
    )
  }
  check_limit("rows", size, "A resample", "Lower `fraction`.")
  size
}

# `strata` and `groups` are factors with an entry for each row. `resamples` is a
# checked list of row numbers, and replaces the other arguments.
draw_bags <- function(n, times, replace, fraction, strata = NULL, groups = NULL,
                      resamples = NULL) {
  if (!is.null(resamples)) {
    seeds <- draw_seeds(length(resamples))
    return(new_bags(n, n, replace = TRUE, seeds, resamples = resamples))
  }
  units <- number_units(n, strata, groups)
  noun <- if (is.null(groups)) "row" else "group"
  if (n > 1 && all(units$pool == 1)) {
    stop_bagwise(
      "design",
      if (is.null(strata)) "`groups` has" else "Each of `strata` has",
      " only one ", noun, ", so every resample would be the same."
    )
  }
  size <- if (is.null(strata)) {
    resample_size(units$pool, fraction, replace, noun)
  } else {
    stratum_sizes(units$pool, fraction, replace, levels(strata), noun)
  }
  new_bags(n, size, replace, draw_seeds(times), units$pool, units$unit)
}

# What is drawn is a unit: a group where there are groups, else a row. Gives
# each row's unit, numbered stratum by stratum, and the units in each stratum.
number_units <- function(n, strata, groups) {
  if (is.null(strata) && is.null(groups)) {
    return(list(pool = n, unit = NULL))
  }
  # Numbering by first appearance keeps the locale's sort order out of a fit.
  unit <- if (is.null(groups)) seq_len(n) else first_appearance(groups)
  if (is.null(strata)) {
    return(list(pool = max(unit), unit = unit))
  }
  stratum <- first_appearance(strata)
  home <- stratum[!duplicated(unit)]
  astray <- which(stratum != home[unit])
  if (length(astray) > 0) {
    stop_bagwise(
      "design",
      "Each of `groups` must lie within one of `strata`, but group ",
      quote_text(as.character(groups[astray[1]])), " has rows in several."
    )
  }
  pool <- tabulate(home)
  names(pool) <- as.character(strata[!duplicated(stratum)])
  list(pool = pool, unit = order(order(home))[unit])
}

first_appearance <- function(labels) {
  codes <- as.integer(labels)
  match(codes, unique(codes))
}

# Every stratum gives at least one unit, so that rounding loses no rare class.
stratum_sizes <- function(pool, fraction, replace, levels, unit) {
  fraction <- check_scheme(replace, fraction)$fraction
  if (length(fraction) > 1 || any(names(fraction) %in% levels)) {
    fraction <- match_fractions(fraction, levels, names(pool))
  }
  check_resample_size(round(sum(fraction * pool)), sum(pool), unit)
  size <- pmax(round(fraction * pool), 1)
  check_resample_size(sum(size), sum(pool), unit)
  size
}

# The fractions of the `present` strata: by name, else in the order of `levels`.
match_fractions <- function(fraction, levels, present) {
  if (is.null(names(fraction)) && length(fraction) == length(levels)) {
    names(fraction) <- levels
  }
  if (!all(present %in% names(fraction)) || anyDuplicated(names(fraction))) {
    stop_bagwise(
      "argument",
      "`fraction` must be one number, or have one entry for each of `strata`: ",
      enumerate(quote_text(levels)), "."
    )
  }
  fraction[match(present, names(fraction))]
}

# The chance that a resample leaves out a unit, for each unit.
oob_probability <- function(bags) {
  if (!is.null(bags$resamples)) {
    stop_bagwise(
      "design",
      "This needs the chance that a row is out of bag, which is unknown for ",
      "your own `resamples`."
    )
  }
  chance <- if (bags$replace) {
    (1 - 1 / bags$pool)^bags$size
  } else {
    1 - bags$size / bags$pool
  }
  rep(chance, bags$pool)
}

# The user's `resamples` number the rows of the data. Gives them as positions
# among the `kept` rows, without the rows that were left out.
check_resamples <- function(resamples, kept, n_data) {
  if (!is.list(resamples) || length(resamples) == 0) {
    must <- "a list of one or more vectors of row numbers"
    stop_argument("resamples", must, resamples)
  }
  position <- integer(n_data)
  position[kept] <- seq_along(kept)
  lapply(seq_along(resamples), function(i) {
    rows <- resamples[[i]]
    name <- paste0("resamples[[", i, "]]")
    must <- paste("row numbers from 1 to", format_count(n_data))
    if (!is.numeric(rows)) {
      stop_argument(name, must, rows)
    }
    wrong <- is.na(rows) | rows < 1 | rows > n_data | rows != round(rows)
    if (any(wrong)) {
      stop_argument(name, must, rows[wrong][[1]])
    }
    rows <- position[rows]
    if (!any(rows > 0)) {
      stop_bagwise("argument", quote_name(name), " has no row to fit.")
    }
    rows[rows > 0]
  })
}
