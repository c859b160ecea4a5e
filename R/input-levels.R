# Categories: their labels, their order, and new values matched to them.

# Spaces around a label mean nothing, and a blank cell is a missing value.
tidy_labels <- function(labels) {
  # Outside UTF-8, the byte of a no-break space can be part of a letter.
  space <- if (l10n_info()$`UTF-8`) "[\\h\\v]" else "[ \t\r\n]"
  margins <- paste0("^", space, "+|", space, "+$")
  valid <- validEnc(labels)
  labels[valid] <- gsub(margins, "", labels[valid], perl = TRUE)
  labels[!nzchar(labels)] <- NA
  labels
}

# The label of the level that addNA() makes, which is a category like any other.
missing_level <- "<NA>"

# By code point, so that a fit is the same in every locale.
sort_text <- function(text) {
  text[order(enc2utf8(text), method = "radix")]
}

# Text or a factor, as a factor with tidy labels. A factor keeps its order.
as_categories <- function(value, name) {
  raw <- if (is.factor(value)) levels(value) else unique(value)
  check_encoding(raw, name)
  labels <- tidy_labels(raw)
  if (is.factor(value)) {
    labels[is.na(raw)] <- missing_level
  }
  levels <- unique(labels[!is.na(labels)])
  if (is.factor(value)) {
    if (identical(levels, raw)) {
      return(value)
    }
    places <- as.integer(value)
  } else {
    levels <- sort_text(levels)
    places <- match(value, raw)
  }
  new_factor(match(labels, levels)[places], levels, is.ordered(value))
}

# A model knows nothing of a level with no rows, unless its place in an order.
drop_unused_levels <- function(value) {
  if (!is.factor(value) || is.ordered(value)) {
    return(value)
  }
  used <- tabulate(value, nlevels(value)) > 0
  if (all(used)) {
    return(value)
  }
  new_factor(cumsum(used)[as.integer(value)], levels(value)[used])
}

match_levels <- function(value, prototype, name) {
  levels <- attr(prototype, "levels")
  raw <- if (is.factor(value)) levels(value) else unique(unclass(value))
  places <- if (is.factor(value)) as.integer(value) else match(value, raw)
  found <- match(raw, levels)
  codes <- found[places]
  if (anyNA(codes)) {
    odd <- which(is.na(found) & !is.na(raw) & tabulate(places, length(raw)) > 0)
    labels <- tidy_labels(raw[odd])
    found[odd] <- match(labels, tidy_labels(levels))
    warn_unseen(raw[odd][is.na(found[odd]) & !is.na(labels)], levels, name)
    codes <- found[places]
    codes[is.na(codes)] <- match(missing_level, levels)
  }
  new_factor(codes, levels, is.ordered(prototype))
}

warn_unseen <- function(unseen, levels, name) {
  if (length(unseen) == 0) {
    return(invisible())
  }
  shown <- quote_text(unseen)
  for (i in seq_len(min(length(unseen), 5))) {
    near <- near_match(unseen[i], levels)
    if (length(near) > 0) {
      shown[i] <- paste0(shown[i], " (is it ", quote_text(near), "?)")
    }
  }
  warn_bagwise(
    "level",
    quote_name(name), " has ", count_of(length(unseen), "level"),
    " not seen in training, treated as missing: ", enumerate(shown), "."
  )
}

# A split of a table with rare levels has unseen ones in many columns, and R
# hides more than ten warnings. They are joined, a line for each column.
with_one_level_warning <- function(code) {
  lines <- NULL
  value <- withCallingHandlers(code, bagwise_warning_level = function(warning) {
    lines <<- c(lines, conditionMessage(warning))
    invokeRestart("muffleWarning")
  })
  if (length(lines) > 0) {
    warn_bagwise("level", paste(lines, collapse = "\n"))
  }
  value
}

# The choice that differs from `text` only in case, spaces and punctuation, or
# by a slip of one letter in a word.
near_match <- function(text, choices) {
  choices <- choices[validEnc(choices)]
  if (!validEnc(text)) {
    return(character())
  }
  essence <- function(words) gsub("[[:space:][:punct:]]", "", tolower(words))
  text <- essence(text)
  distance <- utils::adist(text, essence(choices))
  best <- which.min(distance)
  choices[best][distance[best] <= (nchar(text) >= 4)]
}
