# The tables that an R model sees: its resample, and new rows to match.

# What all members share. `levels` has the labels present for each factor,
# whether it is a column or is made by a call such as factor(cyl). The columns
# in `whole_levels` keep even those that a resample lacks.
model_recipe <- function(learner, task) {
  blueprint <- task$blueprint
  frame <- task$x
  env <- environment(blueprint$formula)
  predictors <- unclass(frame)[blueprint$names]
  made <- lapply(blueprint$calls, try_call, frame, env)
  # The model itself reads the g of (1 | g), but as.integer(g) needs all levels.
  syntax <- as.logical(Map(is_model_syntax, blueprint$calls, made))
  read <- c(unlist(blueprint$terms), call_variables(blueprint$calls[syntax]))
  categories <- c(
    Filter(is.factor, predictors[names(predictors) %in% read]),
    Filter(is_category, made)
  )
  response <- blueprint$response
  formula <- blueprint_formula(blueprint)
  list(
    frame = frame, y = if (is.factor(task$y)) task$y, weights = task$weights,
    blueprint = blueprint, formula = formula,
    constants = formula_constants(formula),
    settings = suited_settings(learner, task$y),
    complete = length(blueprint$calls) == 0 && !anyNA(frame, recursive = TRUE),
    levels = lapply(categories, present_levels),
    whole_levels = call_variables(blueprint$calls[!syntax]),
    gappy = if (learner$impute) names(Filter(anyNA, predictors)),
    response = if (is.null(response$call)) response$label
  )
}

present_levels <- function(value) {
  if (!is.factor(value)) value <- factor(value)
  levels(value)[tabulate(value, nlevels(value)) > 0]
}

category_values <- function(label, data, blueprint) {
  call <- blueprint$calls[[label]]
  if (is.null(call)) {
    return(.subset2(data, label))
  }
  eval(call, data, environment(blueprint$formula))
}

# Gives a factor column just these levels.
keep_levels <- function(data, label, levels) {
  column <- .subset2(data, label)
  if (is.factor(column) && !identical(levels(column), levels)) {
    data[[label]] <- factor(column, levels)
  }
  data
}

# One member's `data`, `formula` and `weights`, its `classes`, and the `levels`
# of each factor that lacks some.
model_resample <- function(recipe, rows) {
  data <- take_rows(recipe$frame, rows)
  data <- fill_missing(data, recipe$gappy, data)
  seen <- lapply(names(recipe$levels), function(label) {
    present_levels(category_values(label, data, recipe$blueprint))
  })
  names(seen) <- names(recipe$levels)
  for (label in setdiff(names(seen), recipe$whole_levels)) {
    data <- keep_levels(data, label, seen[[label]])
  }
  classes <- if (!is.null(recipe$y)) present_levels(recipe$y[rows])
  if (!is.null(classes) && !is.null(recipe$response)) {
    data <- keep_levels(data, recipe$response, classes)
  }
  empty <- recipe$gappy[vapply(.subset(data, recipe$gappy), all_missing, NA)]
  list(
    data = data, weights = recipe$weights[rows], classes = classes,
    formula = formula_without(recipe, c(names(seen)[lengths(seen) < 2], empty)),
    levels = seen[lengths(seen) < lengths(recipe$levels)],
    constants = recipe$constants, complete = recipe$complete
  )
}

all_missing <- function(values) {
  all(is.na(values))
}

# A model cannot take a factor of one level, or a column with no values.
formula_without <- function(recipe, labels) {
  if (length(labels) == 0) {
    return(recipe$formula)
  }
  blueprint <- recipe$blueprint
  empty <- setdiff(labels, names(recipe$levels))
  uses_empty <- function(call) any(all.vars(call) %in% empty)
  labels <- c(labels, names(Filter(uses_empty, blueprint$calls)))
  terms <- unique(lapply(blueprint$terms, setdiff, labels))
  blueprint$intercept <- blueprint$intercept || any(lengths(terms) == 0)
  blueprint$terms <- terms[lengths(terms) > 0]
  blueprint$calls[labels] <- NULL
  blueprint_formula(blueprint)
}

# Fills the gaps in these columns of `data` with values typical of `resample`.
fill_missing <- function(data, columns, resample) {
  for (name in columns) {
    values <- data[[name]]
    gaps <- is.na(values)
    values[gaps] <- if (is.matrix(values)) {
      apply(resample[[name]], 2, typical_value)[col(values)[gaps]]
    } else {
      typical_value(resample[[name]])
    }
    data[[name]] <- values
  }
  data
}

# The lower median, which unlike the mean of two is a value that occurs; or the
# commonest level.
typical_value <- function(values) {
  if (is.character(values) || is.factor(values) && !is.ordered(values)) {
    values <- values[!is.na(values)]
    return(values[which.max(tabulate(match(values, values)))])
  }
  sorted <- sort(values)
  sorted[max(1, ceiling(length(sorted) / 2))]
}

# New rows as a member needs them: filled, and with the levels that it knows.
# `answered` marks those that are left, on which it does not abstain.
model_newdata <- function(member, data, gappy) {
  recipe <- member$store$recipe
  if (length(gappy) > 0) {
    rows <- bag_rows(member$store$bags, member$index)
    resample <- lapply(unclass(recipe$frame)[gappy], take_rows, rows)
    data <- fill_missing(data, gappy, resample)
  }
  known <- recipe$levels
  known[names(member$levels)] <- member$levels
  answered <- rep(TRUE, nrow(data))
  for (label in names(known)[lengths(known) > 0]) {
    values <- category_values(label, data, recipe$blueprint)
    if (!identical(levels(values), known[[label]])) {
      answered <- answered & (is.na(values) | values %in% known[[label]])
      if (!label %in% recipe$whole_levels) {
        data <- keep_levels(data, label, known[[label]])
      }
    }
  }
  if (!all(answered)) {
    data <- take_rows(data, which(answered))
  }
  list(data = data, answered = answered)
}
