# How often the intervals cover, over many training sets.

uniform_predictors <- function(n, p) {
  as.data.frame(matrix(runif(n * p), n))
}

# Each draws a response for a table of ten predictors.
targets <- list(
  constant = function(x) rnorm(nrow(x)),
  piecewise = function(x) {
    (rowSums(x[1:5] >= 0.13) == 5) + rnorm(nrow(x), sd = 0.5)
  },
  linear = function(x) drop(as.matrix(x[1:5]) %*% 1:5) + rnorm(nrow(x), sd = 3),
  wave = function(x) sin(6 * x$V1) + rnorm(nrow(x), sd = 0.1 + x$V2),
  classes = function(x) {
    factor(runif(nrow(x)) < plogis(6 * (x$V1 + x$V2 - 1)), c(FALSE, TRUE))
  }
)

# One training set's ensembles at each of `sizes`: for each, the prediction and
# confidence limits at the `test` rows, and the prediction intervals' coverage.
run_trial <- function(target, n, sizes, test, group_size, ...) {
  groups <- ceiling(seq_len(n) / group_size)
  x <- uniform_predictors(max(groups), ncol(test))
  y <- target(x)
  classes <- is.factor(y)
  fit <- bag(
    x[groups, ], y[groups],
    times = sizes[1], groups = if (group_size > 1) groups, ...
  )
  lapply(c(0, diff(sizes)), function(more) {
    if (more > 0) fit <<- add_members(fit, more)
    if (classes) {
      limits <- predict(fit, test, "prob", interval = "confidence")[, "TRUE", ]
      return(list(limits = limits, new_covered = NA))
    }
    new <- target(test)
    range <- predict(fit, test, interval = "prediction", level = 0.9)
    list(
      limits = predict(fit, test, interval = "confidence"),
      new_covered = mean(range[, "lwr"] <= new & new <= range[, "upr"])
    )
  })
}

# The expectation that an interval should cover is the mean prediction of the
# other trials' largest ensembles.
coverage <- function(target, n, sizes, trials, ..., group_size = 1) {
  test <- uniform_predictors(200, 10)
  runs <- lapply(seq_len(trials), function(trial) {
    run_trial(target, n, sizes, test, group_size, ...)
  })
  gather <- function(size, part) {
    vapply(runs, function(run) run[[size]]$limits[, part], numeric(nrow(test)))
  }
  largest <- gather(length(sizes), "fit")
  expected <- (rowSums(largest) - largest) / (trials - 1)
  bind_cases(lapply(seq_along(sizes), function(size) {
    lower <- gather(size, "lwr")
    upper <- gather(size, "upr")
    confidence <- colMeans(lower <= expected & expected <= upper)
    prediction <- vapply(runs, function(run) run[[size]]$new_covered, 0)
    list(
      members = sizes[size],
      "95% confidence" = with_error(confidence),
      "90% prediction" = with_error(prediction),
      met = lies_in(confidence, 0.92, 0.99) && lies_in(prediction, 0.88, 0.92)
    )
  }))
}

with_error <- function(shares) {
  if (anyNA(shares)) {
    return(NA)
  }
  se <- sd(shares) / sqrt(length(shares))
  sprintf("%.1f (%.1f)", 100 * mean(shares), 100 * se)
}

lies_in <- function(shares, low, high) {
  anyNA(shares) || mean(shares) >= low && mean(shares) <= high
}

both_schemes <- function(name, ...) {
  arguments <- list(...)
  for (replace in c(TRUE, FALSE)) {
    scheme <- if (replace) "bootstrap" else "halves"
    case(
      paste0(name, ", ", scheme),
      do.call(coverage, c(arguments, replace = replace))
    )
  }
}

section(
  "Default trees",
  "Per cent covered, with its standard error, over 40 training sets of 200",
  "rows and 200 test rows. The targets are 92 to 99 and 88 to 92. The noise",
  "about `wave` is uneven, and the intervals for `classes` are for a",
  "probability."
)
for (name in names(targets)) {
  sizes <- c(if (name != "classes") 50, 100, 400, 1600)
  both_schemes(name, targets[[name]], 200, sizes, trials = 40)
}

section(
  "Other sizes, designs and learners",
  "As above, on the linear target, with 200 rows unless stated. A group is",
  "three copies of one row."
)
linear <- targets$linear
both_schemes("n = 2,000", linear, 2000, c(100, 400), 20)
both_schemes(
  "n = 2,000, 50 leaves", linear, 2000, c(100, 400), 20,
  learner = learner_tree(max_leaves = 50)
)
both_schemes("200 groups", linear, 600, c(100, 400), 30, group_size = 3)
for (fraction in c(0.2, 0.8)) {
  case(
    paste(fraction, "without replacement"),
    coverage(linear, 200, c(100, 400), 40, replace = FALSE, fraction = fraction)
  )
}
both_schemes(
  "least squares", linear, 200, c(50, 200), 60,
  learner = learner_linear()
)
both_schemes(
  "5 neighbours", linear, 200, c(50, 200), 30,
  learner = learner_knn()
)
