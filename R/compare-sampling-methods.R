# Printing and plotting the comparison of halves with the bootstrap.

verdict_titles <- c(
  equivalent = "Equivalent", half = "Halves are better",
  bootstrap = "The bootstrap is better", inconclusive = "Inconclusive"
)

#' @export
print.bagwise_comparison <- function(x, ...) {
  check_dots_empty(...)
  gap <- signif(x$difference, 3)
  where <- switch(x$verdict,
    equivalent = "lies within",
    inconclusive = "crosses an end of",
    "lies beyond"
  )
  notes <- c(
    paste0(
      "Half minus bootstrap: ", gap$estimate, ", with a ",
      format_percent(x$level), " interval from ", gap$lower, " to ", gap$upper,
      "."
    ),
    paste0(
      verdict_titles[[x$verdict]], ": the interval ", where, " the margin of ",
      signif(x$margin, 3), " either way (", format_percent(x$relative_margin),
      " of the bootstrap's ", x$measure, ")."
    )
  )
  print_analysis(x, x$table["sampling"], c(x$measure, "seconds"), notes)
}

#' @rdname compare_sampling
#' @export
plot.bagwise_comparison <- function(x, ...) {
  measure <- c(rmse = "RMSE", brier = "Brier score")[[x$measure]]
  with_plot_style(panels = 3, {
    plot_sampling_bars(x$table, x$measure, "Error", measure, ...)
    plot_difference(x, measure, ...)
    plot_sampling_bars(x$table, "seconds", "Time", "Seconds for one fit", ...)
  })
  invisible(x)
}

plot_sampling_bars <- function(table, column, title, measure, ...) {
  plot_frame(
    c(0.5, 2.5), c(0, band_ends(table, column)),
    list(main = title, ylab = measure), ...,
    x_names = c("Halves", "Bootstrap")
  )
  graphics::rect(
    1:2 - 0.3, 0, 1:2 + 0.3, table[[column]],
    col = series_colour(1:2), border = NA
  )
  plot_estimates(1:2, table, column)
}

plot_difference <- function(x, measure, ...) {
  gap <- x$difference
  labels <- list(
    main = verdict_titles[[x$verdict]], ylab = paste("Difference in", measure)
  )
  plot_frame(
    c(0.5, 1.5), c(gap$lower, gap$upper, 1.3 * c(-1, 1) * x$margin), labels,
    ...,
    x_names = "Halves - bootstrap"
  )
  colour <- series_colour(3)
  plot_band(c(0, 2), rep(-x$margin, 2), rep(x$margin, 2), colour)
  plot_reference(0)
  plot_error_bars(1, gap$lower, gap$upper, "black")
  graphics::points(1, gap$estimate, pch = 16, cex = 1.4)
  plot_legend(
    paste(
      format_percent(c(x$level, x$relative_margin)), c("interval", "margin")
    ),
    col = c("black", translucent(colour, 0.4)), pch = c(16, 15), lty = 1:0
  )
}
