# Predictions from R models, as rows x outputs.

#' @rawNamespace S3method(member_predictor, bagwise_model, model_predictor)
model_predictor <- function(learner, x, blueprint, run) {
  x <- new_data_frame(unclass(x)[blueprint$names], nrow(x))
  gappy <- if (learner$impute) names(Filter(anyNA, x))
  predict <- learner$functions$predict
  if (is.null(predict)) {
    predict <- predict_model
  }
  shared <- shared_design(x)
  function(member, rows) {
    if (length(member$classes) == 1) {
      codes <- rep(match(member$classes, blueprint$classes), length(rows))
      return(indicator_matrix(codes, length(blueprint$classes)))
    }
    as_outputs <- function(answer, count) {
      model_outputs(answer, count, member$classes, blueprint$classes)
    }
    design <- shared(member)
    if (!is.null(design)) {
      answer <- apply_slim(member$model, block_of(design, rows))
      return(as_outputs(answer, length(rows)))
    }
    new <- model_newdata(member, take_rows(x, rows), gappy)
    values <- matrix(NA_real_, length(rows), count_outputs(blueprint))
    if (any(new$answered)) {
      # One row goes twice: alone, poly(x, z) takes its z for the degree, and
      # multinom() drops its matrix to a vector.
      count <- nrow(new$data)
      data <- take_rows(new$data, if (count == 1) c(1L, 1L))
      answer <- as_outputs(predict(member$model, data), nrow(data))
      values[new$answered, ] <- answer[seq_len(count), ]
    }
    values
  }
}

# stats::predict(), on the scale of the response and with probabilities.
predict_model <- function(model, newdata) {
  if (inherits(model, "bagwise_slim")) {
    apply_slim(model, slim_design(model, newdata))
  } else if (inherits(model, c("glm", "glmerMod"))) {
    stats::predict(model, newdata, type = "response")
  } else if (inherits(model, c("multinom", "polr"))) {
    stats::predict(model, newdata, type = "probs")
  } else {
    stats::predict(model, newdata)
  }
}

# An lm holds its resample twice over, and predicts from its coefficients alone.
slim_model <- function(model) {
  kept <- list(
    coefficients = model$coefficients, xlevels = model$xlevels,
    terms = model$terms, contrasts = model$contrasts,
    linkinv = model$family$linkinv
  )
  class(kept) <- "bagwise_slim"
  kept
}

is_slimmable <- function(model) {
  linear <- identical(class(model), "lm") ||
    identical(class(model), c("glm", "lm"))
  linear && is.null(model$call$offset)
}

slim_design <- function(model, data) {
  terms <- stats::delete.response(model$terms)
  frame <- stats::model.frame(
    terms, data,
    na.action = stats::na.pass, xlev = model$xlevels
  )
  design <- stats::model.matrix(terms, frame, model$contrasts)
  attr(design, "offset") <- stats::model.offset(frame)
  rownames(design) <- NULL
  design
}

apply_slim <- function(model, design) {
  coefficients <- model$coefficients
  coefficients[is.na(coefficients)] <- 0
  linear <- drop(design %*% coefficients)
  if (!is.null(attr(design, "offset"))) {
    linear <- linear + attr(design, "offset")
  }
  if (is.null(model$linkinv)) linear else model$linkinv(linear)
}

# Returns a function that gives a member's model matrix for all of `x`, if that
# is the same as the last member's, and otherwise NULL.
shared_design <- function(x) {
  complete <- !anyNA(x, recursive = TRUE)
  last <- design <- NULL
  function(member) {
    model <- member$model
    all_levels <- length(member$levels) == 0
    if (!complete || !all_levels || !inherits(model, "bagwise_slim")) {
      return(NULL)
    }
    terms <- attributes(model$terms)
    key <- c(terms[c("predvars", "factors", "intercept")], model$contrasts)
    key <- list(key, model$xlevels)
    if (!identical(key, last)) {
      last <<- key
      design <<- NULL
    } else if (is.null(design) && has_bare_columns(model, x)) {
      design <<- slim_design(model, x)
    }
    design
  }
}

# Whether the model takes columns as they are, and knows all of their levels.
has_bare_columns <- function(model, x) {
  terms <- stats::delete.response(model$terms)
  variables <- as.list(attr(terms, "predvars"))[-1]
  levels <- lapply(.subset(x, names(model$xlevels)), levels)
  all(vapply(variables, is.name, NA)) &&
    all(as.character(variables) %in% names(x)) &&
    identical(unname(levels), unname(as.list(model$xlevels)))
}

# `seen` are the classes that the member was fitted on, and `classes` all.
model_outputs <- function(answer, count, seen, classes) {
  answer <- unwrap_answer(answer)
  if (NROW(answer) != count) {
    stop_answer(
      count_of(NROW(answer), "answer"), " for ", count_of(count, "row"),
      ". It must give one for each row, also where a predictor is missing"
    )
  }
  if (is.null(classes)) {
    number_outputs(answer)
  } else if (is.numeric(answer)) {
    align_probabilities(as.matrix(answer), seen, classes)
  } else {
    class_outputs(answer, classes)
  }
}

number_outputs <- function(answer) {
  if (!is.numeric(answer) && !all(is.na(answer)) || NCOL(answer) != 1) {
    stop_answer(describe_value(answer), ", not a number for each row")
  }
  matrix(as.double(answer))
}

class_outputs <- function(answer, classes) {
  if (NCOL(answer) != 1) {
    stop_answer(describe_value(answer), ", not a class for each row")
  }
  indicator_matrix(match_classes(answer, classes), length(classes))
}

unwrap_answer <- function(answer) {
  if (is.data.frame(answer)) {
    answer <- if (ncol(answer) == 1) answer[[1]] else as.matrix(answer)
  } else if (is.list(answer)) {
    part <- intersect(c("posterior", "predictions", "fit"), names(answer))
    if (length(part) > 0) answer <- answer[[part[1]]]
  }
  if (!is.atomic(answer) || is.null(answer)) {
    stop_answer(describe_value(answer), ", not a vector or a matrix")
  }
  answer
}

align_probabilities <- function(values, seen, classes) {
  if (any(values < -1e-8 | values > 1 + 1e-8, na.rm = TRUE)) {
    stop_answer(
      "numbers outside 0 to 1 for a response of classes. It must give ",
      "probabilities or classes"
    )
  }
  if (ncol(values) == 1 && length(seen) == 2) {
    values <- cbind(1 - values, values)
    colnames(values) <- if (identical(colnames(values)[2], seen[1])) {
      rev(seen)
    } else {
      seen
    }
  }
  if (ncol(values) == 1 || is.null(colnames(values))) {
    stop_answer(
      "numbers that name no class. For ", length(seen), " classes it must ",
      "give a matrix with the classes as its column names"
    )
  }
  aligned <- matrix(0, nrow(values), length(classes))
  aligned[, match_classes(colnames(values), classes)] <- pmax(values, 0)
  aligned / rowSums(aligned)
}

match_classes <- function(labels, classes) {
  labels <- as.character(labels)
  codes <- match(labels, classes)
  stray <- labels[is.na(codes) & !is.na(labels)]
  if (length(stray) > 0) {
    stop_answer(
      "the class ", quote_text(stray[1]), ", but the classes are ",
      enumerate(quote_text(classes))
    )
  }
  codes
}

stop_answer <- function(...) {
  stop_bagwise("prediction", "The learner's `predict` returned ", ..., ".")
}
