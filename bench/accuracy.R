# Error on real data, beside ranger with every predictor tried.

use_packages("ranger", "mlbench", "modeldata")

compare_errors <- function(name, folds = 1:5) {
  data <- real_table(name)
  fold <- sample(rep_len(1:5, length(data$y)))
  dropped <- 0
  losses <- do.call(rbind, lapply(folds, function(k) {
    problem <- split_problem(data$x, data$y, which(fold == k))
    job <- tree_job(problem, trees = 100, threads = 2)
    fitters <- list(bagwise_fitter(job), ranger_fitter(job))
    models <- lapply(fitters, function(fitter) suppressWarnings(fitter$fit()))
    dropped <<- dropped + length(job$y) - nobs(models[[1]])
    mapply(function(fitter, model) {
      predicted <- suppressWarnings(fitter$predict(model, job$test_x))
      row_losses(predicted, job$test_y)
    }, fitters, models)
  }))
  difference <- losses[, 1] - losses[, 2]
  se <- sd(difference) / sqrt(length(difference))
  list(
    "test rows" = nrow(losses), "rows dropped" = dropped,
    bagwise = mean(losses[, 1]), ranger = mean(losses[, 2]),
    difference = mean(difference), se = se, target = "at most 2 se",
    met = mean(difference) <= 2 * se && dropped == 0
  )
}

section(
  "Test error",
  "Mean squared error or the share of wrong classes, for 100 full-depth trees,",
  "by five-fold cross-validation (one fold for LetterRecognition). The",
  "difference is paired by row. Ozone and Soybean have missing predictors."
)
for (name in c("Sonar", "DNA", "Ozone", "Soybean", "ames")) {
  case(name, compare_errors(name))
}
case("LetterRecognition", compare_errors("LetterRecognition", folds = 1))

section("Out-of-bag error", "The mean over 20 fits of 100 trees.")
case("Boston", {
  boston <- MASS::Boston
  ours <- replicate(20, oob_error(bag(medv ~ ., boston))[["mse"]])
  ranger <- replicate(20, {
    fit <- ranger::ranger(medv ~ ., boston, num.trees = 100, mtry = 13)
    fit$prediction.error
  })
  list(
    bagwise = mean(ours), ranger = mean(ranger), target = "10 to 11",
    met = abs(mean(ours) - 10.5) <= 0.5
  )
})
