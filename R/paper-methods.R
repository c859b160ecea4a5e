# Printing and plotting the paper's table and figures.

#' @export
print.bagwise_paper <- function(x, ...) {
  check_dots_empty(...)
  comparison <- x$comparison
  remarks <- c("", ", does not reproduce", ", too noisy to tell")
  verdicts <- paste0(
    sprintf("%+.1f%%", 100 * (comparison$ratio - 1)),
    remarks[match(comparison$reproduced, c(TRUE, FALSE, NA))]
  )
  if (x$what == "table1") {
    labels <- list(
      target = comparison$target, n = format_count(comparison$n),
      sampling = comparison$estimator
    )
    after <- list(printed = format(comparison$printed), difference = verdicts)
    comparison[c("rmse", "rmse_se")] <- comparison[c("ours", "ours_se")]
    return(print_analysis(x, labels, "rmse", table = comparison, after = after))
  }
  if (x$what == "figure9") {
    shown <- x$table[x$table$n %in% c(10^(0:4), Inf), ]
    note <- paste0(
      "Printed bias2 at n = Inf: ", comparison$printed, " (", verdicts, ")."
    )
    labels <- list(n = format_count(shown$n))
    columns <- c(paste0("p", 1:4), "expected", "bias2")
    return(print_analysis(x, c(labels, round(shown[columns], 4)), NULL, note))
  }
  notes <- paste0(
    "Unbagged ", comparison$quantity, " as printed: ", comparison$printed,
    " (ours: ", verdicts, ")."
  )
  print_analysis(
    x, list(estimator = estimator_labels(x$table)),
    c("bias2", "variance", "member_covariance", "rmse"),
    c(explain_labels(x$table), notes)
  )
}

#' @rdname reproduce_paper
#' @export
plot.bagwise_paper <- function(x, ...) {
  switch(x$what,
    table1 = plot_paper_table(x, ...),
    figure9 = plot_discrete_estimator(x, ...),
    plot_paper_curves(x, ...)
  )
  invisible(x)
}

plot_paper_table <- function(x, ...) {
  table <- x$table
  cases <- paste0(capitalise(table$target), "\n", format_count(table$n))
  series <- 1 + (table$estimator == "bootstrap")
  at <- match(cases, unique(cases)) + 0.3 * (series - 1.5)
  labels <- list(main = x$title, xlab = "Target and n", ylab = "RMSE")
  with_plot_style({
    plot_frame(
      range(at) + c(-0.2, 0.2), c(0, band_ends(table, "ours"), table$printed),
      labels, ...,
      x_names = unique(cases)
    )
    graphics::rect(
      at - 0.14, 0, at + 0.14, table$ours,
      col = series_colour(series), border = NA
    )
    plot_estimates(at - 0.04, table, "ours", pch = NA)
    graphics::points(at + 0.04, table$printed, pch = 21, bg = "white", lwd = 2)
    plot_legend(
      c("Halves", "Bootstrap", "As printed"),
      col = c(series_colour(1:2), "black"), pch = c(15, 15, 1), lty = 0
    )
  })
}

# Figure 1 has a panel for each kind of resampling, the others for each part.
plot_paper_curves <- function(x, ...) {
  table <- x$table
  kinds <- sort(unique(table$replace))
  parts <- rep_len(x$comparison$quantity, 2)
  with_plot_style(panels = 2, {
    for (panel in 1:2) {
      printed <- table[[paste0("printed_", parts[panel])]][1]
      plot_fraction_panel(
        table[table$replace %in% c(NA, rep_len(kinds, 2)[panel]), ],
        parts[panel], table$target[1] != "constant", ...,
        title = NULL, reach = c(printed, band_ends(table, parts[panel]))
      )
      plot_reference(printed, lty = 3)
    }
    if (!"main" %in% ...names()) {
      centre <- graphics::grconvertX(0.5, "ndc")
      graphics::mtext(x$title, line = 2.4, at = centre, cex = 1.2)
    }
    plot_legend(
      c(replacement_label(kinds), "Unbagged", "Unbagged, as printed"),
      shared = TRUE,
      col = c(series_colour(1 + kinds), rep(reference_colour, 2)),
      pch = c(series_symbol(1 + kinds), NA, NA),
      lty = c(rep(1, length(kinds)), 2, 3)
    )
  })
}

plot_discrete_estimator <- function(x, ...) {
  theta <- seq(-1, 1, length.out = 101)
  likelihood <- function(theta) exp(-theta^2 / 2)
  finite <- x$table[is.finite(x$table$n), ]
  with_plot_style(panels = 2, {
    labels <- list(
      main = "Figure 9", xlab = expression(theta),
      ylab = "Likelihood per observation"
    )
    plot_frame(theta, likelihood(theta), labels, ...)
    plot_series(theta, likelihood(theta), type = "l")
    graphics::abline(v = 0, col = reference_colour, lty = 2, lwd = 2)
    plot_error_bars(
      discrete_values, 0, likelihood(discrete_values), series_colour(2)
    )
    plot_series(
      discrete_values, likelihood(discrete_values),
      series = 2, type = "p"
    )
    plot_legend(c("Likelihood", "Possible"), "Truth", pch = c(NA, 17))

    labels <- list(
      main = "Bias can grow with n", xlab = "Sample size n",
      ylab = "Squared bias", log = "x"
    )
    plot_frame(finite$n, c(0, x$table$bias2), labels, ...)
    plot_reference(x$comparison$ours)
    plot_series(finite$n, finite$bias2, type = "l")
    plot_legend("Equation (3.4)", "Infinite sample", pch = NA)
  })
}
