# Installs the checkout and what its tests need, then runs the test files whose
# names match the argument, or all of them.

source("tools/libraries.R")
use_library(cache_library())

# These take up to an hour to compile. Their tests run where they are present.
slow_to_build <- c(
  "caret", "knitr", "modeldata", "parsnip", "pdp", "ranger", "rmarkdown",
  "tune", "workflows", "dials", "rsample", "yardstick"
)

absent <- install_missing(setdiff(suggested_packages(), slow_to_build))
if ("testthat" %in% absent) stop("testthat did not install.", call. = FALSE)

# Not in the cache, where another checkout's tests could replace it.
scratch <- tempfile("library")
dir.create(scratch)
install_checkout(scratch)
use_library(scratch)

Sys.setenv(NOT_CRAN = "true")
pattern <- commandArgs(trailingOnly = TRUE)
results <- as.data.frame(testthat::test_dir(
  "tests/testthat",
  filter = if (any(nzchar(pattern))) pattern,
  package = "bagwise", load_package = "installed", stop_on_failure = FALSE,
  reporter = testthat::SummaryReporter$new(show_praise = FALSE)
))
failed <- results$failed > 0 | results$error
skipped <- results$skipped & !failed
cat(sprintf(
  "%d passed, %d failed, %d skipped\n",
  sum(!failed & !skipped), sum(failed), sum(skipped)
))
quit(status = as.integer(any(failed)))
