# Makes a library of links to testthat, the vignette builders and their needs.

folder <- commandArgs(trailingOnly = TRUE)
wanted <- c("testthat", "knitr", "rmarkdown")
installed <- utils::installed.packages()
needed <- tools::package_dependencies(wanted, installed, recursive = TRUE)
paths <- find.package(union(wanted, unlist(needed)))
dir.create(folder)
stopifnot(file.symlink(paths[dirname(paths) != .Library], folder))
