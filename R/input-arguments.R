# Checks of single arguments. Each returns the value that it accepted.

stop_argument <- function(name, must, value) {
  stop_bagwise(
    "argument",
    quote_name(name), " must be ", must, ", not ", describe_value(value), "."
  )
}

is_number <- function(value) {
  is.numeric(value) && length(value) == 1 && !is.na(value)
}

check_flag <- function(value, name = deparse(substitute(value))) {
  if (!isTRUE(value) && !isFALSE(value)) {
    stop_argument(name, "TRUE or FALSE", value)
  }
  isTRUE(value)
}

# A whole number from `min` to `max`. `max = Inf` lets Inf itself through.
check_count <- function(value, min = 1, max = .Machine$integer.max,
                        name = deparse(substitute(value))) {
  if (!is_number(value) || value != round(value) || value < min) {
    stop_argument(name, paste("a whole number of at least", min), value)
  }
  if (value > max) {
    stop_argument(name, paste("at most", format_count(max)), value)
  }
  as.vector(value)
}

# A finite number from `min` to `max`; `open = TRUE` excludes both ends.
check_number <- function(value, min = -Inf, max = Inf, open = FALSE,
                         name = deparse(substitute(value))) {
  valid <- is_number(value) && is.finite(value) &&
    if (open) value > min && value < max else value >= min && value <= max
  if (!valid) {
    words <- if (open) c("above", "below") else c("of at least", "at most")
    bounds <- paste(words, c(min, max))[is.finite(c(min, max))]
    must <- trimws(paste("a finite number", enumerate(bounds)))
    stop_argument(name, must, value)
  }
  as.vector(value)
}

# One of `choices`; all of them, as in a default, stands for the first.
check_choice <- function(value, choices, name = deparse(substitute(value))) {
  if (identical(value, choices)) {
    return(choices[1])
  }
  if (!is.character(value) || length(value) != 1 || !value %in% choices) {
    listed <- enumerate(quote_text(choices), "or", most = Inf)
    stop_argument(name, paste("one of", listed), value)
  }
  value
}

check_function <- function(value, name = deparse(substitute(value))) {
  if (!is.function(value)) {
    stop_argument(name, "a function", value)
  }
  value
}

# `what` says how such an object is made, as in "a fit from bag()".
check_class <- function(value, class, what,
                        name = deparse(substitute(value))) {
  if (!inherits(value, class)) {
    stop_argument(name, what, value)
  }
  value
}

check_dots_empty <- function(..., .advice = NULL) {
  if (...length() == 0) {
    return(invisible())
  }
  given <- as.list(substitute(list(...)))[-1]
  labels <- vapply(given, function(arg) deparse(arg, nlines = 1), "")
  named <- nzchar(names(given))
  labels[named] <- names(given)[named]
  stop_bagwise(
    "unused",
    "Unused ", if (length(given) == 1) "argument " else "arguments ",
    enumerate(quote_name(labels)), ".", if (!is.null(.advice)) " ", .advice
  )
}

check_installed <- function(package, purpose) {
  if (!requireNamespace(package, quietly = TRUE)) {
    stop_bagwise(
      "package",
      purpose, " needs the ", package, " package: install.packages(\"",
      package, "\")."
    )
  }
}
