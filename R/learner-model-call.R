# Calling the user's `fit` on one resample.
#
# step(), add1() and model.frame() evaluate a model's call again in the
# environment of its formula, where `data` is whatever the workspace holds. So
# each member's formula gets an environment of its own, the scope, which looks
# into the frame of `fit` while that runs.

# Returns the `model` and its `scope`, from which the resample has been removed.
call_model <- function(learner, resample) {
  fit <- learner$functions$fit
  formula <- resample$formula
  scope <- list2env(resample$constants, parent = .BaseNamespaceEnv)
  environment(formula) <- scope
  frame <- NULL
  weighted <- FALSE
  depth <- sys.nframe()
  look_into_frame <- function() {
    frame <<- frame_of(fit, depth)
    if (!is.null(frame)) parent.env(scope) <- frame
    resample$data
  }
  note_weights <- function() {
    weighted <<- TRUE
    resample$weights
  }
  if (is_plain_linear(fit)) {
    scope$.resample <- resample$data
    if (resample$complete) {
      # na.omit() would copy the table to remove nothing.
      previous <- options(na.action = "na.pass")
      on.exit(options(previous))
    }
  } else {
    delayedAssign(".resample", look_into_frame(), assign.env = scope)
  }
  delayedAssign(".weights", note_weights(), assign.env = scope)
  scope$.fit <- fit
  model <- eval(model_call(learner, formula, !is.null(resample$weights)), scope)
  if (!is.null(resample$weights) && !weighted) {
    stop_unweighted()
  }
  scope$.resample <- scope$.weights <- scope$.fit <- NULL
  if (!is.null(frame)) {
    leave_frame(scope, frame, model, resample_argument(fit), resample$data)
  }
  list(model = model, scope = scope)
}

# The formula's constants and functions. They go in the scope itself, so that no
# variable of `fit` hides them.
formula_constants <- function(formula) {
  own <- captured_objects(formula)
  called <- setdiff(called_names(formula), c("~", "+", "-", ":", names(own)))
  c(own, mget(intersect(called, names(baseenv())), baseenv()))
}

# These two evaluate nothing again, and treat missing values by the option.
is_plain_linear <- function(fit) {
  identical(fit, stats::lm) || identical(fit, stats::glm)
}

frame_of <- function(fun, depth) {
  for (number in seq.int(depth, sys.nframe())) {
    if (identical(sys.function(number), fun)) {
      return(sys.frame(number))
    }
  }
}

resample_argument <- function(fit) {
  taken <- names(formals(fit))
  if ("data" %in% taken || "..." %in% taken[1:2]) "data" else taken[2]
}

# The call names the environments that hold its values. So it means the same
# wherever it is evaluated, and no column can pass for the weights.
model_call <- function(learner, formula, weighted) {
  scope <- environment(formula)
  fit <- learner$functions$fit
  held <- function(name, env) call("$", env, as.name(name))
  arguments <- learner$settings
  for (name in names(learner$values)) {
    arguments[[name]] <- held(name, learner$values)
  }
  arguments <- c(list(held(".resample", scope)), arguments)
  names(arguments)[1] <- resample_argument(fit)
  if (weighted) {
    taken <- intersect(c("weights", "case.weights", "..."), names(formals(fit)))
    if (length(taken) == 0) {
      stop_unweighted()
    }
    name <- if (taken[1] == "...") "weights" else taken[1]
    arguments[[name]] <- held(".weights", scope)
  }
  head <- if (is.null(learner$name)) quote(.fit) else learner$name
  as.call(c(list(head, formula), arguments))
}

stop_unweighted <- function() {
  stop_bagwise(
    "weights",
    "The learner takes no `weights`. Leave them out, or give `fit` an ",
    "argument `weights` and pass it on to the model."
  )
}

# The scope keeps only those variables of `fit` that the model's formulas name.
# A model may hold the frame itself, so there the resample becomes a promise.
leave_frame <- function(scope, frame, model, data_name, data) {
  named <- rapply(list(model), all.names, "formula", how = "unlist")
  for (name in setdiff(named, c(names(data), names(scope), "~", "+"))) {
    home <- home_of(name, frame)
    if (is_local(home) && !is_missing(name, home)) {
      scope[[name]] <- home[[name]]
    }
  }
  parent.env(scope) <- .BaseNamespaceEnv
  if (identical(frame[[data_name]], data)) {
    for (env in c(frame, scope)) {
      do.call(delayedAssign, list(data_name, quote(.resample), scope, env))
    }
  }
}

# The resample is drawn again if anything asks for it.
restore_resample <- function(scope, store, i) {
  if (is.null(scope)) {
    return()
  }
  force(store)
  force(i)
  here <- environment()
  delayedAssign(".resample", stored_resample(store, i)$data, here, scope)
  delayedAssign(".weights", stored_resample(store, i)$weights, here, scope)
}

# Saved fits call this by name, so it and the layout of `store` are part of
# their format.
stored_resample <- function(store, i) {
  model_resample(store$recipe, bag_rows(store$bags, i))
}
