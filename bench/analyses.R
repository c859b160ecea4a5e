use_packages("lightgbm", "MASS")

paper_tree <- learner_tree(max_leaves = 50)

# What a user would write: for each trial, one tree and 50 trees on halves, from
# one binned data set, and then equations (3.2) and (3.3).
lightgbm_decomposition <- function(sim, n, trials, threads) {
  settings <- list(
    objective = "regression", num_leaves = 50, min_data_in_leaf = 1,
    learning_rate = 1, num_threads = threads, force_col_wise = TRUE
  )
  halves <- list(boosting = "rf", bagging_fraction = 0.5, bagging_freq = 1)
  test <- sim$x(1000)
  predictions <- replicate(trials, {
    x <- sim$x(n)
    y <- sim$f(x) + sim$sigma * rnorm(n)
    data <- lightgbm::lgb.Dataset(x, label = y)
    fit <- function(settings, trees) {
      model <- lightgbm::lgb.train(
        settings, data, trees,
        verbose = -1, serializable = FALSE
      )
      predict(model, test, params = list(num_threads = threads))
    }
    cbind(fit(settings, 1), fit(c(settings, halves), 50))
  })
  errors <- predictions - sim$f(test)
  variance <- colMeans(apply(errors, 1:2, var))
  bias2 <- colMeans(rowMeans(errors, dims = 2)^2) - variance / trials
  data.frame(bias2, variance)
}

bagged_rmse <- function(result) {
  sqrt(sum(as.data.frame(result)[2, c("bias2", "variance")]))
}

section(
  "Bias and variance against a loop over LightGBM",
  "20 trials at n = 5,000, each with one tree and 50 trees on halves, of 50",
  "leaves, scored at 1,000 points. LightGBM bins its predictors. The error is",
  "the bagged trees' RMSE against the truth, each from its own data sets."
)
for (target in c("linear", "constant")) {
  for (threads in 1:2) {
    case(paste0(target, ", threads = ", threads), {
      sim <- sim_friedman_hall(target)
      ours <- function() {
        decompose_bias_variance(
          sim, 5000, paper_tree,
          trials = 20, replace = FALSE, threads = threads
        )
      }
      loop <- function() lightgbm_decomposition(sim, 5000, 20, threads)
      race(
        entrant(ours, bagged_rmse), list(LightGBM = entrant(loop, bagged_rmse)),
        target = 4
      )
    })
  }
}

section(
  "Table 1 of Friedman and Hall",
  "`reproduce_paper(\"table1\")` at full size, on two threads.",
  "`data-raw/paper-results.R` times the whole paper."
)
case("Table 1", {
  timing <- time_call(function() reproduce_paper("table1", threads = 2))
  gap <- max(abs(as.data.frame(timing$value)$ratio - 1))
  list(
    seconds = timing$seconds, "largest gap from print (%)" = 100 * gap,
    target = "15 s, 6%", met = timing$seconds <= 15 && gap <= 0.06
  )
})

section(
  "Every analysis",
  "Default arguments, on two threads. Simulations have n = 500 rows of the",
  "linear target; real data is Boston's 506 rows."
)
linear <- sim_friedman_hall("linear")
boston <- MASS::Boston
analyses <- list(
  "a first look: `decompose_bias_variance(sim, 500)`" = function() {
    decompose_bias_variance(linear, 500)
  },
  "`decompose_bias_variance()`, the mean of 100" = function() {
    decompose_bias_variance(sim_population(rnorm, 0), 100, mean)
  },
  "`decompose_bias_variance()`, Boston" = function() {
    decompose_bias_variance(medv ~ ., boston)
  },
  "`compare_sampling()`, simulation" = function() compare_sampling(linear, 500),
  "`compare_sampling()`, Boston" = function() {
    compare_sampling(medv ~ ., boston)
  },
  "`tune_fraction()`, Boston" = function() tune_fraction(medv ~ ., boston),
  "`decompose_linearity()`" = function() decompose_linearity(linear, 500)
)
for (name in names(analyses)) {
  case(name, list(seconds = time_call(analyses[[name]])$seconds))
}
case("`ensemble_error()`, 100 trees on 50,000 rows", {
  fit <- bag(y ~ ., sim_data(linear, 50000), paper_tree)
  list(seconds = time_call(function() ensemble_error(fit))$seconds)
})
