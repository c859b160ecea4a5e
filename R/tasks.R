# The one runner of tasks: members, replicates and simulation trials.

# How a call does its work. A bar that nobody asked for waits a second, so that
# quick calls print nothing.
new_run <- function(threads = NULL, progress = NULL) {
  if (is.null(threads)) {
    threads <- getOption("bagwise.threads", getOption("Ncpus", 2L))
  }
  asked <- !is.null(progress)
  list(
    threads = as.integer(check_count(threads)),
    progress = if (asked) check_flag(progress) else interactive(),
    delay = if (asked) 0 else 1,
    remote = TRUE
  )
}

# Whether the user has switched the vector kernels off.
portable_kernel <- function() {
  kernel <- getOption("bagwise.kernel", "auto")
  check_choice(kernel, c("auto", "portable"), "bagwise.kernel") == "portable"
}

# The run for work that is not worth a bar or a trip to the workers.
local_run <- function(run) {
  run$progress <- FALSE
  run$remote <- FALSE
  run
}

# Calls `task(i, run)` under `seeds[i]` for each i, and returns the list of
# results or, with `combine`, their fold from `init` in task order.
run_tasks <- function(seeds, task, run, label = "Member", combine = NULL,
                      init = NULL) {
  total <- length(seeds)
  results <- if (is.null(combine)) vector("list", total) else init
  warned <- vector("list", total)
  # Arguments may draw random numbers, which must not be undone below.
  force(task)
  dispatch <- new_dispatcher(seeds, task, run, folding = !is.null(combine))
  keep_random_state(with_progress(run, total, function(tick) {
    done <- 0L
    while (done < total) {
      for (outcome in dispatch(done)) {
        done <- done + 1L
        if (!is.null(outcome$error)) {
          stop_task(outcome$error, label, done)
        }
        warned[done] <<- list(outcome$warnings)
        if (is.null(combine)) {
          results[done] <<- list(outcome$value)
        } else {
          results <<- combine(results, outcome$value)
        }
      }
      if (!is.null(tick)) tick(done)
    }
  }))
  warn_tasks(unlist(warned), label, total)
  results
}

# A dispatcher is a function of the number of tasks done. It runs some of the
# next ones and returns their outcomes.
new_dispatcher <- function(seeds, task, run, folding) {
  if (run$remote && length(seeds) > 1 && has_plan()) {
    return(future_dispatcher(seeds, task, run, folding))
  }
  run$progress <- FALSE
  function(done) list(attempt_task(done + 1L, seeds, task, run))
}

# Conditions travel as values, so that a worker and a loop report them alike.
attempt_task <- function(i, seeds, task, run) {
  set_random_state(seeds[i])
  warnings <- NULL
  note <- function(condition) {
    warnings <<- union(warnings, conditionMessage(condition))
    tryInvokeRestart("muffleWarning")
  }
  tryCatch(
    {
      value <- withCallingHandlers(task(i, run), warning = note)
      list(value = value, warnings = warnings)
    },
    error = function(condition) list(error = condition)
  )
}

# The error keeps the classes of its cause, so that handlers for it still work.
stop_task <- function(cause, label, i) {
  text <- paste0(label, " ", i, " failed: ", conditionMessage(cause))
  error <- new_condition("error", "task", text)
  own <- setdiff(class(cause), c("simpleError", class(error)))
  class(error) <- c(own[!startsWith(own, "rlang")], class(error))
  error$parent <- cause
  stop(error)
}

warn_tasks <- function(messages, label, total, most = 5) {
  distinct <- unique(messages)
  counts <- tabulate(match(messages, distinct), length(distinct))
  for (i in utils::head(order(-counts), most)) {
    warn_bagwise(
      "task",
      "In ", format_count(counts[i]), " of ", count_of(total, tolower(label)),
      ": ", distinct[i]
    )
  }
  if (length(distinct) > most) {
    hidden <- count_of(length(distinct) - most, "other warning")
    warn_bagwise("task", "Not shown: ", hidden, ".")
  }
}

# Runs `code` under a seed from draw_seeds().
with_seed <- function(seed, code) {
  force(seed)
  keep_random_state({
    set_random_state(seed)
    code
  })
}

keep_random_state <- function(code) {
  state <- globalenv()$.Random.seed
  on.exit(
    if (!is.null(state)) {
      assign(".Random.seed", state, envir = globalenv())
    } else if (!is.null(globalenv()$.Random.seed)) {
      rm(".Random.seed", envir = globalenv())
    }
  )
  code
}

# The first number of .Random.seed under R's default kinds of generator.
default_generator <- 10403L

# set.seed() takes 32 bits, too few to keep the tasks of a long study apart, so
# the states from the seed's two halves are mixed. The generator is named
# because a worker's may differ from the user's.
set_random_state <- function(seed) {
  if (!identical(globalenv()$.Random.seed[1], default_generator)) {
    set.seed(0, "Mersenne-Twister", "Inversion", "Rejection")
  }
  set.seed(2^26 + seed %/% 2^26)
  high <- globalenv()$.Random.seed
  set.seed(seed %% 2^26)
  state <- bitwXor(globalenv()$.Random.seed, high)
  state[1:2] <- high[1:2]
  assign(".Random.seed", state, envir = globalenv())
}
