# The algebra of a formula's right-hand side. stats::terms() builds a matrix of
# variables by terms, which takes minutes on a wide table; this takes a list.
#
# A variable is a column or a call such as log(x), and is known by its label. A
# term is a character vector of labels: one for a main effect, more for an
# interaction.

# `dot` holds the columns that `.` stands for. Returns the terms, the calls by
# label, whether there is an intercept, and the labels that `-` removed.
expand_formula <- function(rhs, dot, column_names) {
  state <- list2env(list(
    dot = dot, column_names = column_names, calls = list(), intercept = TRUE,
    removed = character()
  ))
  terms <- expand_sum(rhs, state)
  list(
    terms = terms, calls = state$calls[names(state$calls) %in% unlist(terms)],
    intercept = state$intercept,
    removed = setdiff(state$removed, names(state$calls))
  )
}

term_labels <- function(terms) {
  as.character(unique(unlist(terms)))
}

call_name <- function(expr) {
  head <- if (is.call(expr)) expr[[1]]
  if (is.call(head) && identical(head[[1]], quote(`::`))) {
    head <- head[[3]]
  }
  if (is.name(head)) as.character(head) else ""
}

# A loop, as a sum of thousands of names is too deep for recursion.
expand_sum <- function(expr, state) {
  operands <- list()
  signs <- character()
  while (call_name(expr) %in% c("+", "-")) {
    signs[length(signs) + 1] <- call_name(expr)
    operands[[length(signs)]] <- expr[[length(expr)]]
    expr <- if (length(expr) == 3) expr[[2]]
  }
  parts <- list(if (!is.null(expr)) expand_operand(expr, state))
  for (i in rev(seq_along(signs))) {
    if (signs[i] == "+") {
      parts[[length(parts) + 1]] <- expand_operand(operands[[i]], state)
    } else {
      terms <- unlist(parts, recursive = FALSE)
      parts <- list(remove_terms(terms, operands[[i]], state))
    }
  }
  unique(as.list(unlist(parts, recursive = FALSE)))
}

remove_terms <- function(terms, expr, state) {
  if (is.numeric(expr)) {
    expand_operand(expr, state)
    state$intercept <- !state$intercept
    return(terms)
  }
  known <- names(state$calls)
  unwanted <- expand_operand(expr, state)
  # `. - c(a, b)` would otherwise leave both columns in, without a word.
  stray <- setdiff(names(state$calls), known)
  if (length(stray) > 0) {
    stop_bagwise(
      "formula",
      "The formula removes ", quote_name(stray[1]), ", which is not among its ",
      "terms. Remove columns one by one, as in `y ~ . - a - b`."
    )
  }
  state$removed <- c(state$removed, unlist(unwanted))
  terms[!terms %in% unwanted]
}

expand_operand <- function(expr, state) {
  if (is.name(expr)) {
    return(as.list(if (expr == ".") state$dot else as.character(expr)))
  }
  if (is_number(expr) && expr %in% 0:1) {
    state$intercept <- expr == 1
    return(list())
  }
  if (!is.call(expr)) {
    stop_invalid_term(expr)
  }
  side <- function(i) expand_sum(expr[[i]], state)
  switch(call_name(expr),
    "+" = ,
    "-" = expand_sum(expr, state),
    # Mixed models need the brackets of (1 | group).
    "(" = if (is_bar(expr[[2]])) add_call(expr, state) else side(2),
    ":" = cross_terms(side(2), side(3)),
    "*" = c(side(2), side(3), cross_terms(side(2), side(3))),
    "/" = c(side(2), cross_terms(list(unlist(side(2))), side(3))),
    "%in%" = cross_terms(side(2), list(unlist(side(3)))),
    "^" = raise_terms(side(2), expr),
    add_call(expr, state)
  )
}

is_bar <- function(expr) {
  call_name(expr) %in% c("|", "||")
}

stop_invalid_term <- function(expr) {
  stop_bagwise(
    "formula",
    "The formula cannot have the term ", quote_name(label_of(expr)), ". Write ",
    "a column's name without quotes, and put arithmetic inside I()."
  )
}

label_of <- function(expr) {
  if (is.name(expr)) as.character(expr) else deparse1(expr, collapse = "")
}

add_call <- function(expr, state) {
  label <- label_of(expr)
  # A column may itself be named "log(x)".
  while (label %in% state$column_names) {
    label <- paste0("(", label, ")")
  }
  state$calls[[label]] <- expr
  list(label)
}

cross_terms <- function(left, right) {
  # Terms on both sides meet themselves, and meet each other twice.
  shared <- sum(left %in% right)
  count <- as.double(length(left)) * length(right) - choose(shared + 1, 2)
  check_limit("interactions", count, "The formula")
  pairs <- Map(c, rep(left, each = length(right)), rep(right, length(left)))
  unique(lapply(pairs, function(labels) sort_text(unique(labels))))
}

raise_terms <- function(terms, expr) {
  power <- expr[[3]]
  if (!is_number(power) || power < 1 || power != round(power)) {
    stop_invalid_term(expr)
  }
  result <- terms
  for (i in seq_len(min(power, max(1, length(terms))) - 1)) {
    result <- unique(c(result, cross_terms(result, terms)))
  }
  result
}

# A formula for an R model: `.` spelled out, and each constant in its place.
blueprint_formula <- function(blueprint) {
  labels <- term_labels(blueprint$terms)
  variables <- lapply(labels, as.name)
  variables[match(names(blueprint$calls), labels)] <- blueprint$calls
  join <- function(operator, parts) {
    Reduce(function(left, right) call(operator, left, right), parts)
  }
  terms <- blueprint$terms
  owners <- rep(seq_along(terms), lengths(terms))
  places <- split(match(unlist(terms), labels), owners)
  terms <- lapply(places, function(place) {
    join(":", variables[if (length(place) > 1) sort(place) else place])
  })
  rhs <- if (length(terms) > 0) join("+", terms) else 1
  if (!blueprint$intercept) {
    rhs <- call("-", rhs, 1)
  }
  response <- blueprint$response
  lhs <- if (is.null(response$call)) as.name(response$label) else response$call
  new_formula(lhs, rhs, environment(blueprint$formula))
}

new_formula <- function(lhs, rhs, env) {
  structure(call("~", lhs, rhs), class = "formula", .Environment = env)
}
