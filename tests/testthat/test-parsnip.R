skip_if_not_installed("parsnip")

set.seed(1)
d <- signal_table()
d$a[c(2, 9)] <- NA

engine <- function(mode, main = list(), ...) {
  spec <- do.call(parsnip::bag_tree, c(list(mode = mode), main))
  parsnip::set_engine(spec, "bagwise", ...)
}

test_that("the engine fits what bag() fits, incomplete rows included", {
  spec <- engine(
    "regression", list(tree_depth = 3, min_n = 8),
    times = 20, replace = FALSE, mtry = 2, strata = "g"
  )
  expected <- seeded_bag(
    y ~ ., d, learner_tree(max_depth = 3, min_split = 8, mtry = 2),
    times = 20, replace = FALSE, strata = "g"
  )
  set.seed(1)
  model <- parsnip::fit(spec, y ~ ., d)
  expect_identical(predict(model, d)$.pred, predict(expected, d))
  set.seed(1)
  model <- parsnip::fit_xy(spec, d[1:3], d$y)
  expect_identical(predict(model, d)$.pred, predict(expected, d))
  expect_identical(nobs(model$fit), 60L)
})

test_that("classes, probabilities and intervals have parsnip's columns", {
  model <- parsnip::fit(engine("classification", times = 100), g ~ ., d)
  expect_identical(predict(model, d)$.pred_class, predict(model$fit, d))
  found <- predict(model, d[1, ], type = "prob")
  expect_named(found, c(".pred_p", ".pred_q", ".pred_r"))
  expected <- predict(model$fit, d, "prob", TRUE, "confidence", level = 0.8)
  found <- predict(model, d, "conf_int", level = 0.8, std_error = TRUE)
  expect_identical(found$.pred_lower_q, expected$fit[, "q", "lwr"])
  expect_identical(found$.pred_upper_r, expected$fit[, "r", "upr"])
  expect_identical(found$.std_error_p, expected$se.fit[, "p"])

  model <- parsnip::fit(engine("regression", times = 100), y ~ ., d)
  intervals <- c(conf_int = "confidence", pred_int = "prediction")
  for (type in names(intervals)) {
    expected <- predict(model$fit, d, interval = intervals[[type]], level = 0.8)
    found <- predict(model, d, type, level = 0.8)
    expect_identical(found$.pred_lower, expected[, "lwr"])
    expect_identical(found$.pred_upper, expected[, "upr"])
  }
})

test_that("case weights and the class cost weight the loss", {
  spec <- engine(
    "classification", list(tree_depth = 0, class_cost = 3),
    times = 1, replace = FALSE, fraction = 1
  )
  weights <- parsnip::importance_weights(d$b)
  model <- parsnip::fit(spec, g ~ ., d, case_weights = weights)
  totals <- c(3, 1, 1) * tapply(d$b, d$g, sum)
  expect_equal(
    unlist(predict(model, d[1, ], "prob")), totals / sum(totals),
    ignore_attr = TRUE
  )
})

test_that("an argument that the engine cannot use is an error", {
  refuse <- function(...) parsnip::fit(engine("regression", ...), y ~ ., d)
  expect_error(refuse(list(cost_complexity = 0.01)), "`cost_complexity`")
  expect_error(refuse(list(class_cost = 2)), "`class_cost`")
  expect_error(refuse(ntree = 3), "`ntree`")
  expect_error(refuse(max_depth = 3), "`tree_depth`")
})

test_that("a workflow tunes main and engine arguments", {
  skip_on_cran()
  for (package in c("rsample", "tune", "workflows")) {
    skip_if_not_installed(package)
  }
  spec <- parsnip::bag_tree("regression", tree_depth = tune::tune()) |>
    parsnip::set_engine("bagwise", times = tune::tune())
  flow <- workflows::workflow(y ~ ., spec)
  set.seed(1)
  tuned <- tune::tune_grid(
    flow, rsample::vfold_cv(d, 2),
    grid = data.frame(tree_depth = c(1, 6), times = c(2, 30))
  )
  best <- tune::select_best(tuned, metric = "rmse")
  expect_equal(best$tree_depth, 6)
  final <- parsnip::fit(tune::finalize_workflow(flow, best), d)
  expect_equal(dim(inbag(workflows::extract_fit_engine(final))), c(60, 30))
})

test_that("the engine is there in any load order, beside baguette's", {
  skip_on_cran()
  skip_unless_installed_copy()
  others <- "parsnip"
  if (nzchar(system.file(package = "baguette"))) others <- c(others, "baguette")
  for (order in list(c("bagwise", others), c(others, "bagwise"))) {
    classes <- callr::r(function(order) {
      strict <- options(warn = 2)
      lapply(order, loadNamespace)
      unloadNamespace("bagwise")
      loadNamespace("bagwise")
      options(strict)
      engines <- c("bagwise", if ("baguette" %in% order) "rpart")
      vapply(engines, function(engine) {
        spec <- parsnip::bag_tree("regression", engine = engine)
        class(parsnip::fit(spec, mpg ~ ., mtcars)$fit)[1]
      }, "")
    }, list(order))
    expected <- c(bagwise = "bagwise_fit", rpart = "bagger")
    expect_identical(classes, expected[seq_along(others)])
  }
})
