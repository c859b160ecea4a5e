# Calls in a formula, such as log(x) or poly(x, 2). A call is "frozen" when all
# that it learns from the training rows is written into it, so that it treats
# each new row alone, and as it treated those.

# The names that an expression looks up, other than as functions.
free_variables <- function(expr) {
  if (is.name(expr)) {
    return(setdiff(as.character(expr), ""))
  }
  if (!is.call(expr) || call_name(expr) %in% c("::", ":::")) {
    return(character())
  }
  parts <- as.list(expr)[-1]
  if (call_name(expr) %in% c("$", "@")) {
    parts <- parts[1]
  }
  bound <- if (call_name(expr) == "function") names(expr[[2]])
  setdiff(as.character(unlist(lapply(parts, free_variables))), bound)
}

# The value of a call, or NULL if it has none on its own.
try_call <- function(expr, columns, env) {
  tryCatch(
    suppressWarnings(eval(expr, columns, env)),
    error = function(error) NULL
  )
}

evaluate_call <- function(expr, label, columns, n, env) {
  # poly(x, z) takes a z of length 1 for its degree.
  if (n == 1) {
    twice <- lapply(columns, take_rows, c(1L, 1L))
    return(take_rows(evaluate_call(expr, label, twice, 2L, env), 1L))
  }
  value <- tryCatch(eval(expr, columns, env), error = function(error) {
    stop_bagwise(
      "formula",
      "Cannot compute ", quote_name(label), ": ", conditionMessage(error), "."
    )
  })
  if (NROW(value) != n) {
    stop_row_dependence(label)
  }
  read_column(value, label)
}

# `whole = FALSE` leaves the outermost call, such as poly(), to an R model,
# which learns its constants from each resample.
freeze_call <- function(expr, columns, n, env, whole = TRUE) {
  quoting <- call_name(expr) %in% c("function", "~", "quote")
  for (i in if (!quoting) which(vapply(expr[-1], is.call, NA)) + 1) {
    expr[i] <- list(freeze_argument(expr[[i]], columns, n, env))
  }
  switch(call_name(expr),
    cut = freeze_cut(expr, columns, env),
    factor = ,
    ordered = freeze_factor(expr, columns, env),
    if (!whole && model_can_freeze(expr)) {
      expr
    } else {
      freeze_by_value(expr, columns, n, env)
    }
  )
}

freeze_by_value <- function(expr, columns, n, env) {
  value <- try_call(expr, columns, env)
  if (is.null(value) && length(columns) > 0) {
    # poly() will not learn from missing values, but can be applied to them.
    complete <- which(stats::complete.cases(new_data_frame(columns, n)))
    value <- try_call(expr, lapply(columns, take_rows, complete), env)
  }
  if (is.null(value)) expr else predict_call(value, expr)
}

# A model keeps the constants of scale() only in its plainest form.
model_can_freeze <- function(expr) {
  call_name(expr) != "scale" ||
    identical(expr[[1]], quote(scale)) && length(expr) == 2
}

predict_call <- function(value, expr) {
  if (call_name(expr) == "scale") {
    # makepredictcall() misses base::scale(), and arguments given by position.
    expr <- match.call(scale, expr)
    for (step in c("center", "scale")) {
      learned <- attr(value, paste0("scaled:", step))
      expr[[step]] <- if (is.null(learned)) FALSE else learned
    }
    return(expr)
  }
  stats::makepredictcall(value, expr)
}

freeze_argument <- function(expr, columns, n, env) {
  if (!any(free_variables(expr) %in% names(columns))) {
    return(expr)
  }
  value <- try_call(expr, columns, env)
  if (is.null(value) || is.function(value)) {
    return(expr)
  }
  # A summary, such as mean(x), does not grow when the rows are doubled.
  if (is.atomic(value) && (NROW(value) != n || n < 200)) {
    doubled <- lapply(columns, take_rows, rep(seq_len(n), 2))
    if (NROW(try_call(expr, doubled, env)) == NROW(value)) {
      return(as_constant(value))
    }
  }
  expr <- freeze_call(expr, columns, n, env)
  if (is.factor(value)) {
    # The codes of as.numeric(factor(g)) depend on the levels present.
    expr <- call("factor", expr, levels(value), ordered = is.ordered(value))
  }
  expr
}

