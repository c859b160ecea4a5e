#' Simulations with a known truth
#'
#' A simulation says how to draw data and what the right answer is, so that
#' [decompose_bias_variance()], [decompose_linearity()] and [compare_sampling()]
#' can measure an estimator against it.
#'
#' `sim_model()` describes a regression or classification problem. In
#' regression the response is `f(x)` plus normal noise. In classification it is
#' drawn from the probabilities `f(x)`.
#'
#' `sim_population()` describes samples for a statistic.
#'
#' `sim_friedman_hall()` gives the three targets of Friedman and Hall's section
#' 3. Each has ten independent predictors, uniform from 0 to 1.
#'
#' | `target` | `f(x)` | `sigma` | variance of `f(x)` |
#' | --- | --- | --- | --- |
#' | `"constant"` | 0 | 1 | 0 |
#' | `"piecewise"` | 1 if x1 to x5 all reach 0.13, else 0 | 0.5 | 0.25 |
#' | `"linear"` | x1 + 2 x2 + 3 x3 + 4 x4 + 5 x5 | 3 | 55/12 |
#'
#' @param f A function of what `x` returns. For regression it gives the true
#'   mean of each row. For classification it gives a matrix of probabilities,
#'   with a row for each row and a named column for each class.
#' @param x A function of `n` that draws `n` independent rows of predictors, as
#'   a vector, a matrix or a data frame.
#' @param sigma For regression, the standard deviation of the noise: a number,
#'   or a function like `f` that gives one for each row. `NULL` for
#'   classification.
#' @param draw A function of `n` that draws `n` independent observations, as a
#'   vector, a matrix or a data frame.
#' @param truth A numeric vector: what the statistic estimates.
#' @param target A string: `"constant"`, `"piecewise"` or `"linear"`.
#' @param sim A simulation from one of the other three functions.
#' @param n A whole number: the rows to draw.
#' @return `sim_data()` returns one data set: for a model, a data frame of the
#'   predictors and the response `y`; for a population, `draw(n)`. The others
#'   return a list of class `bagwise_sim`.
#' @references Friedman, J. H. and Hall, P. (2007). On bagging and nonlinear
#'   estimation. *Journal of Statistical Planning and Inference* 137, 669-683.
#'   Sections, equations and figures are numbered as in the draft of January
#'   2000.
#' @examples
#' set.seed(1)
#' head(sim_data(sim_friedman_hall("linear"), 100), 3)
#'
#' wave <- sim_model(function(x) sin(6 * x), runif, sigma = 0.3)
#' plot(sim_data(wave, 200))
#'
#' coin <- sim_model(function(x) cbind(tails = 1 - x, heads = x), runif)
#' table(sim_data(coin, 200)$y)
#'
#' sim_population(rexp, truth = 1)
#' @export
sim_model <- function(f, x, sigma = NULL) {
  if (!is.null(sigma) && !is.function(sigma)) {
    check_number(sigma, min = 0)
  }
  new_sim(
    "model", "a simulated model",
    f = check_function(f), x = check_function(x), sigma = sigma
  )
}

#' @rdname sim_model
#' @export
sim_population <- function(draw, truth) {
  check_function(draw)
  if (!is.numeric(truth) || length(truth) == 0 || !all(is.finite(truth))) {
    stop_argument("truth", "one or more finite numbers", truth)
  }
  new_sim("population", "a simulated population", draw = draw, truth = truth)
}

#' @rdname sim_model
#' @export
sim_friedman_hall <- function(target = c("constant", "piecewise", "linear")) {
  target <- check_choice(target, c("constant", "piecewise", "linear"))
  model <- switch(target,
    constant = list(f = function(x) numeric(nrow(x)), sigma = 1, variance = 0),
    piecewise = list(
      f = function(x) as.numeric(rowSums(x[, 1:5, drop = FALSE] >= 0.13) == 5),
      sigma = 0.5, variance = 0.87^5 * (1 - 0.87^5)
    ),
    linear = list(
      f = function(x) drop(x[, 1:5, drop = FALSE] %*% 1:5),
      sigma = 3, variance = sum((1:5)^2) / 12
    )
  )
  new_sim(
    "model", paste("the", target, "target of Friedman and Hall"),
    f = model$f, x = ten_uniform_predictors, sigma = model$sigma,
    target_variance = model$variance
  )
}

#' @rdname sim_model
#' @export
sim_data <- function(sim, n) {
  check_sim(sim)
  check_count(n)
  if (is_population(sim)) {
    return(draw_sample(sim$draw, n, "draw"))
  }
  drawn <- draw_model(sim, n)
  data.frame(drawn$x, y = drawn$y, check.names = FALSE)
}

#' @export
print.bagwise_sim <- function(x, ...) {
  detail <- if (is_population(x)) {
    paste("Truth:", toString(signif(x$truth, 4)))
  } else if (is.null(x$sigma)) {
    "No `sigma`: classification"
  } else {
    sigma <- if (is.function(x$sigma)) "depends on x" else format(x$sigma)
    paste("Standard deviation of the noise:", sigma)
  }
  writeLines(c(paste("Simulation:", x$label), detail))
  invisible(x)
}

