# The fit: how it is put together, and how a stored one is checked.

fit_format <- 1L

grow_fit <- function(task, learner, bags, run, aggregate = "mean",
                     fraction = NULL, call = NULL) {
  choices <- c("mean", "median", if (is.factor(task$y)) "vote")
  if (is.function(check_aggregate(aggregate, choices))) {
    aggregate <- detach_function(aggregate)
  }
  members <- fit_members(learner, task, list(bags), run)[[1]]
  new_fit(task, learner, bags, members, run, aggregate, fraction, call)
}

new_fit <- function(task, learner, bags, members, run, aggregate, fraction,
                    call) {
  drawn <- is.null(bags$resamples)
  fit <- list(
    format = fit_format, checksum = NA_real_, call = call, learner = learner,
    task = task, bags = bags, members = members, aggregate = aggregate,
    replace = if (drawn) bags$replace, fraction = if (drawn) fraction,
    oob = average_members(learner, members, task$x, task$blueprint, run, bags),
    oob_aggregate = NULL
  )
  if (!identical(aggregate, "mean")) {
    fit$oob_aggregate <- combine_members(fit, NULL, run)
  }
  fit$checksum <- fit_checksum(fit)
  class(fit) <- "bagwise_fit"
  fit
}

# The out-of-bag prediction under the fit's aggregation: rows x outputs.
oob_centre <- function(fit) {
  if (is.null(fit$oob_aggregate)) fit$oob$mean else fit$oob_aggregate
}

is_classifier <- function(fit) {
  !is.null(fit$task$blueprint$classes)
}

# The call is left out: it changes no prediction, and other packages edit it.
fit_checksum <- function(fit) {
  fields <- c(
    "learner", "task", "bags", "members", "aggregate", "replace", "fraction",
    "oob", "oob_aggregate"
  )
  .Call(ffi_checksum, .subset(fit, fields))
}

check_fit <- function(fit, name = deparse(substitute(fit))) {
  if (!is.null(checked$fit) && identical(fit, checked$fit)) {
    return(invisible(fit))
  }
  check_class(fit, "bagwise_fit", "a fit from bag()", name)
  format <- if (is.list(fit)) fit[["format"]]
  if (is_number(format) && format > fit_format) {
    stop_bagwise(
      "format",
      "This fit is in format ", format, ", from a newer version of bagwise. ",
      "Update the package to use it."
    )
  }
  if (!identical(format, fit_format) ||
        !identical(fit[["checksum"]], fit_checksum(fit))) {
    stop_bagwise(
      "damaged",
      "This fit has been altered or damaged since bag() made it. Fit it ",
      "again, or read an intact copy."
    )
  }
  remember_fit(fit)
  invisible(fit)
}

# Reading a whole fit takes longer than predicting a row, so the last one that
# passed is remembered; identical() knows the same object at once.
checked <- new.env(parent = emptyenv())

# The next garbage collection forgets the fit, so that it can be freed.
remember_fit <- function(fit) {
  if (is.null(checked$fit)) {
    reg.finalizer(new.env(parent = emptyenv()), forget_fit)
  }
  checked$fit <- fit
}

forget_fit <- function(trigger) {
  checked$fit <- NULL
}

# do.call() puts whole objects into a call, and a function that is written in
# one points to its source file. Neither belongs in a saved fit.
storable_call <- function(call) {
  call[[1]] <- quote(bag)
  strip_objects(call)
}

strip_objects <- function(code) {
  if (!is.call(code)) {
    return(if (is_storable(code)) code else lost_object)
  }
  if (is_call_to(code, "~")) {
    # A formula of thousands of terms is too deep to walk.
    attributes(code) <- NULL
    return(code)
  }
  if (is_call_to(code, "function")) {
    arguments <- as.pairlist(lapply(code[[2]], strip_objects))
    return(call("function", arguments, strip_objects(code[[3]]), NULL))
  }
  as.call(lapply(code, strip_objects))
}

is_storable <- function(value) {
  is.name(value) || is.null(value) ||
    is.atomic(value) && is.vector(value) && length(value) <= 20
}

lost_object <- as.name("<object>")
