# Fitting trees: the main jobs, on one thread and on two.

use_packages(forests, "ipred", boosters)

section(
  "50 leaves",
  "The paper's trees: 10 uniform predictors, halves, best-first growth.",
  "LightGBM and XGBoost bin each predictor into at most 256 values."
)
tree_case(
  "n = 5,000, linear", simulate_problem(5000), boosters, 4,
  leaves = 50, halves = TRUE, threads = 1:2
)
tree_case(
  "n = 5,000, constant", simulate_problem(5000, noise_only = TRUE), boosters, 4,
  leaves = 50, halves = TRUE, threads = 1:2
)
for (n in c(5e4, 1e6)) {
  tree_case(
    paste0("n = ", with_commas(n), ", linear"), simulate_problem(n),
    boosters, 2,
    leaves = 50, halves = TRUE, threads = 1:2
  )
}

section(
  "Full depth",
  "Regression on 10 uniform predictors, with the bootstrap. randomForest and",
  "ipred, which have no threads, run only on the smaller table."
)
tree_case(
  "n = 5,000", simulate_problem(5000), c(forests, "ipred"), c(8, ranger = 15)
)
tree_case(
  "n = 5,000", simulate_problem(5000), threaded_forests, c(8, ranger = 15),
  threads = 2
)
tree_case(
  "n = 50,000", simulate_problem(50000), threaded_forests, c(8, ranger = 15),
  threads = 1:2
)

section(
  "Real data",
  "Full depth, with the bootstrap, on four fifths of the rows."
)
for (name in c("LetterRecognition", "DNA", "ames")) {
  tree_case(name, real_problem(name), forests, 3, threads = 1:2)
}