# rpart finds a term by its label, in which 60L is spelled 60.
as_constant <- function(value) {
  if (is.integer(value) && !is.object(value)) value + 0 else value
}

# cut(x, 3) takes its breaks from the range of x.
freeze_cut <- function(expr, columns, env) {
  matched <- match.call(cut.default, expr)
  count <- try_call(matched$breaks, columns, env)
  x <- try_call(matched$x, columns, env)
  if (!all(is_number(count), is.numeric(x), any(is.finite(x)))) {
    return(expr)
  }
  ends <- range(x, finite = TRUE)
  breaks <- seq(ends[1], ends[2], length.out = count + 1)
  matched$breaks <- c(-Inf, breaks[-c(1, length(breaks))], Inf)
  matched
}

# factor(x, labels = ) pairs its labels with the values that are present.
freeze_factor <- function(expr, columns, env) {
  matched <- match.call(factor, expr)
  x <- try_call(matched$x, columns, env)
  if (is.null(matched$labels) || !is.null(matched$levels) || is.null(x)) {
    return(expr)
  }
  expr$levels <- levels(factor(x))
  expr
}

# Tries the frozen call on a few rows alone, and on a part in reverse. rank(x)
# and cumsum(x) fail here, as they mean nothing for a new row.
check_row_wise <- function(expr, label, value, columns, n, env) {
  spread <- function(count) unique(round(seq(1, n, length.out = count)))
  comparable <- function(v) as.vector(if (is.factor(v)) v else unclass(v))
  for (rows in c(as.list(spread(5)), list(rev(spread(min(n, 200)))))) {
    part <- lapply(columns, take_rows, rows)
    alone <- tryCatch(
      suppressWarnings(evaluate_call(expr, label, part, length(rows), env)),
      error = function(error) NULL
    )
    together <- take_rows(value, rows)
    same <- all.equal(comparable(together), comparable(alone))
    if (!isTRUE(same) && !(is.null(alone) && all(is.na(together)))) {
      stop_row_dependence(label)
    }
  }
}

stop_row_dependence <- function(label) {
  stop_bagwise(
    "formula",
    quote_name(label), " does not give each row a value from that row alone, ",
    "so it cannot be computed for new data. Add it to the data as a column."
  )
}

# Terms such as s(x) and (1 | g) mean something only to the model.
# `value` is what try_call() makes of the term.
is_model_syntax <- function(expr, value) {
  is_bar(expr) || call_name(expr) == "(" || is.null(value) || !is.atomic(value)
}

# Freezes a call on the training columns. Returns the call and its value.
learn_call <- function(expr, label, columns, n, env, features) {
  columns <- columns[names(columns) %in% free_variables(expr)]
  if (features && call_name(expr) == "offset") {
    stop_bagwise(
      "formula",
      "This learner cannot use ", quote_name(label), ". Subtract the offset ",
      "from the response, or bag a model that takes one, as `learner = glm`."
    )
  }
  frozen <- freeze_call(expr, columns, n, env)
  if (!features && is_model_syntax(frozen, try_call(frozen, columns, env))) {
    return(list(call = expr))
  }
  value <- evaluate_call(frozen, label, columns, n, env)
  check_row_wise(frozen, label, value, columns, n, env)
  if (all(is.na(value)) && !any(vapply(columns, is_blank, NA))) {
    stop_bagwise(
      "formula",
      quote_name(label), " is missing in every row. If it summarises a column ",
      "with missing values, add `na.rm = TRUE`."
    )
  }
  if (!features) {
    frozen <- freeze_call(expr, columns, n, env, whole = FALSE)
  }
  list(call = frozen, value = value)
}
