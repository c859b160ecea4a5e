# A user's table as a plain named list of columns, and columns found by name.

# Returns list(columns, n, row_names). `argument` is the table's name in errors.
open_table <- function(data, argument) {
  if (is.data.frame(data)) {
    n <- .row_names_info(data, 2L)
    check_table_size(n, length(data), quote_name(argument))
    columns <- .subset(data, seq_along(data))
    row_names <- if (.row_names_info(data) > 0) attr(data, "row.names")
  } else if (is.atomic(data) && is.matrix(data)) {
    n <- nrow(data)
    check_table_size(n, ncol(data), quote_name(argument))
    columns <- lapply(seq_len(ncol(data)), function(j) unname(data[, j]))
    names(columns) <- colnames(data)
    row_names <- rownames(data)
  } else if (is_column_list(data)) {
    n <- NROW(data[[1]])
    check_table_size(n, length(data), quote_name(argument))
    columns <- data
    row_names <- NULL
  } else {
    stop_argument(argument, "a data frame or a dense matrix", data)
  }
  names(columns) <- fill_names(names(columns), length(columns))
  list(columns = columns, n = n, row_names = row_names, argument = argument)
}

is_column_list <- function(data) {
  is.list(data) && !is.object(data) && !is.null(names(data)) &&
    length(unique(vapply(data, NROW, 0))) == 1
}

# A lone vector is a table of one column.
vector_as_table <- function(data) {
  if (is.atomic(data) && !is.null(data) && length(dim(data)) < 2) {
    return(new_data_frame(list(data), length(data)))
  }
  data
}

new_data_frame <- function(columns, n) {
  structure(columns, class = "data.frame", row.names = .set_row_names(n))
}

# The encoded table is such a matrix already, so it need not be taken apart.
is_number_matrix <- function(data) {
  is.matrix(data) && is.numeric(data) && !is.object(data)
}

# A column with no name is called after its place: x1, x2 and so on.
fill_names <- function(names, count) {
  if (is.null(names)) {
    return(sprintf("x%d", seq_len(count)))
  }
  blank <- is.na(names) | !nzchar(names)
  if (any(blank)) {
    filled <- make.unique(c(unique(names[!blank]), paste0("x", which(blank))))
    names[blank] <- utils::tail(filled, sum(blank))
  }
  names
}

# The places of the columns `wanted` among `names`. `table` is evaluated only
# to explain a failure.
locate_columns <- function(wanted, names, table) {
  places <- match(wanted, names)
  if (anyNA(places)) {
    absent <- unique(wanted[is.na(places)])
    stop_bagwise(
      "absent",
      quote_name(table$argument), " has no ",
      if (length(absent) == 1) "column " else "columns ",
      enumerate(quote_name(absent)), ".", explain_absence(absent, table)
    )
  }
  if (anyDuplicated(names)) {
    repeated <- intersect(wanted, names[duplicated(names)])
    if (length(repeated) > 0) {
      stop_bagwise(
        "names",
        quote_name(table$argument), " has more than one column named ",
        enumerate(quote_name(repeated)), ". Give each column its own name."
      )
    }
  }
  places
}

take_columns <- function(table, wanted) {
  table$columns[locate_columns(wanted, names(table$columns), table)]
}

# Rows of a vector, a matrix or a data frame; `rows = NULL` is all of them.
take_rows <- function(value, rows) {
  if (is.null(rows)) {
    value
  } else if (is.data.frame(value)) {
    new_data_frame(lapply(value, take_rows, rows), length(rows))
  } else if (is.matrix(value)) {
    value[rows, , drop = FALSE]
  } else {
    value[rows]
  }
}

# The values of `weights`, `strata` or `groups`, given as a bare column name, a
# string that names a column, or an expression. Values that are a column of
# `data` carry its name, so that the formula's `.` can leave it out.
resolve_column <- function(expr, data, env, name) {
  if (is.null(expr)) {
    return(NULL)
  }
  table <- if (!missing(data) && !is.null(data)) {
    open_table(vector_as_table(data), "data")
  }
  known <- names(table$columns)
  value <- tryCatch(
    eval(expr, table$columns[intersect(all.vars(expr), known)], env),
    error = function(error) {
      stop_bagwise(
        "argument",
        quote_name(name), " must be a column of the data or a vector: ",
        conditionMessage(error), "."
      )
    }
  )
  if (names_a_column(value, table)) {
    expr <- value
    value <- take_columns(table, value)[[1]]
  }
  for (column in intersect(mentioned_names(expr), known)) {
    if (identical(table$columns[[column]], value)) {
      attr(value, "bagwise_column") <- column
    }
  }
  value
}

# In a table of one row, a string may be that row's own value.
names_a_column <- function(value, table) {
  is.character(value) && length(value) == 1 && !is.null(table) &&
    (table$n != 1 || value %in% names(table$columns))
}

# The names and strings in a short expression: `w`, `d$w` and `d[["w"]]` all
# mention w.
mentioned_names <- function(expr) {
  if (is.call(expr)) {
    c(all.vars(expr), unlist(Filter(is.character, as.list(expr))))
  } else if (is.name(expr) || is.character(expr)) {
    as.character(expr)
  }
}
