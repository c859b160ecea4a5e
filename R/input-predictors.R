# The right-hand side of a formula, computed on the training rows.

# The columns that the predictors need.
formula_inputs <- function(model, table, env) {
  labels <- term_labels(model$terms)
  called <- Map(
    call_inputs, model$calls, names(model$calls),
    MoreArgs = list(table, env)
  )
  union(setdiff(labels, names(model$calls)), unlist(called, use.names = FALSE))
}

# A name in a call is a column or a constant. Values for each row that are not
# in the table could not be matched to new rows, and count as absent.
call_inputs <- function(expr, label, table, env) {
  variables <- free_variables(expr)
  inside <- variables %in% names(table$columns)
  values <- lapply(variables[!inside], get0, env)
  by_row <- vapply(values, NROW, 0) == table$n
  tables <- variables[!inside][by_row & vapply(values, is.data.frame, NA)]
  if (length(tables) > 0) {
    stop_bagwise(
      "formula",
      quote_name(label), " takes its values from ", quote_name(tables[1]),
      ", so new data could not change them. Name the column alone, and pass ",
      "the table as `data`."
    )
  }
  absent <- vapply(values, is.null, NA) | !any(inside)
  c(variables[inside], variables[!inside][absent])
}

learn_matrix <- function(model, rows) {
  prototypes <- vector("list", length(model$inputs))
  names(prototypes) <- model$inputs
  list(
    x = as_double_matrix(take_rows(model$matrix, rows)), inputs = prototypes,
    calls = list(), predictors = prototypes
  )
}

as_double_matrix <- function(x) {
  if (!is.double(x)) {
    storage.mode(x) <- "double"
  }
  x
}

learn_predictors <- function(inputs, model, rows, n, features) {
  labels <- term_labels(model$terms)
  inputs <- read_columns(inputs)
  is_bare <- names(inputs) %in% labels
  bare <- read_bare_columns(inputs[is_bare], rows)
  # A call sees a column as the user gave it, with its own text and levels. An
  # R model has one table for both, in which a bare term cannot be text.
  as_given <- names(inputs) %in% call_variables(model$calls)
  if (!features) {
    as_given[as_given] <- !is_bare[as_given] |
      !vapply(inputs[as_given], is.character, NA)
  }
  inputs[as_given] <- lapply(inputs[as_given], take_rows, rows)
  inputs[!as_given] <- bare[!as_given[is_bare]]
  learned <- Map(
    learn_call, model$calls, names(model$calls),
    MoreArgs = list(inputs, n, environment(model$formula), features)
  )
  values <- lapply(learned, `[[`, "value")
  if (features) {
    for (label in names(Filter(is_category, values))) {
      categories <- as_categories(values[[label]], label)
      values[[label]] <- drop_unused_levels(categories)
    }
    predictors <- c(bare, values)[labels]
    check_table_size(n, sum(column_widths(predictors)), "The encoded table")
  } else {
    predictors <- inputs <- factors_for_model(inputs, model$calls, values)
  }
  list(
    x = if (features) bind_columns(predictors, n) else predictors,
    inputs = make_prototypes(inputs), calls = lapply(learned, `[[`, "call"),
    predictors = make_prototypes(predictors)
  )
}

call_variables <- function(calls) {
  unlist(lapply(calls, free_variables), use.names = FALSE)
}

read_bare_columns <- function(columns, rows) {
  # Text is judged on all rows: a stray "Total" spoils a column of numbers even
  # if its row is left out.
  special <- which(!is_plain(columns))
  for (j in special) {
    columns[[j]] <- read_iso_dates(columns[[j]])
    if (is_category(columns[[j]])) {
      columns[[j]] <- read_categories(columns[[j]], names(columns)[j])
    }
  }
  if (!is.null(rows)) {
    columns <- lapply(columns, take_rows, rows)
  }
  for (j in special) {
    columns[[j]] <- keep_blanks_of_flag(drop_unused_levels(columns[[j]]))
  }
  columns
}

# An R model needs a factor in s(x, by = g) and factor(g), but text in nchar(g).
factors_for_model <- function(inputs, calls, values) {
  computed <- !vapply(values, function(v) is.null(v) || is.factor(v), NA)
  as_text <- call_variables(calls[computed])
  for (name in setdiff(names(Filter(is.character, inputs)), as_text)) {
    inputs[[name]] <- as_categories(inputs[[name]], name)
  }
  inputs
}

# The terms as columns of x. An interaction with a matrix has one for each of
# the matrix's columns.
term_columns <- function(terms, sources) {
  crossed <- terms[lengths(terms) > 1]
  places <- if (length(crossed) > 0) split(seq_along(sources), sources)
  interactions <- lapply(crossed, function(term) {
    sets <- list(integer())
    for (label in term) {
      sets <- unlist(lapply(places[[label]], function(j) {
        lapply(sets, c, j)
      }), recursive = FALSE)
    }
    lapply(sets, sort.int, method = "quick")
  })
  list(
    main_effects = which(sources %in% unlist(terms[lengths(terms) == 1])),
    interactions = as.list(unlist(interactions, recursive = FALSE))
  )
}
