# Our time beside the peers', and the verdict against a target.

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

time_ours <- function(runner) {
  isolated_or_stop(time_entrant(runner))
}

# list(seconds, error), each named by peer, with NA for one that fails.
time_peers <- function(peers) {
  results <- Map(function(peer, name) {
    result <- isolated(time_entrant(peer), limit = 300)
    if (!inherits(result, "error")) {
      return(result)
    }
    message(name, " failed: ", conditionMessage(result))
    list(seconds = NA, error = NA)
  }, peers, names(peers))
  seconds <- vapply(results, function(x) x$seconds, 0)
  if (length(peers) > 0 && all(is.na(seconds))) stop("No peer finished.")
  list(seconds = seconds, error = vapply(results, function(x) x$error, 0))
}

peer_cells <- function(peers, our_error) {
  cells <- lapply(peers$seconds, function(x) if (is.na(x)) "fails" else x)
  names(cells) <- sprintf("%s (s)", names(peers$seconds))
  c(
    cells,
    "our error" = our_error,
    "fastest peer's error" = unname(peers$error[which.min(peers$seconds)])
  )
}

# An unnamed element of `target` is held against `overall`, and a named one
# against the element of `ratios` with that name.
judge_ratios <- function(overall, ratios, target) {
  if (is.null(target)) {
    return(list(ratio = paste0(signif(overall, 3), "x")))
  }
  name <- if (is.null(names(target))) rep("", length(target)) else names(target)
  reached <- ifelse(name == "", overall, ratios[name])
  show <- function(x) toString(trimws(paste0(signif(x, 3), "x ", name)))
  list(
    ratio = show(reached), target = show(target),
    met = isTRUE(all(reached >= target))
  )
}

# Times `ours` and each of the named `peers` (functions or entrants), and
# returns a row for case(). `target` is the least ratio of the fastest peer's
# time to ours; a name on an element, as in c(8, ranger = 15), picks the peer.
race <- function(ours, peers = list(), target = NULL) {
  ours <- time_ours(ours)
  peers <- time_peers(peers)
  ratios <- peers$seconds / ours$seconds
  c(
    "bagwise (s)" = ours$seconds, peer_cells(peers, ours$error),
    if (length(ratios) > 0) {
      judge_ratios(min(ratios, na.rm = TRUE), ratios, target)
    }
  )
}

# Several rows of one case, from a list of named lists with the same names.
bind_cases <- function(rows) {
  cells <- lapply(rows, function(row) vapply(row, format_cell, ""))
  as.data.frame(do.call(rbind, cells))
}
