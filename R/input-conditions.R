# Errors, warnings and messages, each with a class and the user's own call.

# `kind` becomes the class "bagwise_error_<kind>"; `...` is pasted together.
stop_bagwise <- function(kind, ...) {
  stop(new_condition("error", kind, paste0(...)))
}

warn_bagwise <- function(kind, ...) {
  warning(new_condition("warning", kind, paste0(...)))
}

inform_bagwise <- function(kind, ...) {
  message(new_condition("message", kind, paste0(..., "\n")))
}

new_condition <- function(type, kind, text) {
  family <- paste0("bagwise_", type)
  structure(
    list(message = text, call = user_call()),
    class = c(paste0(family, "_", kind), family, type, "condition")
  )
}

# The outermost call into the package is the one that the user wrote.
user_call <- function() {
  package <- topenv(environment(user_call))
  for (frame in seq_len(sys.nframe())) {
    if (identical(environment(sys.function(frame)), package)) {
      return(sys.call(frame))
    }
  }
}

# A value as it should read after "not" in an error.
describe_value <- function(value) {
  if (is.null(value)) {
    "NULL"
  } else if (is.function(value)) {
    "a function"
  } else if (is.object(value) || !is.atomic(value)) {
    paste0("an object of class ", quote_text(class(value)[1]))
  } else if (is.matrix(value)) {
    paste("a", mode(value), "matrix of", nrow(value), "by", ncol(value))
  } else if (length(value) != 1) {
    paste("a", mode(value), "vector of length", length(value))
  } else if (is.character(value)) {
    quote_text(value)
  } else {
    format(value, digits = 15)
  }
}

quote_text <- function(text) {
  encodeString(text, quote = "\"")
}

quote_name <- function(name) {
  paste0("`", name, "`")
}

# "a, b and c", cut short after `most` items.
enumerate <- function(items, last = "and", most = 5) {
  if (length(items) > most) {
    items <- c(items[seq_len(most)], paste(length(items) - most, "more"))
  }
  if (length(items) < 2) {
    return(paste(items, collapse = ""))
  }
  paste(toString(items[-length(items)]), last, items[length(items)])
}

format_count <- function(count) {
  format(count, big.mark = ",", scientific = FALSE, trim = TRUE)
}

# "1 row", "2,000 rows".
count_of <- function(count, one, many = paste0(one, "s")) {
  paste(format_count(count), if (count == 1) one else many)
}
