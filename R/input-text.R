# Text that is not the categories it seems to be: numbers and dates that
# read.csv() could not read, and one label spelled in two ways.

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
    if (!declared || length(labels) > few_labels) {
      counts <- tabulate(categories, length(labels))
      c(explain_numbers(labels, counts, declared), explain_dates(labels))
    },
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

# Which columns name their rows. Such a column fits any response perfectly,
# which hides the other predictors, and says nothing of a new row.
is_identifier <- function(columns) {
  found <- logical(length(columns))
  for (j in which(!is_plain(columns))) {
    value <- read_iso_dates(columns[[j]])
    labels <- if (is.character(value)) value else attr(value, "levels")
    found[j] <- length(labels) > max(few_labels, length(value) / 2) &&
      never_repeats(value, names(columns)[j])
  }
  found
}

never_repeats <- function(value, name) {
  repeats_at_once <- sum(duplicated(value[1:few_labels])) > few_labels / 2
  if (repeats_at_once || is.ordered(value) || is.matrix(value)) {
    return(FALSE)
  }
  codes <- as.integer(as_categories(value, name))
  # Distinct text may also be misread numbers, which read_categories() refuses.
  !anyDuplicated(codes, NA) &&
    nlevels(read_categories(value, name)) > length(value) / 2
}

not_numbers <- function(labels) {
  labels <- labels[!is.na(labels) & validEnc(labels)]
  labels[is.na(suppressWarnings(as.double(labels)))]
}

# With more labels than this, "12 kg" is a measurement and not a dose group.
few_labels <- 20

# The labels of a short scale: "3", "3+", "< 18" and "18-24".
count_or_band <- "^([<>]=? ?)?-?\\d+(\\+| ?- ?\\d+)?$"

explain_numbers <- function(labels, counts, declared) {
  digits <- "[.,]?\\d[\\d.,'\\h]*([eE][-+]?\\d+)?"
  mark <- "[^\\p{L}\\d]{0,4}"
  unit <- if (length(labels) > few_labels) "([^\\d]{1,8}[23]?)?"
  pattern <- paste0("^", mark, "(\\p{Lu}{3}\\h)?", digits, mark, unit, "$")
  numeric <- grepl(pattern, labels, perl = TRUE)
  nearly_all_rows <- sum(counts[numeric]) > 0.9 * sum(counts)
  if (sum(numeric) <= length(labels) / 2 && !nearly_all_rows) {
    return(NULL)
  }
  odd <- not_numbers(c(labels[!numeric], labels[numeric]))
  codes <- if (declared) {
    length(odd) == 0 || all(grepl("^[[(].+,.+[])]$", labels))
  } else {
    length(labels) <= 10 && all(grepl(count_or_band, labels, perl = TRUE))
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
    "Rewrite such values as plain numbers with gsub(), then use as.numeric()."
  } else {
    paste(
      "If that marks a missing value, name it in read.csv()'s `na.strings`.",
      "If it is a heading or a note, remove its row and use as.numeric()."
    )
  }
}

# Text in the year-month-day form of write.csv(), which has only one reading, as
# dates. Any other column comes back as it is.
read_iso_dates <- function(value) {
  if (!is.character(value) ||
        length(not_iso_dates(utils::head(value, few_labels))) > 0) {
    return(value)
  }
  raw <- unique(value)
  labels <- tidy_labels(raw)
  dates <- parse_iso_dates(labels)
  if (all(is.na(dates)) || any(is.na(dates) & !is.na(labels))) {
    return(value)
  }
  dates[match(value, raw)]
}

not_iso_dates <- function(text) {
  labels <- tidy_labels(text)
  labels[is.na(parse_iso_dates(labels)) & !is.na(labels)]
}

parse_iso_dates <- function(labels) {
  dates <- .Date(rep(NA_real_, length(labels)))
  shaped <- grepl("^\\d{4}-\\d\\d-\\d\\d$", labels, useBytes = TRUE)
  if (any(shaped)) {
    dates[shaped] <- as.Date(labels[shaped], "%Y-%m-%d")
  }
  dates
}

explain_dates <- function(labels) {
  pattern <- paste0(
    "^(\\d{1,4}([-/.])\\d{1,2}\\2\\d{1,4}|\\d{1,2}:\\d\\d|",
    "\\d{1,2}[- ]\\p{L}{3,9}[- ]\\d{2,4}|\\p{L}{3,9} \\d{1,2}, \\d{4})"
  )
  dates <- labels[grepl(pattern, labels, perl = TRUE)]
  if (length(dates) <= length(labels) / 2) {
    return(NULL)
  }
  odd <- not_iso_dates(labels)
  if (length(odd) %in% seq_len(length(labels) / 2)) {
    return(paste0(
      " is text, but holds dates, apart from values such as ",
      quote_text(odd[1]), ". Correct those or, if they mark a missing value, ",
      "name them in read.csv()'s `na.strings`."
    ))
  }
  paste0(
    " is text, but holds dates or times, such as ", quote_text(dates[1]),
    ". Convert it with as.Date() or as.POSIXct()."
  )
}

explain_case <- function(labels, declared) {
  # In a factor, short codes such as the genotypes AA and Aa are meant.
  if (declared) {
    labels <- labels[nchar(labels) > 2]
  }
  if (length(labels) < 2) {
    return(NULL)
  }
  folded <- tolower(gsub("(?<=.)[.]$|(?<=\\s)\\s", "", labels, perl = TRUE))
  twin <- anyDuplicated(folded)
  if (twin > 0) {
    paste0(
      " has the values ", enumerate(quote_text(labels[folded == folded[twin]])),
      ", which differ only in case, spacing or a full stop. If they are one ",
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
