# A suite is a script of calls to section() and case(); see bench/README.md.

current <- new.env()

run_suite <- function(name, pattern) {
  current$pattern <- pattern
  current$sections <- list()
  current$packages <- character()
  current$failures <- 0
  message("== ", name)
  script <- file.path("bench", paste0(name, ".R"))
  seconds <- system.time(source(script, local = new.env()))[["elapsed"]]
  c(as.list(current), name = name, seconds = seconds)
}

# Loads peers ahead of any timing, and lists their versions in the results.
use_packages <- function(...) {
  lapply(c(...), loadNamespace)
  current$packages <- union(current$packages, c(...))
}

# Starts a table.
section <- function(title, ...) {
  table <- list(title = title, notes = paste(...), rows = list())
  current$sections <- c(current$sections, list(table))
}

# Adds to the current table the row (a named list) or the rows (a data frame)
# that `code` returns. A logical column `met` says whether a target was met.
# `code` runs under a fixed seed in a process of its own, and only if the
# pattern matches the case's name or its section's title.
case <- function(name, code) {
  last <- length(current$sections)
  table <- current$sections[[last]]
  if (!grepl(current$pattern, paste0(table$title, ": ", name))) {
    return(invisible())
  }
  result <- isolated({
    set.seed(1)
    code
  })
  if (inherits(result, "error")) {
    current$failures <- current$failures + 1
    result <- list(failure = conditionMessage(result), met = FALSE)
  }
  result <- data.frame(case = name, result, check.names = FALSE)
  for (i in seq_len(nrow(result))) {
    cells <- vapply(result[i, ], format_cell, "")
    message(paste(names(cells), cells, sep = ": ", collapse = " | "))
    table$rows <- c(table$rows, list(cells))
  }
  current$sections[[last]] <- table
}
