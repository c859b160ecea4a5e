# What the results of all analyses share: a table, and lines that describe it.

new_analysis <- function(kind, table, heading, ...) {
  rownames(table) <- NULL
  structure(
    list(table = table, heading = heading, ...),
    class = c(paste0("bagwise_", kind), "bagwise_analysis")
  )
}

#' @export
as.data.frame.bagwise_analysis <- function(x, ...) {
  as.data.frame(x$table, ...)
}

# Prints the heading, the `columns` of `table` with their standard errors
# between the named lists `labels` and `after`, and each of `notes`.
print_analysis <- function(x, labels, columns, notes = NULL, table = x$table,
                           after = NULL) {
  cells <- lapply(columns, function(column) {
    format_estimates(table[[column]], table[[paste0(column, "_se")]])
  })
  names(cells) <- columns
  writeLines(c(x$heading, ""))
  print(list2DF(c(labels, cells, after)), row.names = FALSE)
  key <- if (length(columns) > 0) "Standard errors are in brackets."
  writeLines(c("", strwrap(c(key, notes))))
  invisible(x)
}

# "0.0856 (0.0012)", with the same decimals down a column: enough for three
# digits of a typical estimate.
format_estimates <- function(estimate, se = NULL) {
  sizes <- pmax(abs(estimate), if (is.null(se)) 0 else se, na.rm = TRUE)
  sizes <- sizes[is.finite(sizes) & sizes > 0]
  power <- if (length(sizes) > 0) floor(log10(stats::median(sizes))) else 2
  show <- function(values) {
    if (abs(power) > 5) {
      return(formatC(values, digits = 2, format = "e"))
    }
    formatC(values, digits = max(2 - power, 0), format = "f")
  }
  text <- show(estimate)
  if (!is.null(se)) {
    text <- ifelse(is.na(se), text, paste0(text, " (", show(se), ")"))
  }
  ifelse(is.na(estimate), "", text)
}

format_percent <- function(share) {
  paste0(signif(100 * share, 3), "%")
}

# The simulation or formula among a call's arguments, which may be named in any
# order. The others stay unevaluated, as they may be names of columns.
analysis_subject <- function(...) {
  given <- c(...names(), character(...length()))[seq_len(...length())]
  given[is.na(given)] <- ""
  place <- c(which(given %in% c("sim", "formula")), which(given == ""))
  piped <- length(place) > 1 && is.data.frame(...elt(place[1])) &&
    inherits(...elt(place[2]), "formula")
  if (length(place) > 0) ...elt(place[1 + piped])
}

stop_analysis_input <- function(...) {
  stop_bagwise(
    "argument",
    "The first argument must be a simulation, such as one from sim_model(), ",
    "or a formula, not ", describe_value(analysis_subject(...)), "."
  )
}

# The name of the loss that an analysis of data reports.
loss_label <- function(classes) {
  if (classes) "Brier score" else "Mean squared error"
}

# Both ends of every band, for the limits of a frame.
band_ends <- function(table, column) {
  se <- table[[paste0(column, "_se")]]
  c(table[[column]], table[[column]] - 2 * se, table[[column]] + 2 * se)
}

# A column of `table` as points, with two standard errors on each side.
plot_estimates <- function(at, table, column, colour = "black", pch = 16) {
  reach <- 2 * table[[paste0(column, "_se")]]
  plot_error_bars(at, table[[column]] - reach, table[[column]] + reach, colour)
  graphics::points(at, table[[column]], col = colour, pch = pch)
}

# Scaled first, since a standard error squares losses that are squares already.
column_norms <- function(values) {
  unit <- max(abs(values), .Machine$double.xmin)
  unit * sqrt(colSums((values / unit)^2))
}

capitalise <- function(text) {
  paste0(toupper(substr(text, 1, 1)), substring(text, 2))
}
