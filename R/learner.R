# What every learner can do. Nothing above this layer asks what kind it has.
#
# A learner needs only member_fitter() and member_predictor(): the defaults of
# the other generics build on those two, and a learner replaces one for speed.
# `outputs` is 1 for regression, and otherwise the number of classes.

# `features` says whether the learner takes the encoded matrix of predictors, or
# a data frame of the variables that the formula names.
new_learner <- function(kind, label, settings = list(), features = TRUE) {
  structure(
    list(label = label, settings = settings, features = features),
    class = c(paste0("bagwise_", kind), "bagwise_learner")
  )
}

wrap_function <- function(fit) {
  if (identical(environment(fit), topenv())) {
    stop_bagwise(
      "argument",
      "`learner` must be a learner, not the function that makes one: write `",
      as.character(exported_name(fit)[[3]]), "()`."
    )
  }
  learner(fit)
}

as_learner <- function(learner) {
  if (is.function(learner)) {
    learner <- wrap_function(learner)
  }
  what <- "a learner such as `learner_tree()`, or a function"
  check_class(learner, "bagwise_learner", what)
  if (!is.null(learner$functions)) {
    learner$functions <- lapply(learner$functions, detach_function)
  }
  learner
}

#' @export
format.bagwise_learner <- function(x, ...) {
  shown <- Filter(function(one) is.atomic(one) && length(one) == 1, x$settings)
  if (length(shown) == 0) {
    return(x$label)
  }
  settings <- paste(names(shown), "=", vapply(shown, describe_value, ""))
  paste0(x$label, " (", toString(settings), ")")
}

#' @export
print.bagwise_learner <- function(x, ...) {
  cat("Learner: ", format(x), "\n", sep = "")
  invisible(x)
}

count_outputs <- function(blueprint) {
  max(1L, length(blueprint$classes))
}

# Returns function(bags, i), which fits member i and returns it as a list.
member_fitter <- function(learner, task) {
  UseMethod("member_fitter")
}

# Returns function(member, rows), which gives a matrix of those rows of `x` by
# outputs, with NA where the member abstains.
member_predictor <- function(learner, x, blueprint, run) {
  UseMethod("member_predictor")
}

# For each bags in `bag_sets`, the list of its members.
fit_members <- function(learner, task, bag_sets, run) {
  UseMethod("fit_members")
}

#' @export
fit_members.default <- function(learner, task, bag_sets, run) {
  fit <- member_fitter(learner, task)
  lapply(bag_sets, function(bags) {
    run_tasks(bags$seeds, function(i, run) {
      c(fit(bags, i), list(seed = bags$seeds[i]))
    }, run)
  })
}

# An array of rows x members x outputs.
predict_members <- function(learner, members, x, blueprint, run) {
  UseMethod("predict_members")
}

#' @export
predict_members.default <- function(learner, members, x, blueprint, run) {
  predict <- member_predictor(learner, x, blueprint, run)
  rows <- seq_len(nrow(x))
  shape <- c(nrow(x), length(members), count_outputs(blueprint))
  values <- array(NA_real_, shape)
  run_tasks(member_seeds(members), function(i, run) {
    if (length(rows) > 0) values[, i, ] <<- predict(members[[i]], rows)
    NULL
  }, local_run(run))
  values
}

# A model may draw random numbers to predict, as when it breaks a tie.
member_seeds <- function(members) {
  vapply(members, function(member) member$seed, 0)
}

# For each row, the `count` of members that answer, their `mean` (rows x
# outputs) and their `spread`, the sum of squared distances from that mean. With
# `bags`, `x` is the training table and only out-of-bag members count.
average_members <- function(learner, members, x, blueprint, run, bags = NULL) {
  UseMethod("average_members")
}

