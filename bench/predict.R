# What is done with fitted trees: predictions and permutation importance.

use_packages("ranger")

race_predictions <- function(problem, rows, threads = 1:2) {
  fitters <- list(ours = bagwise_fitter, ranger = ranger_fitter)
  models <- lapply(fitters, function(fitter) {
    fitter(tree_job(problem, threads = 2))$fit()
  })
  runs <- expand.grid(threads = threads, rows = rows)
  runs <- runs[runs$rows > 1 | runs$threads == 1, ]
  bind_cases(Map(function(count, threads) {
    picked <- rep_len(seq_along(problem$test_y), count)
    x <- list2DF(lapply(problem$test_x, function(column) column[picked]))
    entrants <- Map(function(fitter, model) {
      predict_from <- fitter(tree_job(problem, threads = threads))$predict
      entrant(
        function() predict_from(model, x),
        function(value) mean(row_losses(value, problem$test_y[picked]))
      )
    }, fitters, models)
    c(rows = count, threads = threads, race(entrants$ours, entrants[-1], 5))
  }, runs$rows, runs$threads))
}

section("predict()", "50 full-depth trees, on a data frame of new rows.")
case("n = 5,000", race_predictions(simulate_problem(5000), c(1, 1e4)))
case("n = 5,000", race_predictions(simulate_problem(5000), 1e6, threads = 2))
case("n = 50,000", race_predictions(simulate_problem(50000), c(1, 5e4)))
for (name in c("LetterRecognition", "DNA", "ames")) {
  case(name, race_predictions(real_problem(name), c(1, 1e4)))
}

# ranger permutes only while it fits, so both sides are timed with the fit; its
# time for the permutations alone is the difference from a plain fit.
race_importance <- function(problem) {
  job <- tree_job(problem, mtry = floor(sqrt(ncol(problem$x))))
  grow <- bagwise_fitter(job)$fit
  fit <- grow()
  ours <- time_ours(function() var_importance(fit, threads = 1))$seconds
  both <- time_ours(function() var_importance(grow(), threads = 1))$seconds
  ranger <- time_peers(list(
    plain = ranger_fitter(job)$fit,
    both = ranger_fitter(job, importance = "permutation")$fit
  ))$seconds
  added <- ranger[["both"]] - ranger[["plain"]]
  c(
    list(
      "bagwise (s)" = ours, "ranger (s)" = added,
      "bagwise with fit (s)" = both, "ranger with fit (s)" = ranger[["both"]]
    ),
    judge_ratios(
      added / ours, c("with fit" = ranger[["both"]] / both),
      c(5, "with fit" = 5)
    )
  )
}

section(
  "var_importance()",
  "50 full-depth trees that try the square root of p predictors, on one",
  "thread. ranger permutes while it fits, so its time is what that adds."
)
case("n = 5,000", race_importance(simulate_problem(5000)))
case("n = 2,000, p = 100", race_importance(simulate_problem(2000, 100)))
for (name in c("LetterRecognition", "ames")) {
  case(name, race_importance(real_problem(name)))
}
