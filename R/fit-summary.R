#' Print and summarise an ensemble
#'
#' `print()` shows what was fitted and its out-of-bag error. `summary()` adds
#' the spread of the residuals or a table of the classes, and the coefficients
#' where members have them.
#'
#' @param object A fit from [bag()].
#' @param x A fit from [bag()], or its summary.
#' @param digits A whole number: the significant digits to show.
#' @param ... Must be empty for `summary()`; ignored by `print()`.
#' @return `print()` gives `x`, invisibly. `summary()` gives a list of class
#'   `bagwise_summary`, which includes:
#'
#' * `error`: a data frame of each out-of-bag `measure`, its `estimate`, and its
#'   `se` over the rows, or over the groups where there are groups.
#' * `r_squared` and `residuals` (their quartiles), for regression.
#' * `confusion`: for classification, a table that counts the rows by their
#'   observed and out-of-bag class. Past six classes it prints as a line for
#'   each.
#' * `coefficients`: `NULL`, or a data frame of each `term`, its bagged
#'   `estimate`, that estimate's Monte Carlo error `mc_se`, its `sd` over the
#'   members, and the share of members that `selected` it.
#' @examples
#' set.seed(1)
#' summary(bag(Species ~ ., iris))
#'
#' stepwise <- function(formula, data) step(lm(formula, data), trace = 0)
#' summary(bag(mpg ~ wt + hp + qsec + drat, mtcars, stepwise, times = 20))
#' @export
summary.bagwise_fit <- function(object, ...) {
  check_dots_empty(...)
  check_fit(object)
  result <- fit_overview(object)
  y <- object$task$y
  centre <- oob_centre(object)
  if (is_classifier(object)) {
    predicted <- factor(top_class(centre), seq_len(nlevels(y)), levels(y))
    result$confusion <- table(observed = y, predicted = predicted)
  } else {
    result$residuals <- stats::quantile(y - centre, na.rm = TRUE)
  }
  result["coefficients"] <- list(coefficient_table(object))
  structure(result, class = "bagwise_summary")
}

fit_overview <- function(fit) {
  scores <- oob_scores(fit)
  task <- fit$task
  unscored <- which(fit$oob$count == 0)
  list(
    call = fit$call, learner = format(fit$learner),
    members = length(fit$members),
    aggregate = if (is.function(fit$aggregate)) "custom" else fit$aggregate,
    sampling = describe_design(fit), classes = task$blueprint$classes,
    rows = length(task$y), left_out = task$n_data - length(task$y),
    predictors = length(unique(task$blueprint$sources)),
    unscored = length(unscored), never_oob = count_never_out(fit, unscored),
    error = data.frame(
      measure = names(scores$estimate), estimate = unname(scores$estimate),
      se = unname(scores$se)
    ),
    r_squared = if (!is_classifier(fit)) oob_r_squared(fit)
  )
}

# How many of `rows` are in every resample. On the others, every member that
# left them out abstained.
count_never_out <- function(fit, rows) {
  for (i in seq_along(fit$members)) {
    if (length(rows) == 0) break
    rows <- rows[member_counts(fit$bags, i)[rows] > 0]
  }
  length(rows)
}

describe_design <- function(fit) {
  bags <- fit$bags
  if (!is.null(bags$resamples)) {
    return("your own resamples")
  }
  unit <- if (is.null(fit$task$groups)) "row" else "group"
  paste0(
    format_count(sum(bags$size)), " of ", count_of(sum(bags$pool), unit),
    if (bags$replace) " with" else " without", " replacement",
    if (!is.null(fit$task$strata)) {
      paste(", in", count_of(length(bags$pool), "stratum", "strata"))
    }
  )
}

#' @rdname summary.bagwise_fit
#' @export
print.bagwise_fit <- function(x, digits = 3, ...) {
  check_fit(x)
  print_overview(fit_overview(x), digits)
  invisible(x)
}

