# Fitting trees on tables of many shapes, each a change from 5,000 rows of 10
# continuous predictors, regression, full depth and the bootstrap.

use_packages(forests, boosters)

section(
  "Rows and predictors",
  "Every predictor is tried. The largest tables get fewer trees, and only the",
  "peers that finish them in seconds."
)
tree_case("100 rows", simulate_problem(100), forests, 3)
tree_case("1,000 rows", simulate_problem(1000), forests, 3)
tree_case(
  "1,000,000 rows", simulate_problem(1e6), "Rborist", 3,
  trees = 2, threads = 2
)
tree_case("1 predictor", simulate_problem(5000, 1), forests, 3)
tree_case("100 predictors", simulate_problem(5000, 100), forests, 3, trees = 6)
tree_case(
  "500 rows, 5,000 predictors", simulate_problem(500, 5000), forests, 3,
  trees = 4
)

section(
  "Columns",
  "randomForest refuses missing values and over 53 levels. With missing values",
  "ranger takes over a second for each tree, and is left out."
)
tree_case("20 tied values", simulate_problem(5000, kind = "tied"), forests, 3)
tree_case(
  "50 binary", simulate_problem(5000, 50, kind = "binary"), forests, 3,
  trees = 20
)
tree_case(
  "30 levels", simulate_problem(5000, kind = "factor"), forests, 3,
  trees = 20
)
tree_case(
  "1,000 levels", simulate_problem(5000, kind = "factor", levels = 1000),
  threaded_forests, 3,
  trees = 20
)
tree_case(
  "a fifth missing", simulate_problem(5000, kind = "missing"), "Rborist", 3,
  trees = 20
)

section(
  "Responses and weights",
  "The forests' weights change the resampling, not the loss, which is the",
  "nearest job that they have."
)
for (classes in c(2, 10, 100)) {
  tree_case(
    paste(classes, "classes"), simulate_problem(5000, classes = classes),
    forests, 3,
    trees = 20
  )
}
tree_case(
  "pure noise", simulate_problem(5000, noise_only = TRUE), forests, 3,
  trees = 20
)
tree_case(
  "weights", simulate_problem(5000), threaded_forests, 3,
  weights = runif(5000, 0.5, 2), trees = 20
)

section(
  "Shallow trees",
  "On halves. LightGBM and XGBoost bin each predictor into at most 256 values."
)
for (depth in c(1, 4)) {
  tree_case(
    paste("depth", depth), simulate_problem(5000),
    c(threaded_forests, boosters), 3,
    depth = depth, halves = TRUE
  )
}
tree_case(
  "50 leaves, weights", simulate_problem(5000), boosters, 3,
  leaves = 50, halves = TRUE, weights = runif(5000, 1, 4)
)

section("Random forests", "Each split tries the square root of p predictors.")
for (p in c(10, 100, 500)) {
  for (classes in c(0, 2)) {
    tree_case(
      paste0("p = ", p, if (classes > 0) ", 2 classes"),
      simulate_problem(5000, p, classes = classes), threaded_forests, 2,
      mtry = floor(sqrt(p)), trees = if (p > 10) 20 else 50
    )
  }
}
