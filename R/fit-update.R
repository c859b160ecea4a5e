# Fitting again, from a fit's call with changes.

#' @rdname bagwise_fit
#' @export
update.bagwise_fit <- function(
    object,
    formula., # nolint: object_name_linter. The name is update()'s.
    ..., evaluate = TRUE) {
  check_fit(object)
  caller <- parent.frame()
  call <- as.list(object$call)
  changes <- as.list(match.call(expand.dots = FALSE)$...)
  if (sum(nzchar(names(changes))) < length(changes)) {
    stop_bagwise("argument", "Name each argument of bag() to update.")
  }
  if (!missing(formula.) || "formula" %in% names(call)) {
    written <- if (missing(formula.)) {
      written_formula(object)
    } else {
      updated_formula(object, formula.)
    }
    renewed <- if (!missing(formula.)) all.names(formula.)
    changes$formula <- with_constants(written, object, caller, renewed)
  }
  lost <- lost_arguments(call[setdiff(names(call)[-1], names(changes))], caller)
  held <- intersect(lost, c("learner", "aggregate"))
  if (length(lost) > length(held)) {
    stop_bagwise(
      "argument",
      "Give ", enumerate(quote_name(setdiff(lost, held))), " again: the fit's ",
      "call does not lead to that from here."
    )
  }
  call[c(held, names(changes))] <- c(object[held], changes)
  reset <- vapply(call, is.null, NA) & names(call) %in% names(formals(bag))
  call <- call[!reset]
  if (!check_flag(evaluate)) {
    return(as.call(call))
  }
  # The caller may see another package's bag(), or none.
  call[[1]] <- quote(bagwise::bag)
  eval(as.call(call), caller)
}

# The arguments that came as objects, through a wrapper's dots, or from
# variables that are gone.
lost_arguments <- function(arguments, caller) {
  lost <- vapply(names(arguments), function(name) {
    variables <- free_variables(arguments[[name]])
    may_be_column <- name %in% c("weights", "strata", "groups")
    as.character(lost_object) %in% variables ||
      any(startsWith(variables, "..")) ||
      !may_be_column && !all(vapply(variables, exists, NA, caller))
  }, NA)
  names(arguments)[lost]
}

# A variable that held the formula may hold another by now.
written_formula <- function(fit) {
  given <- fit$call$formula
  if (is_call_to(given, "~")) given else fit$task$blueprint$formula
}

# The fit's own constants serve, except those that the change names afresh.
with_constants <- function(formula, fit, caller, renewed) {
  constants <- captured_objects(fit$task$blueprint$formula)
  constants[intersect(renewed, names(constants))] <- NULL
  new_formula(formula[[2]], formula[[3]], list2env(constants, parent = caller))
}

updated_formula <- function(fit, changes) {
  check_class(changes, "formula", "a formula", name = "formula.")
  if (!"formula" %in% names(fit$call)) {
    stop_bagwise(
      "argument",
      "This fit was made from `x` and `y`, so update those, not a formula."
    )
  }
  written <- fit$task$blueprint$formula
  same_response <- length(changes) == 2 || identical(changes[[2]], quote(.))
  if (same_response && "." %in% all.names(written[[3]])) {
    # update.formula() needs `.` spelled out, and fails on thousands of terms.
    rhs <- changes[[length(changes)]]
    rhs <- do.call(substitute, list(rhs, list(. = written[[3]])))
    return(call("~", written[[2]], rhs))
  }
  old <- formula(fit)
  new <- stats::update.formula(old, changes)
  stray <- setdiff(all.vars(changes), c(".", all.vars(old), all.vars(new)))
  if (length(stray) > 0) {
    stop_bagwise(
      "formula",
      "The fit's formula has no ", quote_name(stray[1]), " to remove."
    )
  }
  new
}
