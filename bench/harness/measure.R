# Time and memory of one call.

# The value of `code`, or its error, from a forked process: a peer that aborts
# or hangs ends only that process, and no call inherits another's threads.
isolated <- function(code, limit = 900) {
  job <- parallel::mcparallel(
    list(tryCatch(code, error = function(e) simpleError(conditionMessage(e)))),
    mc.set.seed = FALSE
  )
  result <- suppressWarnings(parallel::mccollect(job, FALSE, timeout = limit))
  if (is.null(result)) {
    tools::pskill(job$pid, tools::SIGKILL)
    return(simpleError(paste("no result in", limit, "seconds")))
  }
  if (is.list(result[[1]])) result[[1]][[1]] else simpleError("aborted")
}

# The same for our own code, whose failure fails the case.
isolated_or_stop <- function(code) {
  result <- isolated(code)
  if (inherits(result, "error")) stop(result)
  result
}

# Calls `run` until `budget` seconds are spent, and four times if that takes
# under `patience`: list(seconds, value). The time is the median of the calls,
# without the first where there are more.
time_call <- function(run, budget = 0.3, patience = 2) {
  seconds <- numeric()
  while (sum(seconds) < (if (length(seconds) < 4) patience else budget) &&
           length(seconds) < 1000) {
    value <- NULL
    start <- Sys.time()
    value <- run()
    seconds <- c(seconds, as.numeric(Sys.time()) - as.numeric(start))
  }
  if (length(seconds) > 1) seconds <- seconds[-1]
  list(seconds = stats::median(seconds), value = value)
}

# A figure from Linux's account of this process, in megabytes.
process_megabytes <- function(field = "VmRSS") {
  line <- grep(field, readLines("/proc/self/status"), value = TRUE)
  as.numeric(gsub("[^0-9]", "", line)) / 1024
}

# How far resident memory, C's included, rises during one call of `run`.
peak_megabytes <- function(run) {
  isolated_or_stop({
    gc()
    cat("5", file = "/proc/self/clear_refs") # resets the high-water mark
    before <- process_megabytes()
    run()
    process_megabytes("VmHWM") - before
  })
}
