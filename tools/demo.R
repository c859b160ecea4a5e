# Bags trees on a data set that comes with R, and shows each call's result.

source("tools/libraries.R")
if (!is_installed("bagwise")) use_library(cache_library())

withAutoprint({
  library(bagwise)
  set.seed(1)
  fit <- bag(Ozone ~ ., airquality)
  fit
  var_importance(fit)
  predict(fit, airquality[1:3, ], interval = "prediction", level = 0.9)
})
