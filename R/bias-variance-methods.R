# Printing and plotting bias and variance.

#' @export
print.bagwise_bias_variance <- function(x, ...) {
  check_dots_empty(...)
  noise <- x$table[["noise"]][1]
  notes <- if (is.null(noise)) {
    paste(
      "One data set cannot separate squared bias from noise. The noise is the",
      "same in every row, so rows differ by their bias. The figures hold at",
      "the size of the training sets."
    )
  } else if (noise > 0) {
    paste0(
      "Noise ", if (x$total == "risk") "makes up " else "adds ",
      signif(noise, 3), if (x$total == "risk") " of " else " to ",
      "the error in predicting a new response."
    )
  }
  labels <- list(estimator = estimator_labels(x$table))
  columns <- c(x$parts, x$total, if (x$total == "mse") "rmse")
  print_analysis(x, labels, columns, c(explain_labels(x$table), notes))
}

#' @rdname decompose_bias_variance
#' @export
plot.bagwise_bias_variance <- function(x, ...) {
  if (anyDuplicated(x$table$replace)) {
    plot_fraction_curves(x$table, x$parts, x$relative, ...)
  } else {
    plot_error_parts(x, ...)
  }
  invisible(x)
}

part_titles <- c(
  bias2 = "Squared bias", bias2_plus_noise = "Squared bias + noise",
  bias = "Bias", variance = "Variance", noise = "Noise"
)

in_units <- function(label, relative) {
  if (relative) paste(label, "(relative)") else label
}

# A panel for each of `parts`, with a curve for each kind of resampling.
plot_fraction_curves <- function(table, parts, relative, ...) {
  kinds <- sort(unique(table$replace))
  with_plot_style(panels = length(parts), {
    for (part in parts) {
      plot_fraction_panel(table, part, relative, ...)
    }
    plot_replacement_legend(kinds, "Unbagged", shared = length(parts) > 1)
  })
}

# `reach` is any other height that the frame must hold.
plot_fraction_panel <- function(table, part, relative, ...,
                                title = part_titles[[part]], reach = NULL) {
  labels <- list(
    xlab = "Sampling fraction m / n", main = title,
    ylab = in_units(part_titles[[part]], relative)
  )
  se <- table[[paste0(part, "_se")]]
  plot_frame(table$fraction, c(0, reach, band_ends(table, part)), labels, ...)
  plot_reference(table[[part]][1], se[1])
  for (replace in sort(unique(table$replace))) {
    own <- which(table$replace == replace)
    plot_series(table$fraction[own], table[[part]][own], se[own], 1 + replace)
  }
}

plot_replacement_legend <- function(replace, reference, ...) {
  plot_legend(
    replacement_label(replace), reference, ...,
    col = series_colour(1 + replace), pch = series_symbol(1 + replace)
  )
}

plot_error_parts <- function(x, ...) {
  table <- x$table
  parts <- c(if (x$total == "risk") "noise", x$parts)
  measure <- if (x$total == "risk") {
    "Misclassification rate"
  } else if (x$classes && x$parts[1] == "bias2") {
    "Brier score above the noise"
  } else {
    loss_label(x$classes)
  }
  labels <- list(
    main = "Bias and variance, unbagged and bagged",
    ylab = in_units(measure, x$relative)
  )
  colours <- c(if (x$total == "risk") "grey70", series_colour(c(5, 1)))
  plot_stacked_bars(
    table, table[parts], x$total, part_titles[parts], colours, labels, ...
  )
}

# A bar of `heights` for each row of an estimator_table(), with error bars for
# its `columns` and the first one's unbagged level. A negative height hangs
# below 0.
plot_stacked_bars <- function(table, heights, columns, keys, colours, labels,
                              ...) {
  at <- seq_len(nrow(table))
  heights <- as.matrix(heights)
  reach <- c(rowSums(pmin(heights, 0)), rowSums(pmax(heights, 0)))
  ends <- unlist(lapply(columns, band_ends, table = table))
  beside <- 0.2 * (mean(seq_along(columns)) - seq_along(columns))
  with_plot_style({
    plot_frame(
      range(at) + c(-0.5, 0.5), c(reach, ends), labels, ...,
      x_names = capitalise(estimator_labels(table))
    )
    for (part in seq_len(ncol(heights))) {
      height <- heights[, part]
      before <- heights[, seq_len(part - 1), drop = FALSE]
      base <- rowSums(before * (sign(before) == sign(height)))
      graphics::rect(
        at - 0.3, base, at + 0.3, base + height,
        col = colours[part], border = "white"
      )
    }
    plot_reference(table[[columns[1]]][1])
    for (i in seq_along(columns)) {
      plot_estimates(at + beside[i], table, columns[i])
    }
    plot_legend(keys, "Unbagged", col = colours, pch = 15, lty = 0)
  })
}
