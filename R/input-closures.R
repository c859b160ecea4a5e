# What a function or formula takes from its surroundings.

# The names that `code` may read from outside. It errs towards too many.
free_names <- function(code) {
  if (is.primitive(code) || is.null(environment(code))) {
    return(character())
  }
  if (!is.function(code)) {
    return(unique(all.names(code)))
  }
  bound <- names(formals(code))
  free <- unlist(lapply(formals(code), all.names))
  steps <- body(code)
  for (step in if (is_call_to(steps, "{")) as.list(steps) else list(steps)) {
    assigns <- is_call_to(step, "<-") && is.name(step[[2]])
    read <- if (assigns) step[[3]] else step
    # R skips a local variable when it looks for a function of the same name.
    free <- c(free, setdiff(all.names(read), bound), called_names(read))
    if (assigns) bound <- c(bound, as.character(step[[2]]))
  }
  unique(free)
}

called_names <- function(code) {
  setdiff(all.names(code), all.vars(code))
}

is_call_to <- function(code, name) {
  is.call(code) && identical(code[[1]], as.name(name))
}

# The environment in which `name` is found from `env`, or NULL.
home_of <- function(name, env) {
  while (!identical(env, emptyenv())) {
    if (exists(name, envir = env, inherits = FALSE)) {
      return(env)
    }
    env <- parent.env(env)
  }
}

# Whether `env` is a frame or the like, rather than a package or the workspace.
is_local <- function(env) {
  !is.null(env) && !nzchar(environmentName(env))
}

is_missing <- function(name, env) {
  identical(do.call(substitute, list(as.name(name), env)), substitute())
}

# Whether a function changes its surroundings, or reads them by other means than
# naming a variable.
reaches_outside <- function(fun) {
  indirect <- c(
    "<<-", "assign", "get", "get0", "mget", "exists", "eval", "do.call",
    "match.fun", "parent.env", "UseMethod"
  )
  typeof(fun) == "closure" && !isNamespace(environment(fun)) &&
    any(all.names(body(fun)) %in% indirect)
}

# A user's function with the variables that it uses and no others, so that a
# saved fit works in a new process and carries nothing else.
detach_function <- function(fun) {
  capture_value(fun, new.env())
}