#' @rdname summary.bagwise_fit
#' @export
print.bagwise_summary <- function(x, digits = 3, ...) {
  print_overview(x, digits)
  if (x$unscored < x$rows && is.null(x$classes)) {
    cat("\nOut-of-bag residuals:\n")
    print(x$residuals, digits = digits)
  } else if (x$unscored < x$rows) {
    cat("\nOut-of-bag classes:\n")
    print_confusion(x$confusion, digits)
  }
  if (!is.null(x$coefficients)) {
    cat("\nCoefficients over the members:\n")
    print(x$coefficients, digits = digits, row.names = FALSE)
  }
  invisible(x)
}

# A table of many classes would wrap over screens, so each gets one line.
print_confusion <- function(confusion, digits, most = 6) {
  if (nrow(confusion) <= most) {
    return(print(confusion))
  }
  mistakes <- unclass(confusion)
  diag(mistakes) <- 0L
  rows <- rowSums(confusion)
  wrong <- rowSums(mistakes)
  usual <- colnames(mistakes)[top_class(mistakes)]
  lines <- data.frame(
    class = rownames(confusion), rows = rows, error = wrong / rows,
    "most often taken for" = ifelse(wrong > 0, usual, ""),
    check.names = FALSE
  )
  print(lines[rows > 0, ], digits = digits, row.names = FALSE)
}

print_overview <- function(overview, digits) {
  check_count(digits, max = 22)
  job <- if (is.null(overview$classes)) "regression" else "classification"
  lines <- c(
    Call = if (!is.null(overview$call)) describe_call(overview$call),
    Learner = overview$learner,
    Data = describe_data(overview),
    Resamples = overview$sampling,
    Aggregation = overview$aggregate,
    describe_errors(overview, digits)
  )
  cat("Bagged ", job, " with ", count_of(overview$members, "member"), "\n",
      sep = "")
  labels <- paste0("  ", format(paste0(names(lines), ":")), " ")
  margin <- strrep(" ", nchar(labels[1]))
  for (i in seq_along(lines)) {
    wrapped <- strwrap(lines[i], getOption("width") - nchar(margin))
    writeLines(paste0(c(labels[i], rep(margin, length(wrapped) - 1)), wrapped))
  }
}

describe_call <- function(call) {
  shorten(paste(trimws(deparse(call, nlines = 5)), collapse = " "), 150)
}

shorten <- function(text, width) {
  long <- nchar(text, "width") > width
  text[long] <- paste0(strtrim(text[long], width - 3), "...")
  text
}

describe_data <- function(overview) {
  toString(c(
    paste0(
      count_of(overview$rows, "row"),
      if (overview$left_out > 0) {
        paste0(" (", format_count(overview$left_out), " more left out)")
      }
    ),
    count_of(overview$predictors, "predictor"),
    if (!is.null(overview$classes)) {
      count_of(length(overview$classes), "class", "classes")
    }
  ))
}

describe_errors <- function(overview, digits) {
  number <- function(values, digits) {
    vapply(
      signif(values, digits), format, "",
      digits = digits, big.mark = ",", scientific = 5
    )
  }
  error <- overview$error
  labels <- c(mse = "MSE", error = "error", brier = "Brier")[error$measure]
  lines <- paste0(
    number(error$estimate, digits),
    " (standard error ", number(error$se, 2), ")"
  )
  names(lines) <- paste("Out-of-bag", labels)
  c(
    if (overview$unscored < overview$rows) lines,
    "Out-of-bag R^2" = if (is_number(overview$r_squared)) {
      number(overview$r_squared, digits)
    },
    "Never out of bag" = if (overview$never_oob > 0) {
      count_of(overview$never_oob, "row")
    },
    "Abstained on" = if (overview$unscored > overview$never_oob) {
      count_of(overview$unscored - overview$never_oob, "out-of-bag row")
    }
  )
}
