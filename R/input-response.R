# The left-hand side of a formula, and keeping it out of the predictors.

# Rewrites `lhs` in terms of the table's columns. Values from outside, as in
# `d[, 2] ~ .` or `d$y ~ .`, become the column that holds them, or a new one.
# Returns the expression, the table, and every column that holds the response.
locate_response <- function(lhs, table, env) {
  holders <- character()
  localise <- function(expr) {
    value <- outside_values(expr, table, env)
    if (!is.null(value)) {
      twins <- find_twins(read_column(value, label_of(expr)), table$columns)
      named <- intersect(twins, mentioned_names(expr))
      twins <- if (length(named) > 0) named else twins
      holders <<- c(holders, twins)
      if (length(twins) == 0) table$columns[[label_of(expr)]] <<- value
      return(as.name(c(twins, label_of(expr))[1]))
    }
    for (i in seq_along(expr)[-1]) {
      if (length(free_variables(expr[[i]])) > 0) {
        expr[[i]] <- localise(expr[[i]])
      }
    }
    expr
  }
  lhs <- localise(lhs)
  variables <- intersect(free_variables(lhs), names(table$columns))
  if (length(variables) == 0) {
    # Stops with the name of the column that is absent.
    take_columns(table, c(all.vars(lhs), label_of(lhs))[1])
  }
  list(
    expr = lhs, table = table, variables = variables,
    holders = union(variables, holders)
  )
}

# The value for each row that a name or a subscript finds outside the table.
outside_values <- function(expr, table, env) {
  looks_up <- is.name(expr) || call_name(expr) %in% c("$", "[", "[[", "with")
  source <- if (call_name(expr) == "with") expr[[2]] else expr
  if (looks_up && !any(free_variables(source) %in% names(table$columns))) {
    value <- try_call(expr, NULL, env)
    if (!is.function(value) && NROW(value) == table$n) value
  }
}

# The names of the columns with the same values as `value`.
find_twins <- function(value, columns) {
  value <- as.vector(value)
  first <- which.max(!is.na(value))
  same <- vapply(columns, function(column) {
    is.atomic(column) && length(column) == length(value) &&
      isTRUE(as.vector(column[first]) == value[first]) &&
      same_values(as.vector(column), value)
  }, NA, USE.NAMES = FALSE)
  names(columns)[same]
}

same_values <- function(a, b) {
  identical(unname(is.na(a)), unname(is.na(b))) && all(a == b, na.rm = TRUE)
}

# Part of a response may predict it, as in `I(after - before) ~ before`.
check_no_leak <- function(response, predictors) {
  if (all(response %in% predictors)) {
    stop_bagwise(
      "leak",
      "The formula has ", enumerate(quote_name(response)), " on both sides. ",
      "The response cannot be a predictor."
    )
  }
}

# `bag(d, d$y)` would fit perfectly and predict nothing.
check_not_in_x <- function(y, columns) {
  twins <- find_twins(y, columns)
  if (length(twins) > 0 && length(unique(y)) > 1) {
    stop_bagwise(
      "leak",
      "Column ", quote_name(twins[1]), " of `x` is the same as `y`. Remove it ",
      "from `x`. If it is truly a predictor, use a formula."
    )
  }
}

# Returns the response for every row, and what encode_response() needs.
learn_response <- function(expr, variables, table, env) {
  label <- label_of(expr)
  inputs <- columns <- read_columns(take_columns(table, variables))
  if (is.call(expr)) {
    learned <- learn_call(expr, label, columns, table$n, env, features = TRUE)
    value <- read_response(learned$value, label)
  } else {
    learned <- NULL
    inputs[[1]] <- value <- read_response(columns[[1]], label)
    # An R model would take a logical response for numbers.
    columns[[1]] <- if (is.logical(value)) as_outcome(value) else value
  }
  list(
    y = as_outcome(value), columns = columns,
    blueprint = list(
      label = label, call = learned$call,
      inputs = make_prototypes(inputs),
      prototype = make_prototypes(list(value))[[1]]
    )
  )
}