new_sim <- function(kind, label, ...) {
  structure(
    list(label = label, ...),
    class = c(paste0("bagwise_sim_", kind), "bagwise_sim")
  )
}

check_sim <- function(sim) {
  check_class(sim, "bagwise_sim", "a simulation, such as one from sim_model()")
}

is_population <- function(sim) {
  inherits(sim, "bagwise_sim_population")
}

ten_uniform_predictors <- function(n) {
  x <- stats::runif(n * 10)
  dim(x) <- c(n, 10)
  x
}

# Calls the user's `draw(n)`, whose argument was called `name`.
draw_sample <- function(draw, n, name) {
  drawn <- draw(n)
  tabular <- is.data.frame(drawn) ||
    (is.atomic(drawn) && !is.null(drawn) && length(dim(drawn)) <= 2)
  if (!tabular || NROW(drawn) != n) {
    stop_bagwise(
      "simulation",
      "`", name, "(n)` must return a vector, matrix or data frame of `n` ",
      "rows, but for n = ", format_count(n), " it returned ",
      if (tabular) count_of(NROW(drawn), "row") else describe_value(drawn), "."
    )
  }
  drawn
}

# Rows of a model: predictors `x`, the response `y`, its expectation `truth`
# (rows x outputs) and its variance `noise`.
draw_model <- function(sim, n) {
  x <- draw_sample(sim$x, n, "x")
  truth <- evaluate_at(sim$f, x, "f")
  response <- if (ncol(truth) == 1) {
    draw_numbers(truth, sim$sigma, x)
  } else {
    draw_classes(truth, sim$sigma)
  }
  c(list(x = name_predictors(x), truth = truth), response)
}

# The user's function of the predictors, as a matrix with a row for each row.
evaluate_at <- function(f, x, name) {
  values <- f(x)
  if (is.data.frame(values)) {
    values <- as.matrix(values)
  }
  problem <- if (!is.numeric(values) && !is.logical(values)) {
    describe_value(values)
  } else if (NROW(values) != NROW(x)) {
    paste("a result of length", NROW(values), "for", count_of(NROW(x), "row"))
  } else if (!all(is.finite(values))) {
    format(values[!is.finite(values)][1])
  }
  if (!is.null(problem)) {
    stop_bagwise(
      "simulation",
      "`", name, "(x)` must return finite numbers, one for each row of `x`, ",
      "but it returned ", problem, "."
    )
  }
  matrix(as.double(values), NROW(x), dimnames = list(NULL, colnames(values)))
}

draw_numbers <- function(truth, sigma, x) {
  if (is.null(sigma)) {
    stop_bagwise(
      "simulation",
      "`f(x)` returns one number for each row, which is regression and needs ",
      "`sigma`. For classification, return a column for each class, as in ",
      "cbind(no = 1 - p, yes = p)."
    )
  }
  n <- nrow(truth)
  if (is.function(sigma)) {
    sigma <- as.vector(evaluate_at(sigma, x, "sigma"))
    if (length(sigma) != n || any(sigma < 0)) {
      stop_bagwise(
        "simulation",
        "`sigma(x)` must return one number of at least 0 for each row of `x`."
      )
    }
  }
  list(
    y = as.vector(truth) + sigma * stats::rnorm(n), noise = rep_len(sigma^2, n)
  )
}

draw_classes <- function(truth, sigma) {
  if (any(truth < -1e-8) || any(abs(rowSums(truth) - 1) > 1e-6)) {
    stop_bagwise(
      "simulation",
      "`f(x)` returns ", ncol(truth), " columns, so each row must hold class ",
      "probabilities: at least 0, with a sum of 1."
    )
  }
  if (is.function(sigma) || isTRUE(sigma > 0)) {
    stop_argument("sigma", "NULL where `f` gives class probabilities", sigma)
  }
  classes <- column_names(truth, "class")
  cumulative <- truth %*% upper.tri(diag(length(classes)), diag = TRUE)
  passed <- stats::runif(nrow(truth)) > cumulative[, -ncol(truth), drop = FALSE]
  list(
    y = factor(classes[rowSums(passed) + 1], classes),
    noise = 1 - rowSums(truth^2)
  )
}

name_predictors <- function(x) {
  if (length(dim(x)) < 2) {
    return(data.frame(x = unname(x)))
  }
  colnames(x) <- column_names(x, "x")
  if ("y" %in% colnames(x)) {
    stop_bagwise(
      "simulation",
      "`x(n)` must not return a column called `y`: that is the response's name."
    )
  }
  x
}

# A column with no name is called by its position.
column_names <- function(x, prefix) {
  labels <- paste0(prefix, seq_len(ncol(x)))
  named <- nzchar(colnames(x))
  labels[named] <- colnames(x)[named]
  make.unique(labels)
}
