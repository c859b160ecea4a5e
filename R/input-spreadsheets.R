# What goes wrong between a spreadsheet and a data frame. Each fault would give
# a fit that looks fine, or an error far from its cause.

check_encoding <- function(labels, name) {
  invalid <- labels[!validEnc(labels)]
  if (length(invalid) > 0) {
    stop_bagwise(
      "text",
      quote_name(name), " has text in another encoding, such as ",
      quote_text(invalid[1]), ". Read the file again with its encoding, as in ",
      "read.csv(file, fileEncoding = \"latin1\")."
    )
  }
}

# Training text as a factor, once it is clear that it holds categories. A
# factor is the user's word for that, so it gets a warning at most: read.csv()
# may have made it.
read_categories <- function(value, name, response = FALSE) {
  categories <- as_categories(value, name)
  labels <- levels(categories)
  declared <- is.factor(value)
  fault <- c(
    explain_numbers(labels, declared), explain_dates(labels, declared),
    explain_case(labels, declared), if (response) explain_markers(labels)
  )
  if (length(fault) > 0 && declared) {
    warn_bagwise("text", quote_name(name), fault[1])
  } else if (length(fault) > 0) {
    stop_bagwise(
      "text",
      quote_name(name), fault[1],
      " If these are categories as they stand, make it a factor with factor()."
    )
  }
  categories
}

not_numbers <- function(labels) {
  labels <- labels[!is.na(labels) & validEnc(labels)]
  labels[is.na(suppressWarnings(as.double(labels)))]
}

# With more labels than this, "12 kg" is a measurement and not a dose group.
few_labels <- 20

explain_numbers <- function(labels, declared) {
  digits <- "[.,]?\\d[\\d.,'\\h]*([eE][-+]?\\d+)?"
  mark <- "[^\\p{L}\\d]{0,4}"
  unit <- if (length(labels) > few_labels) "([^\\d]{1,8}\\d?)?"
  pattern <- paste0("^", mark, "(\\p{Lu}{3}\\h)?", digits, mark, unit, "$")
  numeric <- grepl(pattern, labels, perl = TRUE)
  if (sum(numeric) <= length(labels) / 2) {
    return(NULL)
  }
  odd <- not_numbers(c(labels[!numeric], labels[numeric]))
  codes <- if (declared) {
    length(odd) == 0 || length(labels) <= few_labels ||
      all(grepl("^[[(].+,.+[])]$", labels))
  } else {
    length(labels) <= 10 && all(grepl("^-?[0-9]+$", labels))
  }
  if (codes) {
    return(NULL)
  }
  paste0(
    " is text, but mostly numbers, with values such as ",
    quote_text(c(odd, labels)[1]), ". ", advise_on_number(odd[1], pattern)
  )
}

advise_on_number <- function(odd, pattern) {
  if (is.na(odd)) {
    "Convert it with as.numeric()."
  } else if (grepl("^-?[0-9]*,[0-9]+$", odd)) {
    paste(
      "For decimal commas, read the file with `dec = \",\"`. For thousands,",
      "remove the commas with gsub(), then use as.numeric()."
    )
  } else if (grepl(pattern, odd, perl = TRUE)) {
    "Remove the signs and separators with gsub(), then use as.numeric()."
  } else {
    paste(
      "If that marks a missing value, name it in read.csv()'s `na.strings`.",
      "If it is a heading or a note, remove its row and use as.numeric()."
    )
  }
}

explain_dates <- function(labels, declared) {
  pattern <- paste0(
    "^(\\d{1,4}([-/.])\\d{1,2}\\2\\d{1,4}|\\d{1,2}:\\d\\d|",
    "\\d{1,2}[- ]\\p{L}{3,9}[- ]\\d{2,4}|\\p{L}{3,9} \\d{1,2}, \\d{4})"
  )
  dates <- labels[grepl(pattern, labels, perl = TRUE)]
  if (!declared && length(dates) > length(labels) / 2) {
    paste0(
      " is text, but holds dates or times, such as ", quote_text(dates[1]),
      ". Convert it with as.Date() or as.POSIXct()."
    )
  }
}

explain_case <- function(labels, declared) {
  # In a factor, short codes such as the genotypes AA and Aa are meant.
  if (declared) {
    labels <- labels[nchar(labels) > 2]
  }
  folded <- tolower(gsub("\\h+", " ", labels, perl = TRUE))
  twin <- anyDuplicated(folded)
  if (twin > 0) {
    paste0(
      " has the values ", enumerate(quote_text(labels[folded == folded[twin]])),
      ", which differ only in letter case or spacing. If they are one ",
      "category, spell them alike, for example with tolower()."
    )
  }
}

# Among predictors such a label does no harm. In the response it is a class.
explain_markers <- function(labels) {
  markers <- c("NA", "N/A", "n/a", "#N/A", "NaN", "NULL", "?", "#VALUE!")
  found <- intersect(labels, markers)
  if (length(found) > 0) {
    paste0(
      " has the class ", quote_text(found[1]), ". If that marks a missing ",
      "value, set it to NA, or name it in read.csv()'s `na.strings`."
    )
  }
}

# Why a table lacks the columns `absent`, as a sentence, or NULL.
explain_absence <- function(absent, table) {
  columns <- table$columns
  near <- near_match(absent[1], sub("^X\\.{2,}", "", names(columns)))
  c(
    explain_separator(table), explain_title(absent, table),
    if (length(near) > 0) {
      place <- match(near, sub("^X\\.{2,}", "", names(columns)))
      paste0(" Is it ", quote_name(names(columns)[place]), "?")
    }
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
    if (sum(grepl(separator, cells, fixed = TRUE)) >= max(1, length(cells) / 3)) {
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
  empty <- logical(length(columns))
  for (j in which(!vapply(columns, is.numeric, NA, USE.NAMES = FALSE))) {
    value <- columns[[j]]
    empty[j] <- (is.logical(value) || is_category(value)) &&
      is_blank(value[1]) && is_blank(value)
  }
  empty
}

# write.csv() saves row numbers, which give the response away in a sorted file.
check_row_numbers <- function(table, predictors) {
  first <- names(table$columns)[1]
  if (length(predictors) > 1 && first %in% c("X", "...1") &&
    first %in% predictors && identical(table$columns[[1]], seq_len(table$n))) {
    warn_bagwise(
      "text",
      "The predictor ", quote_name(first), " holds the row numbers, as ",
      "write.csv() saves them. To leave it out, read the file with ",
      "`row.names = 1`."
    )
  }
}

# `rows` are the rows with a response, and `y` is that response.
check_last_row <- function(table, y, rows) {
  last <- rows[length(rows)]
  if (length(rows) >= 4 &&
    (has_summary_label(table, last) || is_total(y) ||
      is_footnote(table, y, last))) {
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
  for (column in columns[!vapply(columns, is.numeric, NA)]) {
    label <- if (is_category(column)) as.character(column[last])
    named <- grepl(pattern, label, ignore.case = TRUE, useBytes = TRUE)
    # "Average" can be a grade, but then other rows have it too.
    if (isTRUE(named) && sum(column == label, na.rm = TRUE) == 1) {
      return(TRUE)
    }
  }
  FALSE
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
