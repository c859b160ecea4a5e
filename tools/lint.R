# Lints all R code, against the installed package.

library(bagwise)
# The linter then knows the functions that these scripts share.
shared <- c("bench/harness/*.R", "tools/libraries.R", "tests/testthat/helper*")
for (file in Sys.glob(shared)) source(file)

lints <- c(
  lintr::lint_package(),
  lintr::lint_dir("bench", relative_path = FALSE),
  lintr::lint_dir("tools", relative_path = FALSE)
)
for (lint in lints) print(lint)
quit(status = as.integer(length(lints) > 0))
