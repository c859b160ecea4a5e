# The one place where a user's training data becomes a "task", a list of
#   x          the predictors of the kept rows. With `features`, a double matrix
#              in which categories are codes from 1; without, a data frame of
#              the formula's variables, for an R model;
#   y          doubles, or a factor;
#   weights, strata, groups  NULL, or a value for each kept row;
#   rows       the places of the kept rows among the user's `n_data`;
#   blueprint  how to encode new data in the same way, and no data:
#     names, kinds, levels, sources  an entry for each predictor column of x;
#     main_effects, interactions     the formula's terms, as columns of x;
#     classes                        NULL for regression;
#     inputs      prototypes of the user's columns that the predictors need;
#     calls       the frozen calls, by label;
#     predictors  prototypes of the columns and calls that make up x;
#     flags       NULL, or what fills the gaps in columns of one value.

encode_formula <- function(formula, data, columns = list(), features = TRUE) {
  check_class(formula, "formula", "a formula such as `y ~ x`")
  if (length(formula) != 3) {
    stop_bagwise("formula", "`formula` needs a response, as in `y ~ x`.")
  }
  env <- environment(formula)
  env <- if (is.null(env)) globalenv() else env
  if (missing(data) || is.null(data)) {
    data <- workspace_table(formula, env)
  }
  response <- locate_response(formula[[2]], open_table(data, "data"), env)
  table <- response$table
  known <- names(table$columns)
  dot <- known[!known %in% c(response$holders, design_columns(columns))]
  # A column that the formula names is wanted, or removed, whatever it holds.
  named <- all.vars(formula[[3]])
  if ("." %in% named) {
    dot <- dot[dot %in% c(named, usable_columns(setdiff(dot, named), table))]
  }
  model <- expand_formula(formula[[3]], dot, known)
  take_columns(table, model$removed)
  model$inputs <- formula_inputs(model, table, env)
  check_no_leak(response$variables, model$inputs)
  exprs <- c(if (is.call(response$expr)) response$expr, model$calls)
  env <- capture_environment(exprs, env, known)
  model$formula <- new_formula(response$expr, formula[[3]], env)
  build_task(table, model, response$variables, columns, features)
}

# The columns that were named as `weights` or `groups`, and are no predictors.
design_columns <- function(columns) {
  unlist(lapply(columns[c("weights", "groups")], attr, "bagwise_column"))
}

# `trusted` is for data that the package made, whose y may equal a column of x.
encode_xy <- function(x, y, columns = list(), features = TRUE,
                      trusted = FALSE) {
  x <- vector_as_table(x)
  reserved <- design_columns(columns)
  direct <- all(features, is_number_matrix(x), length(reserved) == 0)
  table <- if (direct) matrix_outline(x) else open_table(x, "x")
  known <- if (direct) table$names else names(table$columns)
  locate_columns(known, known, table)
  check_y_length(y, table$n)
  y <- read_column(y, "y")
  if (!trusted && length(known) > 1 && !is.null(colnames(x))) {
    suspects <- if (direct) suspect_columns(x, y, known) else table$columns
    check_not_in_x(y, suspects)
  }
  used <- if (direct) known else usable_columns(setdiff(known, reserved), table)
  response <- make.unique(c(known, "y"))[length(known) + 1]
  table$columns[[response]] <- y
  model <- list(
    terms = as.list(used), calls = list(), intercept = TRUE, inputs = used,
    formula = new_formula(as.name(response), quote(.), .BaseNamespaceEnv),
    matrix = if (direct) x
  )
  task <- build_task(table, model, response, columns, features)
  if (is.null(colnames(x))) {
    task$blueprint$by_position <- known
  }
  task
}

check_y_length <- function(y, n) {
  if (NROW(y) != n) {
    stop_bagwise(
      "argument",
      "`y` must have one value for each of the ", count_of(n, "row"),
      " of `x`, not ", format_count(NROW(y)), "."
    )
  }
}

# What open_table() says of a matrix, without copying it into columns.
matrix_outline <- function(x, argument = "x") {
  check_table_size(nrow(x), ncol(x), quote_name(argument))
  list(
    columns = list(), n = nrow(x), row_names = rownames(x),
    argument = argument, names = fill_names(colnames(x), ncol(x))
  )
}

# The columns of a matrix that start as `y` does.
suspect_columns <- function(x, y, names) {
  first <- which.max(!is.na(y))
  places <- which(x[first, ] == as.vector(y[first]))
  stats::setNames(lapply(places, function(j) x[, j]), names[places])
}

# The columns among `names` that `.` stands for.
usable_columns <- function(names, table) {
  columns <- table$columns[names(table$columns) %in% names]
  columns <- columns[!is_empty_column(columns)]
  identifiers <- names(columns)[is_identifier(columns)]
  for (name in identifiers) {
    inform_bagwise(
      "identifier",
      "Left out ", quote_name(name), ", which has another label in every row."
    )
  }
  numbers <- intersect(row_number_column(table), names)
  if (length(numbers) > 0) {
    inform_bagwise(
      "identifier",
      "Left out ", quote_name(numbers), ", which holds the row numbers as ",
      "write.csv() saves them."
    )
  }
  names[names %in% names(columns) & !names %in% c(identifiers, numbers)]
}

# With no data, the variables are those in the formula's environment that are
# as long as the response.
workspace_table <- function(formula, env) {
  n <- NROW(try_call(formula[[2]], NULL, env))
  names <- all.vars(formula)
  values <- mget(names, env, ifnotfound = list(NULL), inherits = TRUE)
  values <- Filter(function(value) is.atomic(value) && NROW(value) == n, values)
  if (n == 0 || "." %in% names) {
    stop_bagwise("argument", "`data` is missing: give a data frame.")
  }
  new_data_frame(values, n)
}

build_task <- function(table, model, response_variables, columns, features) {
  env <- environment(model$formula)
  if (is.null(model$matrix)) {
    inputs <- take_columns(table, model$inputs)
  }
  response <- learn_response(model$formula[[2]], response_variables, table, env)
  task <- select_rows(table, response$y, response$blueprint$label, columns)
  rows <- kept_rows(task)
  learned <- if (is.null(model$matrix)) {
    learn_predictors(inputs, model, rows, length(task$rows), features)
  } else {
    learn_matrix(model, rows)
  }
  if (!features) {
    extra <- setdiff(names(response$columns), names(learned$x))
    outcome <- lapply(response$columns[extra], take_rows, rows)
    learned$x <- new_data_frame(c(outcome, learned$x), length(task$rows))
  }
  described <- describe_columns(learned$predictors, split_matrices = features)
  blueprint <- c(
    model[c("formula", "terms", "intercept")], described,
    term_columns(model$terms, described$sources),
    learned[c("inputs", "calls", "predictors")],
    list(
      features = features, response = response$blueprint,
      classes = levels(task$y)
    )
  )
  blueprint$flags <- find_flags(learned$x, blueprint)
  x <- fill_flags(learned$x, blueprint$flags)
  c(list(x = x), task, list(blueprint = blueprint))
}
