#' Bag any R model
#'
#' Turns a function that fits a model into a learner for [bag()] and the
#' analyses. Where there is nothing to set, pass the function itself:
#' `bag(y ~ ., data, learner = lm)`.
#'
#' @section Fitting:
#' Each member calls `fit(formula, data = resample, ...)` under its own seed. A
#' function with no argument named `data` gets the resample second. Case weights
#' go to an argument `weights` or `case.weights`, and it is an error if `fit`
#' does not use them.
#'
#' * [step()] and [update()] inside `fit` see the member's resample, whatever
#'   `fit` calls it. `step` as `fit` selects from the full linear model or, for
#'   two classes, the full logistic one.
#' * Levels that a resample lacks are dropped, and the member abstains on rows
#'   that have them. A factor with one level left is taken out of that member's
#'   formula. A resample of one class predicts that class.
#' * A factor's own [contrasts()] are not kept: set `options(contrasts = )`.
#' * Unless you say otherwise, [glm()] gets `family = "binomial"` for classes,
#'   and `nnet::nnet()` gets `linout = TRUE` for numbers outside 0 to 1.
#' * The formula names columns, and has one response. For [nls()] or a response
#'   of `cbind(successes, failures)`, write the model's formula inside `fit`.
#' * An error stops the ensemble, and gives the member's number. A warning is
#'   shown once, with the number of members that raised it.
#'
#' @section Predicting:
#' `predict(model, newdata)` returns one answer for each row. For regression
#' that is a number. For classification it is a class, or a row of a matrix of
#' probabilities with the classes as column names. For two classes it may also
#' be the probability of the second.
#'
#' The default asks [glm()] for the scale of the response, and
#' `MASS::lda()`, `MASS::qda()`, `MASS::polr()` and `nnet::multinom()` for
#' probabilities.
#'
#' @section What is saved:
#' The fit keeps the variables that your functions name, as they were when it
#' was made. A function that uses `<<-`, `get()` or the like keeps its whole
#' environment. With the default `predict`, a member from [lm()] or [glm()]
#' keeps little more than its coefficients, and [member()] fits it again.
#'
#' [coef()] averages the members' coefficients, with 0 for a term that a member
#' did not select. A member is left out for a coefficient that its resample
#' could not estimate.
#'
#' @section Several machines:
#' After `future::plan()`, members are fitted on the plan's workers, with one
#' thread each. The result is the same as without a plan. This needs the
#' future.apply package, and bagwise on each worker.
#'
#' @param fit A function of a formula and a data frame that returns a model.
#' @param predict A function of a model and a data frame that returns
#'   predictions.
#' @param ... Named values, passed to `fit`.
#' @param impute `TRUE` to fill each missing predictor with its median in the
#'   member's resample, or its commonest level; `FALSE` to leave it to the
#'   model. `NULL` fills unless the default `na.action` of `fit` keeps such
#'   rows, as that of `rpart::rpart()` does.
#' @return A learner: a list of class `bagwise_learner`.
#' @family learners
#' @export
#' @examples
#' set.seed(1)
#' bag(mpg ~ wt + hp, mtcars, learner = lm, times = 25)
#'
#' logistic <- learner(glm, family = binomial)
#' fit <- bag(factor(case) ~ spontaneous + induced, infert, logistic)
#' predict(fit, infert[1:3, ], type = "prob")
#'
#' stepwise <- function(formula, data) step(lm(formula, data), trace = 0)
#' summary(bag(Fertility ~ ., swiss, learner = stepwise, times = 25))
learner <- function(fit, predict = stats::predict, ..., impute = NULL) {
  check_function(fit)
  check_function(predict)
  arguments <- list(...)
  check_model_arguments(arguments, fit)
  impute <- if (is.null(impute)) !keeps_missing(fit) else check_flag(impute)
  name <- exported_name(fit)
  label <- if (is.null(name)) "your own model" else paste0(deparse(name), "()")
  if (identical(fit, stats::step)) {
    fit <- fit_stepwise
    name <- NULL
  }
  short <- vapply(arguments, is.atomic, NA) & lengths(arguments) < 2
  learner <- new_learner("model", label, arguments[short], features = FALSE)
  if (!all(short)) {
    # In an environment, they are saved once and not with each member's call.
    learner$values <- list2env(arguments[!short], parent = emptyenv())
  }
  learner$functions <- list(
    fit = fit, predict = if (!identical(predict, stats::predict)) predict
  )
  learner$name <- name
  learner$impute <- impute
  learner
}

# step() takes a model, not a formula, so alone it starts from the full model.
fit_stepwise <- function(formula, data, weights = NULL, trace = 0, ...) {
  # The dot keeps a column named weights from being taken for these.
  .case_weights <- weights
  full <- if (is.numeric(eval(formula[[2]], data, environment(formula)))) {
    stats::lm(formula, data, weights = .case_weights)
  } else {
    stats::glm(formula, stats::binomial, data, weights = .case_weights)
  }
  stats::step(full, trace = trace, ...)
}

