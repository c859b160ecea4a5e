# Columns of any class, reduced to a few types, and then to numbers.
#
# A "prototype" is a training column with no rows. It remembers the type and the
# levels, units or time zone to which a new column is made to conform. Plain
# numbers need none of this, and have the prototype NULL.

# Most columns are plain numbers, and skip all further work.
is_plain <- function(columns) {
  # Compiled, this loop is several times as quick as vapply().
  plain <- logical(length(columns))
  for (j in seq_along(columns)) {
    value <- columns[[j]]
    plain[j] <- is.null(attributes(value)) && is.numeric(value)
  }
  plain
}

is_plain_factor <- function(value) {
  identical(oldClass(value), "factor") && length(attributes(value)) == 2
}

read_columns <- function(columns) {
  for (j in which(!is_plain(columns))) {
    columns[[j]] <- read_column(columns[[j]], names(columns)[j])
  }
  columns
}

# Gives numbers, a matrix of them, logicals, text, a factor, a Date, a POSIXct
# or a difftime, with no other attribute.
read_column <- function(value, name) {
  if (is_plain_factor(value)) {
    return(value)
  }
  if (inherits(value, "POSIXlt")) {
    value <- as.POSIXct(value)
  }
  if (is.data.frame(value) && length(value) == 1) {
    return(read_column(value[[1]], name))
  }
  if (!typeof(value) %in% c("double", "integer", "logical", "character")) {
    stop_unreadable(value, name)
  }
  if (length(value) == NROW(value)) {
    return(read_vector(value, name))
  }
  if (!is.matrix(value) || is.character(value)) {
    stop_unreadable(value, name)
  }
  names <- list(NULL, colnames(value))
  matrix(read_numbers(value, name), nrow(value), ncol(value), dimnames = names)
}

read_vector <- function(value, name) {
  if (is.factor(value)) {
    new_factor(as.integer(value), levels(value), is.ordered(value))
  } else if (inherits(value, "Date")) {
    .Date(as.double(value))
  } else if (inherits(value, "POSIXct")) {
    .POSIXct(as.double(value), attr(value, "tzone"))
  } else if (inherits(value, "difftime")) {
    .difftime(as.double(unclass(value)), attr(value, "units"))
  } else if (is.character(value) || is.logical(value)) {
    as.vector(unclass(value))
  } else {
    read_numbers(value, name)
  }
}

# A class knows its own numbers, provided that its methods are loaded.
read_numbers <- function(value, name) {
  if (inherits(value, c("labelled", "haven_labelled"))) {
    numbers <- as.double(unclass(value))
    # SPSS files declare codes, such as -99, that mean "missing".
    numbers[numbers %in% attr(value, "na_values")] <- NA
    bounds <- attr(value, "na_range")
    numbers[which(numbers >= bounds[1] & numbers <= bounds[2])] <- NA
    return(numbers)
  }
  if (inherits(value, "integer64")) {
    check_installed("bit64", paste("Reading", quote_name(name)))
  }
  # bit64 warns where a double cannot tell two of its integers apart.
  refuse <- function(condition) stop_unreadable(value, name)
  tryCatch(as.double(value), error = refuse, warning = refuse)
}

stop_unreadable <- function(value, name) {
  what <- if (is.data.frame(value)) {
    "a data frame"
  } else if (is.list(value)) {
    "a list"
  } else {
    kind <- setdiff(class(value), "AsIs")
    paste("of class", quote_text(c(kind, typeof(value))[1]))
  }
  stop_bagwise(
    "column",
    quote_name(name), " is ", what, ", which cannot be read as one number or ",
    "category for each row. Convert it, or leave it out."
  )
}

new_factor <- function(codes, levels, ordered = FALSE) {
  attr(codes, "levels") <- levels
  class(codes) <- c(if (ordered) "ordered", "factor")
  codes
}

is_category <- function(value) {
  is.factor(value) || is.character(value)
}

describe_type <- function(value) {
  if (is.matrix(value)) {
    paste("a matrix of", count_of(ncol(value), "column"))
  } else if (is_category(value)) {
    "categories (text or a factor)"
  } else if (is.logical(value)) {
    "logical values"
  } else if (is.object(value)) {
    paste(class(value)[1], "values")
  } else {
    "numbers"
  }
}

make_prototypes <- function(columns) {
  prototypes <- vector("list", length(columns))
  for (j in which(!is_plain(columns))) {
    prototypes[[j]] <- take_rows(columns[[j]], integer())
  }
  stats::setNames(prototypes, names(columns))
}

