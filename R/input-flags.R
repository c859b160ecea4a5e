# A column of one value and blanks, such as "yes" or 1 where something holds.
# Its blanks are all that it has to say, so no learner may fill them with that
# value.

keep_blanks_of_flag <- function(value) {
  if (nlevels(value) != 1 || !anyNA(value) || levels(value) == missing_level) {
    return(value)
  }
  new_factor(2L - is.na(value), c(missing_level, levels(value)))
}

# For a task's `x`: the `columns` that are numeric or logical flags, and the
# other value that `fills` each one's gaps. NULL if there are none.
find_flags <- function(x, blueprint) {
  if (!anyNA(x, recursive = TRUE)) {
    return(NULL)
  }
  # An R model computes its calls later, from the values as they were.
  called <- if (is.data.frame(x)) call_variables(blueprint$calls)
  names <- setdiff(blueprint$names, called)
  places <- match(names, if (is.data.frame(x)) names(x) else blueprint$names)
  levels <- blueprint$levels[match(names, blueprint$names)]
  fills <- Map(function(j, levels) other_value(x[, j], levels), places, levels)
  found <- lengths(fills) > 0
  if (any(found)) {
    columns <- if (is.data.frame(x)) names else places
    list(columns = columns[found], fills = fills[found])
  }
}

other_value <- function(values, levels) {
  present <- if (is.vector(values) && anyNA(values)) values[!is.na(values)]
  if (length(present) == 0 || any(present != present[1])) {
    return(NULL)
  }
  if (is.logical(values)) {
    !present[1]
  } else if (identical(levels, c("FALSE", "TRUE"))) {
    3 - present[1]
  } else if (is.null(levels)) {
    as.double(present[1] == 0)
  }
}

fill_flags <- function(x, flags) {
  for (i in seq_along(flags$columns)) {
    column <- flags$columns[i]
    x[is.na(x[, column]), column] <- flags$fills[[i]]
  }
  x
}
