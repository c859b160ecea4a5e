#' @keywords internal
#' @useDynLib bagwise, .registration = TRUE
"_PACKAGE"
