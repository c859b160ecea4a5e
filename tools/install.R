# Installs the checkout where library(bagwise) finds it: in R's first library,
# or else in the user's own, or failing both in the project's.

source("tools/libraries.R")

personal <- strsplit(Sys.getenv("R_LIBS_USER"), .Platform$path.sep)[[1]]
first <- setdiff(.libPaths()[1], normalizePath(.Library))
folder <- Find(is_writable, path.expand(c(first, setdiff(personal, "NULL"))))
if (is.null(folder)) {
  folder <- cache_library()
  message("No R library is writable. To use bagwise, set R_LIBS=", folder)
}
install_checkout(folder)