#' @export
average_members.default <- function(learner, members, x, blueprint, run,
                                    bags = NULL) {
  predict <- member_predictor(learner, x, blueprint, run)
  count <- integer(nrow(x))
  mean <- matrix(0, nrow(x), count_outputs(blueprint))
  spread <- numeric(nrow(x))
  run_tasks(member_seeds(members), function(i, run) {
    rows <- if (is.null(bags)) seq_along(count) else left_out_rows(bags, i)
    if (length(rows) == 0) {
      return()
    }
    values <- predict(members[[i]], rows)
    if (anyNA(values)) {
      answered <- stats::complete.cases(values)
      values <- values[answered, , drop = FALSE]
      rows <- rows[answered]
    }
    # Welford's update, which a large offset in the response does not harm.
    seen <- count[rows] + 1L
    before <- mean[rows, , drop = FALSE]
    step <- values - before
    count[rows] <<- seen
    mean[rows, ] <<- before + step / seen
    spread[rows] <<- spread[rows] + rowSums(step * (step * (1 - 1 / seen)))
    NULL
  }, local_run(run))
  mean[count == 0, ] <- NA
  list(count = count, mean = mean, spread = spread)
}

member_counts <- function(bags, i) {
  as.vector(bag_counts(select_bags(bags, i)))
}

left_out_rows <- function(bags, i) {
  which(member_counts(bags, i) == 0L)
}

# A members x sets matrix: the rise in each member's mean out-of-bag loss when
# the columns of a set are permuted together among its out-of-bag rows.
permutation_losses <- function(learner, members, task, bags, column_sets, seeds,
                               run) {
  UseMethod("permutation_losses")
}

#' @export
permutation_losses.default <- function(learner, members, task, bags,
                                       column_sets, seeds, run) {
  targets <- response_matrix(task$y)
  weights <- row_weights(task)
  if (is.data.frame(task$x)) {
    column_sets <- lapply(column_sets, function(set) task$blueprint$names[set])
  }
  rises <- run_tasks(seeds, function(i, run) {
    rows <- left_out_rows(bags, i)
    if (length(rows) == 0) {
      return(rep(NA_real_, length(column_sets)))
    }
    losses <- function(x, places) {
      predict <- member_predictor(learner, x, task$blueprint, run)
      values <- predict(members[[i]], places)
      rowSums((values - targets[rows[places], , drop = FALSE])^2)
    }
    x <- take_rows(task$x, rows)
    before <- losses(x, seq_along(rows))
    vapply(column_sets, function(set) {
      own <- x[, set, drop = FALSE]
      x[, set] <- shuffled <- take_rows(own, sample.int(length(rows)))
      # Only the rows whose values changed need another prediction.
      moved <- which(rows_differ(own, shuffled))
      after <- before
      if (length(moved) > 0) after[moved] <- losses(x, moved)
      stats::weighted.mean(after - before, weights[rows], na.rm = TRUE)
    }, 0)
  }, run)
  rises <- matrix(unlist(rises), nrow = length(members), byrow = TRUE)
  rises[is.nan(rises)] <- NA
  rises
}

rows_differ <- function(one, other) {
  if (is.data.frame(one)) {
    return(Reduce(`|`, Map(rows_differ, one, other)))
  }
  !rowSums(as.matrix(one != other)) %in% 0
}

# The response as rows x outputs: itself, or an indicator of each class.
response_matrix <- function(y) {
  if (!is.factor(y)) {
    return(matrix(y))
  }
  indicator_matrix(as.integer(y), nlevels(y))
}

indicator_matrix <- function(codes, count) {
  indicators <- matrix(0, length(codes), count)
  indicators[cbind(seq_along(codes), codes)] <- 1
  indicators[is.na(codes), ] <- NA
  indicators
}

row_weights <- function(task) {
  if (is.null(task$weights)) rep(1, length(task$y)) else task$weights
}

# A rows x members matrix of leaf numbers.
locate_leaves <- function(learner, members, x, blueprint, run) {
  UseMethod("locate_leaves")
}

#' @export
locate_leaves.default <- function(learner, members, x, blueprint, run) {
  stop_bagwise(
    "argument",
    "`type = \"leaf\"` needs `learner_tree()`, but the learner is ",
    learner$label, "."
  )
}

# What member() returns. `counts` is how often each row is in the resample.
present_member <- function(learner, member, task, counts) {
  UseMethod("present_member")
}

#' @export
present_member.default <- function(learner, member, task, counts) {
  member
}

# A named vector, or NULL. NA marks what the resample could not estimate.
member_coefficients <- function(learner, member) {
  UseMethod("member_coefficients")
}

#' @export
member_coefficients.default <- function(learner, member) {
  NULL
}
