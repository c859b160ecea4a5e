#' Reproduce the experiments of Friedman and Hall
#'
#' Runs the simulations behind Table 1 and Figures 1 to 8 of the draft of
#' January 2000, and sets the results beside the values printed there.
#' [paper_results] holds one full-size run of everything.
#'
#' The learner is `learner_tree(max_leaves = 50)`, and each ensemble has 50
#' members. As in the paper, figures are in units of the target's variance,
#' except for the constant target. Fractions run in steps of 0.1, up to 0.9
#' without replacement and to 1 with it.
#'
#' | `what` | target | n | shows |
#' | --- | --- | ---: | --- |
#' | `"table1"` | all three | 500, 5,000 | RMSE of halves and the bootstrap |
#' | `"figure1"` | constant | 5,000 | variance, without and with replacement |
#' | `"figure2"` | piecewise | 5,000 | bias and variance, without |
#' | `"figure3"` | piecewise | 500 | bias and variance, without |
#' | `"figure4"` | piecewise | 5,000 | bias and variance, with |
#' | `"figure5"` | piecewise | 500 | bias and variance, with |
#' | `"figure6"` | linear | 5,000 | bias and variance, without |
#' | `"figure7"` | linear | 5,000 | bias and variance, with |
#' | `"figure8"` | linear | 50,000 | bias and variance, without |
#' | `"figure9"` | | | how a smaller sample can lower bias |
#'
#' Figure 9 is a sketch of an estimator that can take only the values -0.8,
#' -0.3, 0.2 and 0.7 where the truth is 0. The paper gives it no model. Here it
#' is the value nearest to the mean of n standard normal observations, so
#' equation (3.4) is exact and needs no trials.
#'
#' A printed value is `reproduced` if ours is within 6% of it (Table 1) or 10%
#' (the captions). A miss by less than two standard errors gives `NA`: more
#' trials are needed to tell. See [paper_results] for what does and does
#' not reproduce.
#'
#' @param what A string: `"table1"`, `"figure1"` to `"figure9"`, or `"all"`,
#'   which takes some minutes.
#' @param trials A whole number of at least 3: the data sets in each experiment.
#' @param test_points A whole number: the random points at which estimates are
#'   scored. `NULL` is 5,000, or 20,000 for the piecewise target, whose error
#'   lies mostly at the few points near its steps.
#' @param ... Settings of the plot's frame, such as `ylim` or `log`.
#' @inheritParams decompose_bias_variance
#' @return A list of class `bagwise_paper` or, for `"all"`, a named list of ten
#'   of those. `$comparison` is a data frame with a row for each printed value:
#'   `target`, `n`, `estimator`, `quantity`, `ours`, `ours_se`, `printed`,
#'   `ratio` and `reproduced`.
#'
#'   `as.data.frame()` gives that for Table 1. For Figures 1 to 8 it gives the
#'   rows of [decompose_bias_variance()], with `printed_bias2` and
#'   `printed_variance`. For Figure 9 it gives, for each `n`, the chances `p1`
#'   to `p4` of the four values, the `expected` estimate, `bias2` and
#'   `printed_bias2`.
#' @inherit sim_model references
#' @examples
#' set.seed(1)
#' small <- reproduce_paper("figure3", trials = 10, test_points = 1000)
#' small
#' plot(small)
#'
#' plot(reproduce_paper("figure9"))
#' @export
reproduce_paper <- function(what = "table1", trials = 100, test_points = NULL,
                            threads = NULL, progress = NULL) {
  items <- c("table1", paste0("figure", 1:9))
  what <- check_choice(what, c(items, "all"))
  check_trials(trials)
  run <- new_run(threads, progress)
  wanted <- if (what == "all") items else what

  # Items that show one experiment share its data sets, and so agree.
  plan <- paper_plan()
  plan <- plan[plan$item %in% wanted, ]
  experiments <- paste(plan$target, plan$n)
  results <- lapply(
    split(plan, factor(experiments, unique(experiments))),
    run_experiment, trials, test_points, run
  )
  results <- do.call(rbind, unname(results))

  made <- lapply(stats::setNames(nm = wanted), function(item) {
    if (item == "figure9") {
      return(discrete_estimator_figure())
    }
    rows <- results[results$item == item, names(results) != "item"]
    if (item == "table1") {
      return(paper_table(rows, trials))
    }
    paper_figure(item, rows, trials)
  })
  if (what == "all") made else made[[1]]
}

# A row for each scheme that an item shows.
paper_plan <- function() {
  without <- cross_schemes(FALSE, 1:9 / 10)
  with <- cross_schemes(TRUE, 1:10 / 10)
  shows <- function(item, target, n, schemes) {
    data.frame(item, target, n, schemes)
  }
  rbind(
    shows("table1", "constant", 5000, half_and_bootstrap()),
    shows("table1", "piecewise", 5000, half_and_bootstrap()),
    shows("table1", "piecewise", 500, half_and_bootstrap()),
    shows("table1", "linear", 5000, half_and_bootstrap()),
    shows("figure1", "constant", 5000, rbind(without, with)),
    shows("figure2", "piecewise", 5000, without),
    shows("figure3", "piecewise", 500, without),
    shows("figure4", "piecewise", 5000, with),
    shows("figure5", "piecewise", 500, with),
    shows("figure6", "linear", 5000, without),
    shows("figure7", "linear", 5000, with),
    shows("figure8", "linear", 50000, without)
  )
}

