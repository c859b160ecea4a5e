# The look that every plot shares. Inside with_plot_style(), a plot draws a
# frame, then its series and reference lines, then a legend.

# Okabe and Ito's colours, which readers with any common colour blindness can
# tell apart. Series also differ in their symbol, for print in grey.
series_colour <- function(series = 1) {
  colours <- c("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9")
  colours[(series - 1) %% length(colours) + 1]
}

series_symbol <- function(series = 1) {
  symbols <- c(16, 17, 15, 18, 1, 2)
  symbols[(series - 1) %% length(symbols) + 1]
}

reference_colour <- "grey25"

translucent <- function(colour, alpha = 0.2) {
  grDevices::adjustcolor(colour, alpha.f = alpha)
}

# Runs `code` with the package's margins and restores the user's afterwards.
# `panels` stand side by side; a single one takes its place in the user's own
# layout. `left` is the left margin in lines, for long labels.
with_plot_style <- function(code, panels = 1, left = 5) {
  old <- graphics::par(c(if (panels > 1) "mfrow", "cex", "mar", "mgp"))
  on.exit(graphics::par(old))
  if (panels > 1) {
    graphics::par(mfrow = c(1, panels), cex = if (panels > 2) 0.85 else 1)
  }
  # The last tick's label may hang over the right edge of the frame.
  right <- if (panels > 1) 1.3 else 2
  graphics::par(mar = c(4, left, 4, right), mgp = c(2.5, 0.6, 0))
  code
  invisible()
}

# An empty frame that holds the finite values of `x` and `y`. `labels` is a
# list of xlab, ylab, main or log; `...` is the user's, and overrides those or
# sets limits. `x_names` or `y_names` label the positions 1, 2, ...
plot_frame <- function(x, y, labels, ..., x_names = NULL, y_names = NULL) {
  settings <- Reduce(utils::modifyList, list(labels, list(...)), list(log = ""))
  limits <- function(values, axis) {
    logged <- grepl(axis, settings$log)
    values <- values[is.finite(values) & (!logged | values > 0)]
    if (length(values) == 0) c(1, 1) else range(values)
  }
  window <- utils::modifyList(
    list(x = NA, y = NA, xlim = limits(x, "x"), ylim = limits(y, "y")),
    c(settings, type = "n", axes = FALSE, ann = FALSE)
  )
  do.call(graphics::plot.default, window, quote = TRUE)
  plot_axis(1, x_names)
  plot_axis(2, y_names)
  graphics::box(bty = "l", col = "grey50")
  graphics::title(xlab = settings$xlab, cex.lab = 1.1)
  graphics::title(
    ylab = settings$ylab, cex.lab = 1.1, line = graphics::par("mar")[2] - 1.3
  )
  graphics::title(main = settings$main, line = 2.4, font.main = 1)
}

plot_axis <- function(side, names) {
  at <- if (is.null(names)) graphics::axTicks(side) else seq_along(names)
  size <- graphics::par("cex.axis")
  if (!is.null(names)) {
    size <- min(size, fitting_size(side, names))
  } else {
    names <- format(at, big.mark = ",", trim = TRUE, scientific = 3,
                    drop0trailing = TRUE)
    graphics::abline(
      v = if (side == 1) at, h = if (side == 2) at, col = "grey92"
    )
  }
  graphics::axis(
    side, at, names,
    las = 1, tcl = -0.3, col = "grey50", cex.axis = size,
    padj = if (side == 1 && any(grepl("\n", names))) 0.5 else NA
  )
}

# axis() drops a label that comes within an "m" of its neighbour, which would
# leave a bar with no name. At this size or less, none does.
fitting_size <- function(side, names) {
  extent <- if (side == 1) graphics::strwidth else graphics::strheight
  own <- abs(extent(names))
  gap <- abs(extent("m")) * if (side == 1) 1 else 0.25
  0.9 / max(gap, (own[-1] + own[-length(own)]) / 2 + gap)
}

# A band along `x`, or error bars where there is only one point.
plot_band <- function(x, lower, upper, colour = series_colour()) {
  shown <- is.finite(x + lower + upper)
  if (sum(shown) < 2) {
    return(plot_error_bars(x, lower, upper, colour))
  }
  graphics::polygon(
    c(x[shown], rev(x[shown])),
    clip_to_axis(c(lower[shown], rev(upper[shown]))),
    col = translucent(colour), border = NA
  )
}

plot_error_bars <- function(at, lower, upper, colour = reference_colour,
                            horizontal = FALSE) {
  if (horizontal) {
    graphics::segments(lower, at, upper, at, col = colour, lwd = 2)
  } else {
    graphics::segments(at, clip_to_axis(lower), at, upper, colour, lwd = 2)
  }
}

# A logarithmic axis cannot show a band's end at or below 0.
clip_to_axis <- function(y) {
  if (graphics::par("ylog")) pmax(y, 10^graphics::par("usr")[3]) else y
}

# A line through points, with a band of two standard errors on each side.
plot_series <- function(x, y, se = NULL, series = 1, type = "o") {
  sorted <- order(x)
  colour <- series_colour(series)
  if (!is.null(se)) {
    plot_band(x[sorted], (y - 2 * se)[sorted], (y + 2 * se)[sorted], colour)
  }
  graphics::lines(
    x[sorted], y[sorted],
    type = type, col = colour, pch = series_symbol(series), lwd = 2.5
  )
}

# A dashed level across the frame, such as the unbagged learner's.
plot_reference <- function(y, se = NULL, lty = 2) {
  if (!is.null(se)) {
    ends <- graphics::grconvertX(0:1, "npc")
    plot_band(ends, rep(y - 2 * se, 2), rep(y + 2 * se, 2), "grey55")
  }
  graphics::abline(h = y, col = reference_colour, lty = lty, lwd = 2)
}

# One row above the frame, where it hides no data. By default the labels are
# series 1, 2, ..., and `reference` names the dashed level; `col`, `pch` and
# `lty` describe other keys. `shared` centres it over all the panels.
plot_legend <- function(labels, reference = NULL, shared = FALSE,
                        col = series_colour(seq_along(labels)),
                        pch = series_symbol(seq_along(labels)), lty = 1) {
  with_reference <- function(keys, last) {
    c(rep_len(keys, length(labels)), if (!is.null(reference)) last)
  }
  text <- c(labels, reference)
  region <- if (shared) "ndc" else "nfc"
  room <- diff(graphics::grconvertX(0:1, region, "inches"))
  needed <- sum(graphics::strwidth(paste0(text, "MMMMM"), "inches"))
  graphics::legend(
    graphics::grconvertX(0.5, region), graphics::grconvertY(1, "npc"),
    paste0(text, "   "),
    col = with_reference(col, reference_colour), pch = with_reference(pch, NA),
    lty = with_reference(lty, 2), lwd = 2, cex = min(1, room / needed),
    pt.cex = ifelse(with_reference(lty, 2) == 0, 1.5, 1),
    xjust = 0.5, yjust = 0, horiz = TRUE, text.width = NA, bty = "n", xpd = NA
  )
}
