# Tests the installed package: the files that match the argument, or all.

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
