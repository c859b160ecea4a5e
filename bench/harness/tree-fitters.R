# One job, put to bagwise and to each peer. A fitter takes a job and returns
# list(fit(), predict(model, x)); all that it does before `fit()` is untimed,
# and is only to put the table in the form that the package is fastest on.

tree_job <- function(problem, trees = 50, leaves = Inf, depth = Inf,
                     halves = FALSE, mtry = ncol(problem$x), weights = NULL,
                     threads = 1) {
  c(problem, list(
    trees = trees, leaves = leaves, depth = depth, halves = halves, mtry = mtry,
    weights = weights, threads = threads,
    size = round(length(problem$y) * if (halves) 0.5 else 1),
    min_split = if (is.factor(problem$y)) 2 else 6
  ))
}

matrix_if_numeric <- function(x) {
  if (all(vapply(x, is.numeric, NA))) as.matrix(x) else x
}

zero_if_infinite <- function(limit) {
  if (is.finite(limit)) limit else 0
}

bagwise_fitter <- function(job, formula = FALSE) {
  grow <- function(...) {
    bag(
      ...,
      learner = learner_tree(job$leaves, job$depth, mtry = job$mtry),
      times = job$trees, replace = !job$halves, weights = job$weights,
      threads = job$threads
    )
  }
  data <- if (formula) cbind(job$x, y = job$y) else matrix_if_numeric(job$x)
  list(
    fit = function() if (formula) grow(y ~ ., data) else grow(data, job$y),
    predict = function(model, x) predict(model, x, threads = job$threads)
  )
}

# ranger and randomForest name the largest node that is not split.
ranger_fitter <- function(job, ...) {
  x <- matrix_if_numeric(job$x)
  list(
    fit = function() {
      ranger::ranger(
        x = x, y = job$y, num.trees = job$trees, mtry = job$mtry,
        min.node.size = job$min_split - 1,
        max.depth = zero_if_infinite(job$depth), replace = !job$halves,
        sample.fraction = job$size / nrow(x), case.weights = job$weights,
        respect.unordered.factors = if (is.matrix(x)) "ignore" else "order",
        num.threads = job$threads, verbose = FALSE, ...
      )
    },
    predict = function(model, x) {
      predict(model, x, num.threads = job$threads, verbose = FALSE)$predictions
    }
  )
}

rborist_fitter <- function(job) {
  # It aborts on a table that has both factors and integer columns.
  prepare <- function(x) {
    matrix_if_numeric(rapply(x, as.double, "integer", how = "replace"))
  }
  x <- prepare(job$x)
  list(
    fit = function() {
      Rborist::rfArb(
        x, job$y,
        nTree = job$trees, predFixed = job$mtry, minNode = job$min_split,
        nLevel = zero_if_infinite(job$depth + 1), withRepl = !job$halves,
        nSamp = job$size, samplingWeight = as.numeric(job$weights),
        nThread = job$threads, thinLeaves = TRUE
      )
    },
    predict = function(model, x) {
      predict(model, prepare(x), nThread = job$threads)$yPred
    }
  )
}

random_forest_fitter <- function(job) {
  x <- matrix_if_numeric(job$x)
  list(
    fit = function() {
      randomForest::randomForest(
        x, job$y,
        ntree = job$trees, mtry = job$mtry, nodesize = job$min_split - 1,
        replace = !job$halves, sampsize = job$size, weights = job$weights
      )
    },
    predict = predict
  )
}

ipred_fitter <- function(job) {
  control <- rpart::rpart.control(
    minsplit = job$min_split, minbucket = 1, cp = 0, xval = 0, maxcompete = 0,
    maxsurrogate = 0
  )
  list(
    fit = function() {
      ipred::ipredbagg(job$y, job$x, nbagg = job$trees, control = control)
    },
    predict = predict
  )
}

# LightGBM and XGBoost draw only without replacement, so they get only halves.
lightgbm_fitter <- function(job) {
  x <- as.matrix(job$x)
  settings <- list(
    objective = "regression", boosting = "rf", bagging_fraction = 0.5,
    bagging_freq = 1, num_leaves = min(job$leaves, 2^job$depth),
    max_depth = zero_if_infinite(job$depth), min_data_in_leaf = 1,
    num_threads = job$threads, verbosity = -1
  )
  list(
    fit = function() {
      data <- lightgbm::lgb.Dataset(x, label = job$y, weight = job$weights)
      lightgbm::lgb.train(
        settings, data, job$trees,
        verbose = -1, serializable = FALSE
      )
    },
    predict = function(model, x) predict(model, as.matrix(x))
  )
}

xgboost_fitter <- function(job) {
  x <- as.matrix(job$x)
  settings <- list(
    num_parallel_tree = job$trees, subsample = 0.5, eta = 1, lambda = 0,
    grow_policy = if (is.finite(job$leaves)) "lossguide" else "depthwise",
    max_leaves = zero_if_infinite(job$leaves),
    max_depth = zero_if_infinite(job$depth), tree_method = "hist",
    nthread = job$threads
  )
  list(
    fit = function() {
      data <- xgboost::xgb.QuantileDMatrix(
        x, job$y,
        weight = job$weights, nthread = job$threads
      )
      xgboost::xgb.train(settings, data, nrounds = 1, verbose = 0)
    },
    predict = function(model, x) predict(model, as.matrix(x))
  )
}

peer_fitters <- list(
  ranger = ranger_fitter, Rborist = rborist_fitter,
  randomForest = random_forest_fitter, ipred = ipred_fitter,
  lightgbm = lightgbm_fitter, xgboost = xgboost_fitter
)
