# New data, encoded as a blueprint's training data was.

encode_new <- function(blueprint, newdata) {
  fill_flags(encode_columns(blueprint, newdata), blueprint$flags)
}

encode_columns <- function(blueprint, newdata) {
  wanted <- names(blueprint$inputs)
  if (!is.data.frame(newdata)) {
    if (length(blueprint$by_position) == 1) {
      newdata <- vector_as_table(newdata)
    }
    if (is_number_matrix(newdata) && takes_plain_numbers(blueprint)) {
      return(encode_matrix(blueprint, newdata))
    }
  }
  table <- open_table(newdata, "newdata")
  if (!is.null(blueprint$by_position)) {
    names(table$columns) <- new_names(blueprint, names(table$columns))
  }
  columns <- with_one_level_warning(
    conform_columns(take_columns(table, wanted), blueprint$inputs)
  )
  if (!blueprint$features) {
    return(new_data_frame(columns, table$n))
  }
  if (table$n == 0) {
    return(matrix(0, 0, length(blueprint$names)))
  }
  if (length(blueprint$calls) > 0) {
    labels <- names(blueprint$calls)
    values <- Map(
      evaluate_call, blueprint$calls, labels,
      MoreArgs = list(columns, table$n, environment(blueprint$formula))
    )
    columns <- c(columns, values)[names(blueprint$predictors)]
    columns <- conform_columns(columns, blueprint$predictors)
  }
  bind_columns(columns, table$n)
}

takes_plain_numbers <- function(blueprint) {
  blueprint$features && length(blueprint$calls) == 0 &&
    all(vapply(blueprint$inputs, is.null, NA))
}

encode_matrix <- function(blueprint, newdata) {
  given <- new_names(blueprint, matrix_outline(newdata, "newdata")$names)
  wanted <- names(blueprint$inputs)
  places <- locate_columns(wanted, given, open_table(newdata, "newdata"))
  if (!identical(places, seq_along(given))) {
    newdata <- newdata[, places, drop = FALSE]
  }
  as_double_matrix(newdata)
}

# Training columns that had no names can only be matched by their places.
new_names <- function(blueprint, given) {
  trained <- blueprint$by_position
  if (is.null(trained)) {
    return(given)
  }
  numbered <- identical(given, fill_names(NULL, length(given)))
  if (all(trained %in% given) && !numbered) {
    return(given)
  }
  if (length(given) != length(trained)) {
    stop_bagwise(
      "absent",
      "`newdata` must have ", count_of(length(trained), "column"), ", as the ",
      "training data had, not ", length(given), "."
    )
  }
  trained
}

encode_response <- function(blueprint, newdata) {
  response <- blueprint$response
  table <- open_table(newdata, "newdata")
  columns <- take_columns(table, names(response$inputs))
  columns <- conform_columns(columns, response$inputs)
  value <- columns[[1]]
  if (!is.null(response$call)) {
    env <- environment(blueprint$formula)
    value <- evaluate_call(response$call, response$label, columns, table$n, env)
    value <- conform_column(value, response$prototype, response$label)
  }
  y <- as_outcome(value)
  check_finite_response(y, response$label)
  y
}

# Class numbers as the user's own classes.
decode_classes <- function(blueprint, codes) {
  prototype <- blueprint$response$prototype
  if (is.logical(prototype)) {
    return(as.vector(codes) == 2)
  }
  new_factor(as.integer(codes), blueprint$classes, is.ordered(prototype))
}
