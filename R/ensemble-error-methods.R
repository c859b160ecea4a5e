# Printing and plotting the error against the number of members.

#' @export
print.bagwise_ensemble_error <- function(x, ...) {
  check_dots_empty(...)
  members <- nrow(x$table)
  shown <- x$table[x$table$members %in% c(c(1, 2, 5) %o% 10^(0:6), members), ]
  moments <- format_estimates(c(x$v, x$c), c(x$v_se, x$c_se))
  notes <- c(
    paste0(
      "One member: v = ", moments[1], ". ",
      if (x$c < 0) "Two members' mean product" else "Infinitely many",
      ": c = ", moments[2], "."
    ),
    if (is.finite(x$members_needed)) {
      paste0(
        "Members needed to come within ", format_percent(x$tolerance),
        " of c: ", format_count(x$members_needed), "."
      )
    } else {
      "c is not above 0, so no number of members comes within a share of it."
    }
  )
  print_analysis(x, shown["members"], c("error", "observed"), notes, shown)
}

#' @rdname ensemble_error
#' @export
plot.bagwise_ensemble_error <- function(x, ...) {
  table <- x$table
  labels <- list(
    xlab = "Members k", ylab = loss_label(x$classes), log = "x",
    main = "Error against the number of members"
  )
  heights <- c(band_ends(table, "error"), table$observed, x$c)
  with_plot_style({
    plot_frame(table$members, heights, labels, ...)
    plot_reference(x$c)
    plot_series(table$members, table$error, table$error_se, type = "l")
    plot_series(table$members, table$observed, series = 2, type = "p")
    plot_legend(
      c("v / k + (k - 1) c / k", "Observed"), "Limit c",
      pch = c(NA, series_symbol(2)), lty = 1:0
    )
  })
  invisible(x)
}

#' @rdname ensemble_error
#' @export
plot.bagwise_fit <- function(x, ...) {
  plot(ensemble_error(x), ...)
  invisible(x)
}
