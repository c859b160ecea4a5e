# The coefficients of R models, made comparable between members.

#' @rawNamespace S3method(member_coefficients, bagwise_model, model_coef)
model_coef <- function(learner, member) {
  model <- member$model
  # The signs and order of hidden units and of discriminants are arbitrary.
  if (inherits(model, c("nnet", "lda")) && !inherits(model, "multinom")) {
    return(NULL)
  }
  values <- tryCatch(stats::coef(model), error = function(error) NULL)
  if (!is.null(rownames(values)) && !is.null(colnames(values))) {
    values <- flatten_coefficients(t(values))
  }
  if (!is.numeric(values) || is.null(names(values))) {
    return(NULL)
  }
  recipe <- member$store$recipe
  for (label in names(member$levels)) {
    values <- mask_factor(values, label, member$levels[[label]], recipe)
  }
  values
}

# A level that the resample lacked has no coefficient. Without the first level,
# or under contrasts that mix levels, the others change their meaning too.
# Terms that have a part in the attribute "unknown" are not for this member.
mask_factor <- function(values, label, seen, recipe) {
  all_levels <- recipe$levels[[label]]
  prefix <- label
  if (!label %in% names(recipe$blueprint$calls)) {
    prefix <- deparse(as.name(label), backtick = TRUE)
  }
  ordered <- is.ordered(recipe$frame[[label]])
  whole <- factor(all_levels, all_levels, ordered = ordered)
  suffixes <- colnames(stats::contrasts(whole), do.NULL = FALSE, prefix = "")
  comparable <- all_levels[1] %in% seen && identical(suffixes, all_levels[-1])
  lost <- if (comparable) setdiff(all_levels, seen) else suffixes
  values[paste0(prefix, lost)] <- NA
  parts <- paste0(prefix, if (comparable) lost else union(lost, all_levels))
  if (!comparable) {
    parts <- c(parts, "(Intercept)")
    if (any(lengths(recipe$blueprint$terms) > 1)) values[] <- NA
  }
  attr(values, "unknown") <- c(attr(values, "unknown"), parts)
  values
}

# A terms x classes matrix as a vector named "class:term".
flatten_coefficients <- function(values) {
  classes <- colnames(values)[col(values)]
  stats::setNames(c(values), paste0(classes, ":", rownames(values)))
}
