#' Limits on the size of a job
#'
#' A job past one of these limits is refused at once, before any memory is set
#' aside for it. Within them, the limit is your machine's memory: a fit keeps
#' its training table, at 8 bytes a cell.
#'
#' | What | At most |
#' | --- | ---: |
#' | Rows of a table, or of one resample | 100,000,000 |
#' | Predictor columns | 1,000,000 |
#' | Cells of a table (rows times columns) | 2,000,000,000 |
#' | Classes of the response | 10,000 |
#' | Interaction terms in a formula | 100,000 |
#' | Members of an ensemble, or replicates of a statistic | 10,000,000 |
#' | Distinct resamples that `bag_statistic(exact = TRUE)` lists | 1,000,000 |
#'
#' Two learners have limits of their own. [learner_linear()] takes 2,000
#' coefficients, or any number of them with at most 2,000 rows.
#' [learner_nnet()] takes 10,000 network weights.
#'
#' A factor among the predictors may have any number of levels. To predict
#' more rows than a table may hold, predict them in parts: a row's answer does
#' not depend on the other rows.
#'
#' @seealso [bagwise-data] for how a table is read.
#' @name bagwise-limits
NULL

limits <- list(
  rows = 1e8, columns = 1e6, cells = 2e9, classes = 1e4, interactions = 1e5,
  members = 1e7, resamples = 1e6
)

# `source` names the argument at fault; `advice` is a sentence on what to do.
check_limit <- function(what, count, source = "The job", advice = NULL) {
  if (count > limits[[what]]) {
    shown <- if (count < 1e15) format_count(count) else "over 10^15"
    stop_bagwise(
      "limit",
      source, " has ", shown, " ", what, ", and the limit is ",
      format_count(limits[[what]]), ". ",
      paste(c(advice, "See ?`bagwise-limits`."), collapse = " ")
    )
  }
  invisible(count)
}

check_table_size <- function(rows, columns, source) {
  check_limit("rows", rows, source)
  check_limit("columns", columns, source)
  check_limit("cells", as.double(rows) * columns, source)
}
