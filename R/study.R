# A study: an estimator and a simulation, behind one interface for learners and
# statistics. It is a list of
#   truth          points x outputs: what the estimator aims at. A model has
#                  random test points; a statistic has one, with an output for
#                  each of its values.
#   noise          for each point, the variance of a new response
#   classes        whether the outputs are class probabilities
#   draw(n)        a new data set
#   subset(data, rows)             some of its rows
#   fit(data, bag_sets, run)       the members for each set of bags
#   predict(members, data, run)    their `count`, `mean` and `spread` at the
#                                  points, as from average_members()
#   averages       whether members are averaged; if not, only `mean` is of use

new_study <- function(sim, learner, test_points, aggregate = "mean") {
  check_count(test_points, min = 2, max = 1e7)
  study <- if (is_population(sim)) {
    statistic_study(sim, learner, aggregate)
  } else {
    model_study(sim, as_learner(learner), test_points, aggregate)
  }
  c(study, list(sim = sim, averages = identical(aggregate, "mean")))
}

model_study <- function(sim, learner, test_points, aggregate) {
  test <- draw_model(sim, test_points)
  classes <- is.factor(test$y)
  check_aggregate(aggregate, c("mean", "median", if (classes) "vote"))
  list(
    label = format(learner), truth = test$truth, noise = test$noise,
    classes = classes, subset = task_rows,
    draw = function(n) {
      drawn <- draw_model(sim, n)
      encode_xy(drawn$x, drawn$y, features = learner$features, trusted = TRUE)
    },
    fit = function(task, bag_sets, run) {
      fit_members(learner, task, bag_sets, run)
    },
    predict = function(members, task, run) {
      x <- encode_new(task$blueprint, test$x)
      check_answered(if (identical(aggregate, "mean")) {
        average_members(learner, members, x, task$blueprint, run)
      } else {
        cells <- length(members) * ncol(test$truth)
        list(mean = by_row_blocks(nrow(x), cells, function(rows) {
          values <- predict_members(
            learner, members, block_of(x, rows), task$blueprint, run
          )
          aggregate_outputs(values, aggregate, classes)
        }))
      })
    }
  )
}

check_answered <- function(prediction) {
  if (!all(is.finite(prediction$mean))) {
    unanswered <- sum(!is.finite(rowSums(prediction$mean)))
    stop_bagwise(
      "simulation",
      "The learner has no finite prediction at ",
      count_of(unanswered, "test point"), ", as when its data lack one of a ",
      "factor's levels. Try a larger `n`."
    )
  }
  prediction
}

statistic_study <- function(sim, statistic, aggregate) {
  if (!is.function(statistic)) {
    must <- "a function of one sample, such as `mean`, for a sim_population()"
    stop_argument("learner", must, statistic)
  }
  check_aggregate(aggregate, c("mean", "median"))
  list(
    label = "a statistic", truth = matrix(sim$truth, 1), noise = 0,
    classes = FALSE,
    draw = function(n) draw_sample(sim$draw, n, "draw"),
    subset = function(data, rows) row_taker(data)(rows),
    fit = function(data, bag_sets, run) {
      lapply(bag_sets, function(bags) {
        replicate_statistic(data, statistic, bags, run)
      })
    },
    predict = function(replicates, data, run) {
      values <- t(check_replicates(replicates, sim$truth))
      list(
        count = ncol(values), mean = t(aggregate_rows(values, aggregate)),
        spread = sum((values - rowMeans(values))^2)
      )
    }
  )
}

check_replicates <- function(replicates, truth) {
  if (ncol(replicates) != length(truth)) {
    stop_bagwise(
      "simulation",
      "The statistic returns ", count_of(ncol(replicates), "value"),
      ", but `truth` has length ", length(truth), "."
    )
  }
  if (!all(is.finite(replicates))) {
    stop_bagwise(
      "statistic",
      "The statistic returned an infinite value, so it has no variance."
    )
  }
  replicates
}

# The unbagged estimator and each scheme's ensemble, from one data set: a list
# of their predictions at the study's points.
estimate_all <- function(study, data, n, schemes, times, run) {
  bag_sets <- c(list(whole_sample(n)), draw_bag_sets(n, times, schemes))
  lapply(study$fit(data, bag_sets, run), study$predict, data, run)
}

# The results of `trial(run)`, each under a seed of its own. `cells` is how many
# numbers one trial returns.
run_trials <- function(trials, cells, trial, run, label = "Trial") {
  check_limit(
    "cells", as.double(trials) * cells, "The table of all predictions",
    "Lower `test_points`, or ask for less."
  )
  run_tasks(
    draw_seeds(trials), function(i, run) trial(local_run(run)), run, label
  )
}

# The jackknife leaves a trial out, and a variance needs two more.
check_trials <- function(trials) {
  check_count(trials, min = 3, max = limits$members)
}

# Returns a function that puts a figure in units of the target's variance, as
# the paper does, or NULL where the target is constant.
relative_scale <- function(study) {
  known <- study$sim$target_variance
  if (!is.null(known)) {
    return(if (known > 0) function(figure) figure / known)
  }
  shifted <- sweep(study$truth, 2, study$truth[1, ])
  squares <- rowSums(sweep(shifted, 2, colMeans(shifted))^2)
  variance <- mean(squares)
  # The second term has mean 0, and carries the divisor's own sampling error.
  if (variance > 0) {
    function(figure) {
      (figure - figure_mean(figure) * (squares / variance - 1)) / variance
    }
  }
}

describe_study <- function(study, n) {
  c(
    paste0("Estimator: ", study$label),
    paste0("Data: ", count_of(n, "row"), " from ", study$sim$label)
  )
}
