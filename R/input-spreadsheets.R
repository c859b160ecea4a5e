# What goes wrong between a spreadsheet and a data frame. Each fault would give
# a fit that looks fine, or an error far from its cause.

# Why a table lacks the columns `absent`, as a sentence, or NULL.
explain_absence <- function(absent, table) {
  names <- names(table$columns)
  # read.csv() can turn a byte order mark into this prefix.
  bare <- sub("^X\\.{2,}", "", names, useBytes = TRUE)
  near <- names[match(near_match(absent[1], bare), bare)]
  c(
    explain_separator(table), explain_title(absent, table),
    if (length(near) > 0) paste0(" Is it ", quote_name(near), "?")
  )[1]
}

# The text in the first rows of a table, row names included.
top_cells <- function(table) {
  text <- Filter(is_category, c(list(table$row_names), table$columns))
  cells <- unlist(lapply(text, function(column) {
    as.character(utils::head(column, 10))
  }))
  cells <- tidy_labels(as.character(cells))
  cells[!is.na(cells) & validEnc(cells)]
}

explain_separator <- function(table) {
  if (length(table$columns) != 1) {
    return(NULL)
  }
  cells <- top_cells(table)
  for (separator in c(";", "\t", "|")) {
    holders <- sum(grepl(separator, cells, fixed = TRUE))
    if (holders >= max(1, length(cells) / 3)) {
      return(paste0(
        " It has one column, with ", quote_text(separator), " inside its ",
        "values: read the file with `sep = ", quote_text(separator), "`",
        if (separator == ";") ", or with read.csv2()", "."
      ))
    }
  }
}

explain_title <- function(absent, table) {
  cells <- top_cells(table)
  if (any(absent %in% c(cells, make.names(cells)))) {
    paste(
      " The header seems to be among the rows: if the file has a title above",
      "it, pass over that with read.csv()'s `skip`."
    )
  }
}

# read.csv() turns a sheet's empty columns into these.
is_empty_column <- function(columns) {
  empty <- !vapply(columns, is.numeric, NA, USE.NAMES = FALSE)
  empty[empty] <- is.na(tidy_labels(text_in_row(columns[empty], 1)))
  empty[empty] <- vapply(columns[empty], function(value) {
    (is.logical(value) || is_category(value)) && is_blank(value)
  }, NA)
  empty
}

# One row's label in each column; NA where the column does not hold categories.
text_in_row <- function(columns, row) {
  vapply(columns, function(value) {
    if (is.character(value)) {
      value[row]
    } else if (is.factor(value)) {
      attr(value, "levels")[.subset(value, row)]
    } else {
      NA_character_
    }
  }, "", USE.NAMES = FALSE)
}

# write.csv() saves row numbers, which give the response away in a sorted file.
# Gives the name of their column, or NULL. Rows may have been filtered or
# sorted, before or after saving.
row_number_column <- function(table) {
  name <- names(table$columns)[1]
  if (length(table$columns) < 3 || !name %in% c("X", "...1")) {
    return(NULL)
  }
  value <- table$columns[[1]]
  numbers <- if (is.null(table$row_names)) seq_len(table$n) else table$row_names
  # readr's name is unmistakable, but X may be a coordinate.
  likely <- name != "X" ||
    table$n > few_labels && !"Y" %in% names(table$columns)
  if (identical(value, numbers) || likely && are_distinct_counts(value)) name
}

are_distinct_counts <- function(value) {
  is.numeric(value) && isTRUE(all(value >= 0 & value %% 1 == 0)) &&
    !anyDuplicated(value)
}

# `rows` are the rows with a response, and `y` is that response.
check_last_row <- function(table, y, rows) {
  last <- rows[length(rows)]
  if (length(rows) < 4) {
    return(invisible())
  }
  labelled <- has_summary_label(table, last)
  if (labelled || is_total(y) || is_footnote(table, y, last)) {
    stop_bagwise(
      "summary_row",
      "Row ", last, " of ", quote_name(table$argument), ", the last, looks ",
      "like a total or a note, not an observation. Remove it, or move it up ",
      "if it is an observation."
    )
  }
}

has_summary_label <- function(table, last) {
  pattern <- "^\\s*((grand |sub-? ?)?totals?|sum|average|mean):?\\s*$"
  columns <- c(list(table$row_names), table$columns)
  columns <- columns[!is_plain(columns)]
  labels <- text_in_row(columns, last)
  named <- grep(pattern, labels, TRUE, perl = TRUE, useBytes = TRUE)
  # "Average" can be a grade, but then other rows have it too.
  any(vapply(named, function(j) {
    sum(columns[[j]] == labels[j], na.rm = TRUE) == 1
  }, NA))
}

is_total <- function(y) {
  if (!is.double(y) || length(y) < 8) {
    return(FALSE)
  }
  total <- y[length(y)]
  # The further conditions rule out chance, as in sparse counts.
  abs(sum(y) - 2 * total) < 1e-6 * abs(total) &&
    sum(abs(y) >= abs(total)) == 1 && sum(y != 0) >= 6
}

# A note under the table, when the classes are in its first column.
is_footnote <- function(table, y, last) {
  is.factor(y) && length(table$columns) > 2 &&
    sum(unclass(y) == unclass(y)[length(y)]) == 1 &&
    all(vapply(table$columns[-1], function(column) {
      is_blank(take_rows(column, last))
    }, NA))
}
