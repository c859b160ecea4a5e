# What a fit keeps of the place where its formula was written. A saved fit must
# work in a new process, must not change with the workspace, and must not carry
# the caller's other objects.

# An environment with the constants and functions that `exprs` name.
capture_environment <- function(exprs, env, columns) {
  objects <- capture_objects(
    unique(unlist(lapply(exprs, all.names))),
    setdiff(unlist(lapply(exprs, free_variables)), columns), env, new.env()
  )
  # An empty environment of its own would make equal fits differ.
  if (length(objects) == 0) {
    return(.BaseNamespaceEnv)
  }
  list2env(objects, parent = .BaseNamespaceEnv)
}

captured_objects <- function(formula) {
  home <- environment(formula)
  if (isNamespace(home)) list() else as.list(home, all.names = TRUE)
}

# Those of `names` that are not `variables` are looked up as functions.
capture_objects <- function(names, variables, env, seen) {
  objects <- list()
  for (name in names) {
    mode <- if (name %in% variables) "any" else "function"
    value <- tryCatch(get(name, env, mode = mode), error = identity)
    if (!inherits(value, "error") && !identical(value, baseenv()[[name]])) {
      objects[name] <- list(capture_value(value, seen))
    }
  }
  objects
}

# A user's function with only what it reads; any other value as it is.
capture_value <- function(value, seen) {
  if (typeof(value) != "closure" || isNamespace(environment(value)) ||
    reaches_outside(value)) {
    return(value)
  }
  # A function may call itself, or one that calls it.
  for (known in seen$functions) {
    if (identical(known$original, value)) {
      return(known$copy)
    }
  }
  copy <- utils::removeSource(value)
  home <- topenv(environment(value))
  parent <- if (isNamespace(home)) home else globalenv()
  environment(copy) <- new.env(parent = parent)
  seen$functions <- c(seen$functions, list(list(original = value, copy = copy)))
  code <- c(list(body(value)), as.list(formals(value)))
  variables <- unlist(lapply(code, free_variables))
  objects <- capture_objects(
    free_names(value), setdiff(variables, names(formals(value))),
    environment(value), seen
  )
  list2env(objects, environment(copy))
  copy
}