conform_columns <- function(columns, prototypes) {
  plain <- is_plain(columns)
  for (j in seq_along(columns)) {
    ready <- if (plain[j]) {
      is.null(prototypes[[j]])
    } else {
      is.factor(columns[[j]]) &&
        identical(attributes(columns[[j]]), attributes(prototypes[[j]]))
    }
    if (!ready) {
      name <- names(prototypes)[j]
      columns[[j]] <- conform_column(columns[[j]], prototypes[[j]], name)
    }
  }
  columns
}

conform_column <- function(value, prototype, name) {
  if (is.factor(prototype) && is_category(value) && is.null(dim(value))) {
    return(match_levels(value, prototype, name))
  }
  conform_type(read_column(value, name), prototype, name)
}

conform_type <- function(value, prototype, name) {
  if (inherits(prototype, "Date") && is_category(value)) {
    value <- read_iso_dates(as.character(value))
  }
  if (describe_type(value) != describe_type(prototype)) {
    # R gives a lone NA, and a column of blank cells, whatever type it likes.
    if (is_blank(value)) {
      return(missing_column(prototype, NROW(value)))
    }
    stop_changed_type(value, prototype, name)
  }
  match_prototype(value, prototype, name)
}

missing_column <- function(prototype, n) {
  prototype <- if (is.null(prototype)) double() else prototype
  value <- take_rows(prototype, rep(NA_integer_, n))
  if (missing_level %in% levels(value)) {
    value[] <- missing_level
  }
  value
}

# `value` has the prototype's type, and takes its levels, units or time zone.
match_prototype <- function(value, prototype, name) {
  if (is.factor(prototype)) {
    value <- match_levels(value, prototype, name)
  } else if (is.character(prototype)) {
    value <- as.character(value)
  } else if (inherits(prototype, "difftime")) {
    units(value) <- units(prototype)
  } else if (inherits(prototype, "POSIXct")) {
    attr(value, "tzone") <- attr(prototype, "tzone")
  } else if (is.matrix(prototype)) {
    value <- match_matrix_columns(value, colnames(prototype), name)
  }
  value
}

is_blank <- function(value) {
  if (is_category(value)) {
    value <- tidy_labels(unique(as.character(value)))
  }
  all(is.na(value))
}

stop_changed_type <- function(value, prototype, name) {
  odd <- if (is_category(value) && is.null(prototype)) {
    not_numbers(tidy_labels(unique(as.character(value))))
  } else if (is_category(value) && inherits(prototype, "Date")) {
    not_iso_dates(unique(value))
  }
  stop_bagwise(
    "type",
    quote_name(name), " held ", describe_type(prototype), " in the training ",
    "data, but holds ", describe_type(value), " in the new data",
    if (length(odd) > 0) paste(", such as", quote_text(odd[1])), "."
  )
}

match_matrix_columns <- function(value, wanted, name) {
  given <- colnames(value)
  if (is.null(wanted) || is.null(given) || identical(wanted, given)) {
    return(value)
  }
  value[, locate_columns(wanted, given, list(argument = name)), drop = FALSE]
}

# The encoded table: numbers as they are, and categories as codes from 1.
bind_columns <- function(columns, n) {
  for (j in seq_along(columns)) {
    if (is.logical(columns[[j]])) columns[[j]] <- columns[[j]] + 1L
  }
  # The leading double() stops unlist() from merging factors, and fixes the
  # type, so that the cells are copied once.
  x <- unlist(c(list(double()), columns), use.names = FALSE)
  dim(x) <- c(n, length(x) / n)
  x
}

column_widths <- function(columns) {
  widths <- rep(1L, length(columns))
  for (j in which(vapply(columns, is.matrix, NA, USE.NAMES = FALSE))) {
    widths[j] <- ncol(columns[[j]])
  }
  widths
}

# What each column of the encoded table is. A matrix gives several columns,
# unless it is to stay whole, as it does in a data frame.
describe_columns <- function(prototypes, split_matrices = TRUE) {
  count <- length(prototypes)
  labels <- as.list(names(prototypes))
  kinds <- rep("numeric", count)
  levels <- vector("list", count)
  for (j in which(!vapply(prototypes, is.null, NA, USE.NAMES = FALSE))) {
    value <- prototypes[[j]]
    if (is.matrix(value) && split_matrices) {
      parts <- colnames(value, do.NULL = FALSE, prefix = "")
      labels[[j]] <- paste0(labels[[j]], parts, recycle0 = TRUE)
    } else if (is_category(value) || is.logical(value)) {
      kinds[j] <- if (is.ordered(value)) "ordered" else "factor"
      levels[j] <- list(
        if (is.logical(value)) c("FALSE", "TRUE") else levels(value)
      )
    }
  }
  source <- rep(seq_len(count), lengths(labels))
  list(
    names = make.unique(as.character(unlist(labels))), kinds = kinds[source],
    levels = levels[source], sources = as.character(names(prototypes))[source]
  )
}
