# Where the Makefile's commands put R packages.

is_writable <- function(folder) {
  dir.create(folder, recursive = TRUE, showWarnings = FALSE)
  file.access(folder, mode = 2) == 0
}

# The project's own library, for the packages that only its tests need. It is
# outside the checkout, and the user's libraries stay as they were.
cache_library <- function() {
  home <- Sys.getenv("XDG_CACHE_HOME", "~/.cache")
  cache <- Sys.getenv("BAGWISE_CACHE", file.path(home, "bagwise"))
  build <- paste0(R.version$platform, "-", getRversion()[, 1:2])
  folder <- path.expand(file.path(cache, "library", build))
  if (!is_writable(folder)) {
    stop(
      "Cannot write to ", folder, ". Set BAGWISE_CACHE to another folder.",
      call. = FALSE
    )
  }
  folder
}

# Puts a library first, for this R and for those that it starts.
use_library <- function(folder) {
  .libPaths(c(folder, .libPaths()))
  Sys.setenv(R_LIBS = paste(.libPaths(), collapse = .Platform$path.sep))
}

is_installed <- function(packages) {
  vapply(packages, function(name) nzchar(system.file(package = name)), NA)
}

# Installs from CRAN, into the first library, those of `packages` that no
# library has, and returns the ones that could not be installed.
install_missing <- function(packages) {
  missing <- packages[!is_installed(packages)]
  if (length(missing) > 0) {
    message("Installing ", toString(missing), " into ", .libPaths()[1])
    if ("@CRAN@" %in% getOption("repos")) utils::chooseCRANmirror(ind = 1)
    # fs, which testthat needs, can build its own libuv with cmake.
    if (nzchar(Sys.which("cmake"))) Sys.setenv(USE_BUNDLED_LIBUV = "1")
    utils::install.packages(missing, Ncpus = 2)
  }
  packages[!is_installed(packages)]
}

install_checkout <- function(folder) {
  status <- tools::Rcmd(c("INSTALL", "--preclean", "-l", shQuote(folder), "."))
  if (status != 0) stop("The package did not install.", call. = FALSE)
}

suggested_packages <- function() {
  entries <- strsplit(read.dcf("DESCRIPTION", "Suggests"), ",")[[1]]
  trimws(sub("[(].*", "", entries))
}