# The numbers in the paper's Table 1 and captions. `half` and `bootstrap` are
# root mean squared errors; `bias2` and `variance` are of unbagged trees.
printed_values <- data.frame(
  target = c("constant", "piecewise", "piecewise", "linear", "linear"),
  n = c(5000, 5000, 500, 5000, 50000),
  half = c(0.100, 0.140, 0.356, 0.292, NA),
  bootstrap = c(0.097, 0.139, 0.364, 0.295, NA),
  bias2 = c(NA, 0.0025, 0.0325, 0.0402, 0.0775),
  variance = c(0.0856, 0.0863, 0.2440, 0.2494, 0.0821)
)

printed_for <- function(rows) {
  key <- function(table) paste(table$target, table$n)
  printed_values[match(key(rows), key(printed_values)), ]
}

# For each item in one experiment's `plan`, the unbagged row and its schemes'.
run_experiment <- function(plan, trials, test_points, run) {
  schemes <- unique(plan[c("replace", "fraction")])
  if (is.null(test_points)) {
    test_points <- if (plan$target[1] == "piecewise") 20000 else 5000
  }
  study <- new_study(
    sim_friedman_hall(plan$target[1]), learner_tree(max_leaves = 50),
    test_points
  )
  table <- as.data.frame(decompose_study(
    study, plan$n[1], schemes, trials,
    times = 50, relative = TRUE, loss = "squared", run = run
  ))
  key <- function(rows) paste(rows$replace, rows$fraction)
  do.call(rbind, lapply(split(plan, plan$item), function(own) {
    rows <- table[c(1, match(key(own), key(table))), ]
    data.frame(as.list(own[1, c("item", "target", "n")]), rows)
  }))
}

paper_table <- function(rows, trials) {
  rows <- rows[rows$estimator == "bagged", ]
  printed <- printed_for(rows)
  comparison <- compare_with_print(
    rows, "rmse", ifelse(rows$replace, printed$bootstrap, printed$half), 0.06
  )
  new_paper_item(
    "table1", comparison, comparison, "halves against the bootstrap", trials
  )
}

paper_figure <- function(item, rows, trials) {
  printed <- printed_for(rows[1, ])
  parts <- c(if (!is.na(printed$bias2)) "bias2", "variance")
  comparison <- do.call(rbind, lapply(parts, function(part) {
    compare_with_print(rows[1, ], part, printed[[part]], 0.1)
  }))
  unbagged <- rows$estimator == "unbagged"
  rows$printed_bias2 <- ifelse(unbagged, printed$bias2, NA_real_)
  rows$printed_variance <- ifelse(unbagged, printed$variance, NA_real_)
  subject <- paste0(printed$target, " target, n = ", format_count(printed$n))
  new_paper_item(item, rows, comparison, subject, trials)
}

compare_with_print <- function(rows, quantity, printed, tolerance) {
  ours <- rows[[quantity]]
  se <- rows[[paste0(quantity, "_se")]]
  excess <- abs(ours - printed) - tolerance * printed
  data.frame(
    target = rows$target, n = rows$n, estimator = estimator_labels(rows),
    quantity = quantity, ours = ours, ours_se = se, printed = printed,
    ratio = ours / printed,
    reproduced = replace(excess <= 0, excess > 0 & excess <= 2 * se, NA)
  )
}

discrete_values <- c(-0.8, -0.3, 0.2, 0.7)

# Equation (3.4). The normal likelihood picks the value nearest to the sample's
# mean, which has standard deviation 1 / sqrt(n).
discrete_estimator_figure <- function() {
  n <- c(unique(round(10^seq(0, 4, by = 0.1))), Inf)
  cuts <- c(-Inf, discrete_values[-1] - diff(discrete_values) / 2, Inf)
  below <- stats::pnorm(sqrt(n) %o% cuts)
  chances <- below[, -1] - below[, -length(cuts)]
  colnames(chances) <- paste0("p", seq_along(discrete_values))
  expected <- drop(chances %*% discrete_values)
  table <- data.frame(
    n, chances, expected,
    bias2 = expected^2, printed_bias2 = ifelse(n == Inf, 0.04, NA)
  )
  limit <- data.frame(
    target = "discrete", estimator = "unbagged", replace = NA,
    fraction = NA_real_, bias2_se = 0, table[n == Inf, ]
  )
  comparison <- compare_with_print(limit, "bias2", limit$printed_bias2, 0.1)
  new_paper_item("figure9", table, comparison, "an estimator with four values")
}

new_paper_item <- function(item, table, comparison, subject, trials = NULL) {
  title <- paste0(capitalise(sub("(\\d)", " \\1", item)), ": ", subject)
  heading <- c(
    paste("Friedman and Hall,", title),
    if (!is.null(trials)) {
      paste(count_of(trials, "trial"), "of 50 members with 50 leaves")
    }
  )
  rownames(comparison) <- NULL
  new_analysis(
    "paper", table, heading,
    what = item, title = title, comparison = comparison, trials = trials
  )
}
