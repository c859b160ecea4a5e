#' A neural network with one hidden layer
#'
#' Each member is an `nnet::nnet()` with its own random start. It minimises
#' squared error with a linear output for regression, and cross-entropy with a
#' softmax output for classes.
#'
#' * Numeric and ordered predictors, and a numeric response, are standardised
#'   in each member's resample. So `decay` does not depend on their units.
#' * A factor has an indicator for each level. A member abstains on rows with a
#'   level that its resample lacked.
#' * A missing value takes its column's mean in the member's resample.
#' * Case weights are scaled to a mean of 1.
#'
#' A network may have up to 10,000 weights.
#'
#' @param size A whole number: the hidden units.
#' @param decay A number, at least 0: the penalty on the sum of squared weights.
#' @param maxit A whole number: the most iterations of the optimiser.
#' @return A learner: a list of class `bagwise_learner`. For its fits,
#'   [member()] returns a list of the `network`, and the `centre` and `scale` of
#'   its inputs.
#' @family learners
#' @export
#' @examplesIf requireNamespace("nnet", quietly = TRUE)
#' set.seed(1)
#' network <- learner_nnet(size = 3, decay = 0.1)
#' oob_error(bag(Species ~ ., iris, learner = network, times = 25))
learner_nnet <- function(size = 5, decay = 0, maxit = 100) {
  check_installed("nnet", "`learner_nnet()`")
  new_learner("nnet", "neural network", list(
    size = check_count(size), decay = check_number(decay, min = 0),
    maxit = check_count(maxit)
  ))
}

network_plan <- function(blueprint) {
  lapply(seq_along(blueprint$names), function(column) {
    unordered <- blueprint$kinds[column] == "factor"
    codes <- if (unordered) seq_along(blueprint$levels[[column]])
    list(columns = column, codes = list(codes))
  })
}

# nnet's optimiser keeps a matrix of weights by weights.
check_network_size <- function(inputs, size, outputs, most = 1e4) {
  count <- (inputs + 1) * size + (size + 1) * outputs
  if (count > most) {
    stop_bagwise(
      "limit",
      "The network has ", format_count(count), " weights, and the limit is ",
      format_count(most), ". Use a smaller `size`, or fewer predictors."
    )
  }
}

#' @rawNamespace S3method(member_fitter, bagwise_nnet, network_fitter)
network_fitter <- function(learner, task) {
  blueprint <- task$blueprint
  check_finite_columns(task$x, blueprint, learner)
  plan <- network_plan(blueprint)
  settings <- learner$settings
  outputs <- count_outputs(blueprint)
  check_network_size(design_width(plan), settings$size, outputs)
  design <- design_matrix(task$x, plan)
  factors <- which(blueprint$kinds == "factor")
  indicator <- rep(blueprint$kinds == "factor", term_widths(plan))
  weights <- row_weights(task) / max(row_weights(task))
  function(bags, i) {
    bag <- select_bags(bags, i)
    counts <- member_counts(bags, i)
    rows <- which(counts > 0)
    member <- standardiser(design, bag)
    member$scale[indicator & member$scale > 0] <- 1
    member$absent <- absent_codes(task$x, rows, factors, blueprint)
    if (is.factor(task$y)) {
      member$classes <- sort(unique(as.integer(task$y[rows])))
      targets <- response_matrix(task$y[rows])[, member$classes, drop = FALSE]
      constant <- length(member$classes) == 1
    } else {
      member$response <- standardiser(matrix(task$y), bag)
      targets <- standardise(matrix(task$y[rows]), member$response)
      constant <- member$response$scale == 0
    }
    if (!constant) {
      # A row that was drawn twice is one row of twice the weight.
      mass <- counts[rows] * weights[rows]
      member$network <- train_network(
        standardise(design[rows, , drop = FALSE], member), targets,
        mass * sum(counts) / sum(mass), settings
      )
    }
    member
  }
}

standardiser <- function(x, bag) {
  units <- column_units(x)
  moments <- resample_moments(scale_columns(x, units), bag)
  list(
    centre = drop(moments$mean) / units,
    scale = sqrt(drop(moments$variance)) / units
  )
}

# A network needs an input, so a table of no columns gets one of zeros.
standardise <- function(x, by) {
  if (ncol(x) == 0) {
    return(matrix(0, nrow(x), 1))
  }
  inverse <- ifelse(by$scale > 0, 1 / by$scale, 0)
  x <- scale_columns(shift_columns(x, by$centre), inverse)
  x[is.na(x)] <- 0
  x
}

train_network <- function(x, y, weights, settings) {
  network <- nnet::nnet(
    x, y, weights,
    size = settings$size, decay = settings$decay, maxit = settings$maxit,
    linout = ncol(y) == 1, softmax = ncol(y) > 1,
    MaxNWts = .Machine$integer.max, trace = FALSE
  )
  network[c("residuals", "call")] <- NULL
  # predict() takes the names of its columns from here.
  network$fitted.values <- network$fitted.values[0, , drop = FALSE]
  network
}

#' @rawNamespace S3method(member_predictor, bagwise_nnet, network_predictor)
network_predictor <- function(learner, x, blueprint, run) {
  check_installed("nnet", "`learner_nnet()`")
  check_finite_columns(x, blueprint, learner)
  design <- design_matrix(x, network_plan(blueprint))
  function(member, rows) {
    output <- if (!is.null(member$network)) {
      inputs <- standardise(block_of(design, rows), member)
      stats::predict(member$network, inputs)
    } else {
      1
    }
    values <- matrix(0, length(rows), count_outputs(blueprint))
    if (is.null(member$classes)) {
      values[] <- member$response$centre + member$response$scale * output
    } else {
      values[, member$classes] <- output
    }
    abstain(values, member$absent, x, rows)
  }
}
