# Time and memory of one call, and a race between several.

# The value of `code`, or its error, from a forked process: a peer that aborts
# ends only that process, and no call inherits another's threads or garbage.
isolated <- function(code) {
  job <- parallel::mcparallel(
    list(tryCatch(code, error = function(e) simpleError(conditionMessage(e)))),
    mc.set.seed = FALSE
  )
  result <- suppressWarnings(parallel::mccollect(job))[[1]]
  if (is.list(result)) result[[1]] else simpleError("the process aborted")
}

# The same for our own code, whose failure fails the case.
isolated_or_stop <- function(code) {
  result <- isolated(code)
  if (inherits(result, "error")) stop(result)
  result
}

# Calls `run` until `budget` seconds are spent: list(seconds, value). The time
# is the median of the calls, without the first where there are more.
time_call <- function(run, budget = 0.5) {
  seconds <- numeric()
  while (sum(seconds) < budget && length(seconds) < 1000) {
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

# A runner in a race. `run()` is timed; `error(value)`, which is not, gives the
# test error of what it returned.
entrant <- function(run, error = NULL) {
  list(run = run, error = error)
}

time_entrant <- function(runner) {
  if (is.function(runner)) runner <- entrant(runner)
  timing <- time_call(runner$run)
  error <- if (is.null(runner$error)) NA else runner$error(timing$value)
  list(seconds = timing$seconds, error = error)
}

# Times `ours` and each of the named `peers` (functions or entrants), and
# returns a row for case(). `target` is the least ratio of the fastest peer's
# time to ours; a name on an element, as in c(8, ranger = 15), picks the peer.
race <- function(ours, peers = list(), target = NULL) {
  ours <- isolated_or_stop(time_entrant(ours))
  results <- lapply(peers, function(peer) isolated(time_entrant(peer)))
  failed <- vapply(results, inherits, NA, "error")
  for (name in names(peers)[failed]) {
    message(name, " failed: ", conditionMessage(results[[name]]))
  }
  seconds <- vapply(results[!failed], function(x) x$seconds, 0)

  row <- list("bagwise (s)" = ours$seconds)
  row[sprintf("%s (s)", names(peers))] <- "fails"
  row[sprintf("%s (s)", names(seconds))] <- seconds
  if (length(seconds) == 0) {
    if (!is.null(target)) stop("No peer finished.")
    return(c(row, "our error" = ours$error))
  }
  fastest <- results[[names(which.min(seconds))]]
  c(
    row,
    "our error" = ours$error, "fastest peer's error" = fastest$error,
    judge_ratios(seconds / ours$seconds, target)
  )
}

judge_ratios <- function(ratios, target) {
  if (is.null(target)) {
    return(list(ratio = min(ratios)))
  }
  peer <- if (is.null(names(target))) rep("", length(target)) else names(target)
  reached <- ifelse(peer == "", min(ratios), ratios[peer])
  show <- function(x) toString(trimws(paste0(signif(x, 3), "x ", peer)))
  list(
    ratio = show(reached), target = show(target),
    met = isTRUE(all(reached >= target))
  )
}
