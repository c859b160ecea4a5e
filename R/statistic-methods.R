#' Show a bagged statistic
#'
#' `plot()` draws a histogram of the replicates, with the bagged and the
#' unbagged value. Exact replicates are weighted by their probabilities.
#'
#' @param x A `bagwise_statistic`, from [bag_statistic()].
#' @param digits A whole number: the significant digits to print.
#' @param which A vector of the positions or names of the values to plot, side
#'   by side. `NULL` is the first three.
#' @param row.names `NULL`, or a character vector of row names.
#' @param optional A logical value, which the generic requires. It has no
#'   effect.
#' @param ... For `plot()`, graphical settings such as the strings `main` and
#'   `xlab` or the numeric vector `xlim`.
#'
#' @return `as.data.frame()` gives a data frame with a row for each of the
#'   statistic's values: its name `term`, and the numeric columns `estimate`,
#'   `mc_se`, `unbagged`, `debiased` and `debiased_mc_se`. `print()` and
#'   `plot()` return `x`, invisibly.
#' @examples
#' set.seed(1)
#' bagged <- bag_statistic(cars, function(d) coef(lm(dist ~ speed, d)), 200)
#' as.data.frame(bagged)
#' plot(bagged)
#' plot(bagged, which = "speed", xlab = "Feet for each mile an hour")
#' @export
plot.bagwise_statistic <- function(x, which = NULL, ...) {
  terms <- statistic_terms(x)
  shown <- if (is.null(which)) {
    utils::head(seq_along(terms), 3)
  } else {
    match(which, if (is.character(which)) terms else seq_along(terms))
  }
  if (length(shown) == 0 || anyNA(shown)) {
    must <- paste("positions or names among", enumerate(quote_text(terms)))
    stop_argument("which", must, which)
  }
  with_plot_style(panels = length(shown), {
    for (value in shown) {
      plot_replicates(x, value, terms[value], ...)
    }
    plot_legend(
      "bagged", "unbagged",
      shared = length(shown) > 1, col = series_colour(2), pch = NA
    )
  })
  invisible(x)
}

# An unstable statistic's few far replicates would squeeze all the others into
# one bar, so those are counted in the label and not drawn.
plot_replicates <- function(x, value, term, ...) {
  values <- x$replicates[, value]
  shares <- x$probabilities
  if (is.null(shares)) {
    shares <- rep(1 / length(values), length(values))
  }
  marks <- c(x$estimate[value], x$unbagged[value])
  breaks <- histogram_breaks(values, marks)
  bin <- findInterval(values, breaks, rightmost.closed = TRUE, left.open = TRUE)
  bars <- seq_along(breaks[-1])
  heights <- vapply(split(shares, factor(bin, bars)), sum, 0)
  beyond <- sum(!bin %in% bars)
  if (beyond > 0) {
    term <- paste0(term, " (", format_count(beyond), " off the scale)")
  }
  plot_frame(
    breaks, c(0, heights), list(xlab = term, ylab = "Share of resamples"), ...
  )
  graphics::rect(
    breaks[bars], 0, breaks[-1], heights,
    col = translucent(series_colour(), 0.5), border = NA
  )
  graphics::abline(
    v = marks, col = c(series_colour(2), reference_colour), lty = 1:2, lwd = 2.5
  )
}

histogram_breaks <- function(values, marks) {
  values <- c(values, marks)
  values <- if (any(is.finite(values))) values[is.finite(values)] else 0
  body <- stats::quantile(values, c(0.05, 0.95), names = FALSE)
  near <- diff(body) == 0 | abs(values - mean(body)) <= 2.5 * diff(body)
  ends <- range(values[near], marks[is.finite(marks)])
  if (ends[1] == ends[2]) {
    ends <- ends + c(-1, 1) * max(abs(ends[1]) / 10, ends[1] == 0)
  }
  pretty(ends, 30)
}

#' @rdname plot.bagwise_statistic
#' @export
print.bagwise_statistic <- function(x, digits = 4, ...) {
  exact <- !is.null(x$probabilities)
  times <- nrow(x$replicates)
  cat(
    "Bagged statistic: the ",
    if (x$aggregate == "function") "aggregate" else x$aggregate, " of ",
    if (exact) "all ",
    count_of(times, if (exact) "distinct resample" else "resample"),
    "\nEach has ", format_count(sum(x$size)), " of ",
    count_of(sum(x$pool), x$unit), ", drawn ",
    if (x$replace) "with" else "without", " replacement",
    if (length(x$pool) > 1) paste(" within", length(x$pool), "strata"), "\n\n",
    sep = ""
  )
  table <- as.data.frame(x)
  hidden <- c(
    if (length(x$estimate) == 1 && is.null(names(x$estimate))) "term",
    if (exact) c("mc_se", "debiased_mc_se"),
    if (all(is.na(x$debiased))) c("debiased", "debiased_mc_se")
  )
  table <- table[setdiff(names(table), hidden)]
  print(table, digits = digits, row.names = FALSE)
  if (!is.null(x$no_debiasing)) {
    reason <- paste("There is no debiased estimate where", x$no_debiasing)
    writeLines(c("", strwrap(paste0(reason, "."))))
  }
  invisible(x)
}

#' @rdname plot.bagwise_statistic
#' @export
as.data.frame.bagwise_statistic <- function(x, row.names = NULL, # nolint
                                            optional = FALSE, ...) {
  figures <- c("estimate", "mc_se", "unbagged", "debiased", "debiased_mc_se")
  data.frame(
    term = statistic_terms(x), lapply(x[figures], unname),
    row.names = row.names
  )
}

statistic_terms <- function(x) {
  count <- length(x$estimate)
  terms <- if (count == 1) "statistic" else paste("value", seq_len(count))
  named <- which(nzchar(names(x$estimate)))
  terms[named] <- names(x$estimate)[named]
  terms
}
