# Runs benchmark suites against the installed bagwise, from the package's root:
#   Rscript bench/run.R [--record] [SUITE,SUITE... | all] [PATTERN]
# A suite is a file bench/SUITE.R. PATTERN picks cases by a regular expression.
# --record puts the tables of each whole suite into bench/RESULTS.md.

library(bagwise)
for (file in list.files("bench/harness", full.names = TRUE)) source(file)

arguments <- commandArgs(trailingOnly = TRUE)
words <- setdiff(arguments, c("--record", ""))
pattern <- if (length(words) > 1) words[2] else ""
record <- "--record" %in% arguments && pattern == ""

known <- setdiff(sub("[.]R$", "", list.files("bench", "[.]R$")), "run")
suites <- strsplit(c(words, "all")[1], ",")[[1]]
if (identical(suites, "all")) suites <- known
if (!all(suites %in% known)) {
  stop("The suites are ", toString(known), ".", call. = FALSE)
}

failures <- 0
for (suite in suites) {
  result <- run_suite(suite, pattern)
  writeLines(c("", suite_markdown(result)))
  if (record) record_suite(result, "bench/RESULTS.md")
  failures <- failures + result$failures
}
if (failures > 0) stop(failures, " of the cases failed to run.", call. = FALSE)
