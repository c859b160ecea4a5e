# The progress bar.

# Calls `work(tick)`. `tick` is NULL when the bar is off; otherwise `tick(done)`
# reports that `done` of `total` steps are finished.
with_progress <- function(run, total, work) {
  if (!run$progress || total == 0) {
    return(work(NULL))
  }
  due <- Sys.time() + run$delay
  bar <- NULL
  on.exit(if (!is.null(bar)) close(bar))
  tick <- function(done) {
    if (is.null(bar) && Sys.time() >= due) {
      bar <<- utils::txtProgressBar(max = total, style = 3, file = stderr())
    }
    if (!is.null(bar)) {
      utils::setTxtProgressBar(bar, done)
    }
    invisible()
  }
  result <- work(tick)
  tick(total)
  result
}