check_model_arguments <- function(arguments, fit) {
  given <- names(arguments)
  if (sum(nzchar(given)) < length(arguments) || anyDuplicated(given)) {
    stop_bagwise("argument", "Give each argument for `fit` its own name.")
  }
  reserved <- c("formula", "data", "weights", "subset", "offset")
  by_row <- intersect(given, reserved)
  if (length(by_row) > 0) {
    stop_bagwise(
      "argument",
      quote_name(by_row[1]), " would not follow the rows into a resample. ",
      "Give bag() the formula, the rows and the weights, and write an offset ",
      "in the formula."
    )
  }
  taken <- names(formals(fit))
  if (!"..." %in% taken && length(taken) < 2) {
    stop_bagwise("argument", "`fit` must take a formula and a data frame.")
  }
  unused <- if (!"..." %in% taken) setdiff(given, taken)
  if (length(unused) > 0) {
    listed <- enumerate(quote_name(unused), "or")
    stop_bagwise("unused", "`fit` has no argument ", listed, ".")
  }
}

keeps_missing <- function(fit) {
  any(all.names(formals(fit)[["na.action"]]) %in% c("na.rpart", "na.pass"))
}

# The call `package::name` for a function that a package exports, or NULL.
exported_name <- function(fun) {
  home <- environment(fun)
  if (!isNamespace(home)) {
    return(NULL)
  }
  # Looking at a function loads it, so the likeliest go first.
  exports <- sort(getNamespaceExports(home), method = "radix")
  for (name in c(intersect(c("lm", "glm"), exports), exports)) {
    if (identical(home[[name]], fun)) {
      return(call("::", as.name(getNamespaceName(home)), as.name(name)))
    }
  }
}

#' @rawNamespace S3method(fit_members, bagwise_model, fit_model_members)
fit_model_members <- function(learner, task, bag_sets, run) {
  recipe <- model_recipe(learner, task)
  slims <- is.null(learner$functions$predict) &&
    !reaches_outside(learner$functions$fit)
  lapply(bag_sets, function(bags) {
    members <- run_tasks(bags$seeds, function(i, run) {
      member <- fit_model(learner, recipe, bag_rows(bags, i))
      if (slims && is_slimmable(member$model)) {
        member$model <- slim_model(member$model)
      }
      member
    }, run)
    # The members meet the shared table here, so that workers send no copies.
    store <- list2env(list(recipe = recipe, bags = bags), parent = emptyenv())
    lapply(seq_along(members), function(i) {
      restore_resample(members[[i]]$scope, store, i)
      c(members[[i]], list(store = store, index = i, seed = bags$seeds[i]))
    })
  })
}

# Settings in place of those defaults that cannot suit the response, or that
# would print a log for every member.
suited_settings <- function(learner, y) {
  if (is.factor(y) && learner$label == "stats::lm()") {
    stop_bagwise(
      "learner",
      "`learner = lm` needs a numeric response. For classes use ",
      "learner_linear() or, for two of them, `learner = glm`."
    )
  }
  if (nlevels(drop_unused_levels(y)) > 2 && learner$label == "stats::glm()") {
    stop_bagwise(
      "learner",
      "`learner = glm` takes two classes. For more, use nnet::multinom."
    )
  }
  given <- c(names(learner$settings), names(learner$values))
  settings <- switch(learner$label,
    "stats::glm()" = if (is.factor(y)) list(family = "binomial"),
    "nnet::multinom()" = list(trace = FALSE),
    "nnet::nnet()" = c(
      list(trace = FALSE),
      if (is.numeric(y) && any(y < 0 | y > 1)) list(linout = TRUE)
    )
  )
  c(learner$settings, settings[!names(settings) %in% given])
}

fit_model <- function(learner, recipe, rows) {
  learner$settings <- recipe$settings
  resample <- model_resample(recipe, rows)
  member <- resample[c("levels", "classes")]
  if (length(member$classes) == 1) {
    return(member)
  }
  called <- call_model(learner, resample)
  dropped <- if (is.list(called$model)) length(called$model[["na.action"]])
  if (isTRUE(dropped > 0)) {
    warn_bagwise(
      "missing", "The model left out rows for their missing values."
    )
  }
  c(member, called, list(package = predicting_package(called$model)))
}

# Reading a saved namespace loads it, so a new process finds the model's method.
predicting_package <- function(model) {
  methods <- environment(stats::predict)[[".__S3MethodsTable__."]]
  for (class in class(model)) {
    method <- methods[[paste0("predict.", class)]]
    if (is.function(method) && isNamespace(environment(method))) {
      return(environment(method))
    }
  }
}

#' @rawNamespace S3method(present_member, bagwise_model, present_model)
present_model <- function(learner, member, task, counts) {
  if (length(member$classes) == 1) {
    return(list(class = member$classes))
  }
  if (!inherits(member$model, "bagwise_slim")) {
    return(member$model)
  }
  rows <- rep(seq_along(counts), counts)
  whole <- with_seed(
    member$seed, suppressWarnings(fit_model(learner, member$store$recipe, rows))
  )
  restore_resample(whole$scope, member$store, member$index)
  whole$model
}
