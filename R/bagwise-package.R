#' @section Where to start:
#' * [bag()] bags trees or any model, and [bag_statistic()] any statistic.
#' * [decompose_bias_variance()], [decompose_linearity()], [compare_sampling()]
#'   and [ensemble_error()] show what bagging does to an estimator.
#' * `vignette("bagwise")` goes through a whole analysis.
#' * [bagwise-methods], [bagwise-data] and [bagwise-limits] define the formulas,
#'   how tables are read, and how large a job may be.
#'
#' @section Options:
#' Neither option changes any result: that depends on [set.seed()] alone.
#'
#' * `bagwise.threads`: the default for `threads`. If it is unset, `Ncpus` is
#'   used, and then 2.
#' * `bagwise.kernel`: `"auto"` uses AVX2 where the processor has it, and
#'   `"portable"` never does.
#' @keywords internal
#' @useDynLib bagwise, .registration = TRUE
"_PACKAGE"
