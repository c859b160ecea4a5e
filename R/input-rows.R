# What each row has beside its predictors: the response, a weight, a stratum and
# a group. These decide which rows are kept.

read_response <- function(value, name) {
  value <- read_column(value, name)
  if (is.matrix(value) || inherits(value, c("Date", "POSIXct"))) {
    stop_bagwise(
      "response",
      "The response ", quote_name(name), " must be one column of numbers or ",
      "classes, not ", describe_type(value), "."
    )
  }
  if (is_category(value)) {
    classes <- read_categories(value, name, response = TRUE)
    value <- spell_classes(classes, value, name)
    check_limit(
      "classes", nlevels(value), paste("The response", quote_name(name)),
      "For regression, make it numeric."
    )
  }
  value
}

# Predictions get compared with the `given` response. So a factor keeps its own
# spelling unless levels were merged, and any other change is announced.
spell_classes <- function(classes, given, name) {
  raw <- if (is.factor(given)) levels(given) else unique(given)
  padded <- setdiff(raw, levels(classes))
  if (length(padded) == 0 || all(is.na(tidy_labels(padded)))) {
    return(classes)
  }
  raw <- raw[!is.na(tidy_labels(raw))]
  if (is.factor(given) && length(raw) == nlevels(classes)) {
    levels(classes) <- raw
  } else {
    inform_bagwise(
      "text",
      "Removed the spaces around classes of ", quote_name(name), ", such as ",
      quote_text(intersect(padded, raw)[1]), ". Predictions will have none."
    )
  }
  classes
}

# A response that has been read, as doubles or a factor.
as_outcome <- function(value) {
  if (is.logical(value)) {
    new_factor(value + 1L, c("FALSE", "TRUE"))
  } else if (is.factor(value)) {
    value
  } else {
    as.double(value)
  }
}

stop_at_rows <- function(kind, name, must, values, rows) {
  stop_bagwise(
    kind,
    quote_name(name), " must be ", must, ", but is ",
    format(values[rows[1]]), " in row ", rows[1],
    if (length(rows) > 1) {
      paste(", and fails in", count_of(length(rows) - 1, "more row"))
    }, "."
  )
}

check_finite_response <- function(y, name, rows = seq_along(y)) {
  if (is.double(y) && any(is.infinite(y))) {
    bad <- intersect(which(is.infinite(y)), rows)
    if (length(bad) > 0) {
      stop_at_rows("response", name, "finite", y, bad)
    }
  }
}

read_row_values <- function(value, name, n) {
  value <- read_column(value, name)
  if (length(value) != n) {
    stop_bagwise(
      "argument",
      quote_name(name), " must have one value for each of the ",
      count_of(n, "row"), ", not ", format_count(length(value)), "."
    )
  }
  value
}

# The weights of `rows`. Other rows may hold anything, as empty rows do.
read_weights <- function(weights, n, rows = seq_len(n)) {
  values <- read_row_values(weights, "weights", n)
  if (!is.numeric(values)) {
    stop_argument("weights", "numbers", values)
  }
  bad <- rows[!is.finite(values[rows]) | values[rows] < 0]
  if (length(bad) > 0) {
    stop_at_rows("weights", "weights", "finite and at least 0", values, bad)
  }
  values[rows]
}

# The strata or groups of `rows`, as a factor with no unused level.
read_grouping <- function(value, name, n, rows = seq_len(n)) {
  if (is.null(value)) {
    return(NULL)
  }
  value <- read_row_values(value, name, n)
  if (is_category(value)) {
    value <- as_categories(value, name)
    value <- new_factor(as.integer(value), levels(value))
  } else {
    # factor() would merge long identifiers that print alike.
    distinct <- sort(unique(value))
    codes <- match(unclass(value), unclass(distinct))
    if (name == "strata") {
      check_not_measurement(tabulate(codes))
    }
    value <- new_factor(codes, make.unique(as.character(distinct)))
  }
  bad <- rows[is.na(value)[rows]]
  if (length(bad) > 0) {
    stop_at_rows("argument", name, "known for every row", rep(NA, n), bad)
  }
  drop_unused_levels(value[rows])
}

# rsample cuts numeric strata into quartiles, so its users pass measurements.
# Taken as labels, those would put many rows into every resample.
check_not_measurement <- function(sizes) {
  if (length(sizes) > few_labels && mean(sizes == 1) > 0.5) {
    stop_bagwise(
      "design",
      "`strata` has ", format_count(length(sizes)), " different numbers, most ",
      "of them in one row only. Group them with cut(), or use factor() if ",
      "they are labels."
    )
  }
}

# The part of a task that does not depend on the predictors. `y` is the outcome
# for every row of the table.
select_rows <- function(table, y, name, columns) {
  n <- table$n
  rows <- if (anyNA(y)) which(!is.na(y)) else seq_len(n)
  if (length(rows) == 0) {
    stop_bagwise(
      "empty",
      quote_name(table$argument), " has no rows",
      if (n > 0) paste(" in which the response", quote_name(name), "is known"),
      "."
    )
  }
  unknown <- n - length(rows)
  check_last_row(table, take_rows(y, if (unknown > 0) rows), rows)
  weights <- columns$weights
  if (!is.null(weights)) {
    weights <- read_weights(weights, n, rows)
    rows <- rows[weights > 0]
    weights <- weights[weights > 0]
    if (length(rows) == 0) {
      stop_bagwise("weights", "`weights` must be above 0 for at least one row.")
    }
  }
  check_finite_response(y, name, rows)
  if (unknown > 0) {
    inform_bagwise(
      "rows",
      "Left out ", count_of(unknown, "row"), " in which the response ",
      quote_name(name), " is missing."
    )
  }
  list(
    y = take_rows(y, if (length(rows) < n) rows), weights = weights,
    strata = read_grouping(columns$strata, "strata", n, rows),
    groups = read_grouping(columns$groups, "groups", n, rows),
    rows = rows, n_data = n
  )
}

# The rows to take from the user's table, or NULL for all of them.
kept_rows <- function(task) {
  if (length(task$rows) < task$n_data) task$rows
}

task_rows <- function(task, rows) {
  rows <- seq_along(task$rows)[rows]
  for (field in c("x", "y", "weights", "rows")) {
    task[field] <- list(take_rows(task[[field]], rows))
  }
  for (field in c("strata", "groups")) {
    task[field] <- list(drop_unused_levels(task[[field]][rows]))
  }
  task
}
