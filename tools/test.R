# Installs the checkout and what its tests need, then runs the test files whose
# names match the argument, or all of them.

source("tools/libraries.R")
use_library(cache_library())

# With their dependencies these take up to an hour to compile, so their tests
# run only where they are already present.
slow_to_build <- c(
  "baguette", "caret", "dials", "knitr", "modeldata", "parsnip", "ranger",
  "rmarkdown", "rsample", "tune", "workflows", "yardstick"
)

absent <- install_missing(setdiff(suggested_packages(), slow_to_build))
if ("testthat" %in% absent) {
  stop(
    "testthat did not install. To build from source, its dependency fs needs ",
    "cmake or libuv (on Debian: apt-get install cmake).",
    call. = FALSE
  )
}

# Not in the cache, where another checkout's tests could replace it.
scratch <- tempfile("library")
dir.create(scratch)
install_checkout(scratch)
use_library(scratch)

source("tools/run-tests.R")
