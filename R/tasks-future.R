# Running tasks on the workers of the user's future::plan().

# Only a user who has loaded future can have set a plan.
has_plan <- function() {
  isNamespaceLoaded("future") && !inherits(future::plan(), "sequential")
}

# Every batch sends the data again, so batches are as large as the progress bar
# and, when results are folded, `batch_bytes` of results allow.
future_dispatcher <- function(seeds, task, run, folding, batch_bytes = 2^26) {
  check_installed("future.apply", "Running on a future plan")
  total <- length(seeds)
  workers <- min(future::nbrOfWorkers(), total)
  most <- ceiling(total / workers / if (run$progress) 10 else 1)
  each <- if (folding) 1 else most
  needs <- global_needs(task)
  work <- worker_job(seeds, task)
  function(done) {
    tasks <- seq.int(done + 1L, min(total, done + each * workers))
    shares <- split(tasks, ceiling(seq_along(tasks) * workers / length(tasks)))
    outcomes <- unlist(
      future.apply::future_lapply(
        unname(shares), work,
        future.globals = needs$globals, future.packages = needs$packages,
        future.seed = NULL
      ),
      recursive = FALSE
    )
    if (folding) {
      bytes <- as.numeric(utils::object.size(outcomes[[1]]))
      each <<- min(most, ceiling(batch_bytes / bytes / workers))
    }
    outcomes
  }
}

# A worker has one thread, and the user's options that change what a model fits.
worker_job <- function(seeds, task) {
  force(seeds)
  force(task)
  settings <- c(options("contrasts", "na.action"), bagwise.threads = 1L)
  function(tasks) {
    previous <- options(settings)
    on.exit(options(previous))
    run <- new_run(progress = FALSE)
    outcomes <- vector("list", length(tasks))
    keep_random_state(for (i in seq_along(tasks)) {
      outcomes[[i]] <- attempt_task(tasks[i], seeds, task, run)
      if (!is.null(outcomes[[i]]$error)) break
    })
    outcomes
  }
}

# The global variables and attached packages that `task` can reach. future's own
# search does not look inside lists, which is where a learner keeps the user's
# functions.
global_needs <- function(task) {
  globals <- list()
  packages <- character()
  visited <- list()
  visit <- function(code) {
    if (any(vapply(visited, identical, NA, code))) {
      return()
    }
    visited[[length(visited) + 1]] <<- code
    names <- free_names(code)
    for (name in c(names, global_methods(names))) {
      home <- home_of(name, environment(code))
      place <- if (is.null(home)) "base" else environmentName(home)
      if (startsWith(place, "package:")) {
        packages <<- union(packages, substring(place, 9))
      } else if (place %in% c("", "R_GlobalEnv") && !is_missing(name, home)) {
        value <- list(home[[name]])
        if (nzchar(place)) globals[name] <<- value
        rapply(value, visit, c("function", "formula"))
      }
    }
  }
  visit(task)
  list(globals = globals, packages = packages)
}

# No code names the S3 methods that a user has written for a model.
global_methods <- function(generics) {
  dotted <- grep(".", ls(globalenv()), fixed = TRUE, value = TRUE)
  dotted[sub("[.].*", "", dotted) %in% c(generics, "predict")]
}
