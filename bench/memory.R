# Memory while fitting, the size of a saved fit, and leaks.

use_packages("ranger")

saved_megabytes <- function(object, compress = TRUE) {
  path <- tempfile()
  on.exit(unlink(path))
  saveRDS(object, path, compress = compress)
  file.size(path) / 2^20
}

compare_sizes <- function(problem) {
  job <- tree_job(problem, threads = 2)
  sizes <- function(fitter, trees) {
    peak <- peak_megabytes(fitter$fit)
    isolated_or_stop({
      fit <- fitter$fit()
      c(
        peak, saved_megabytes(fit[[trees]]),
        saved_megabytes(fit[[trees]], compress = FALSE), saved_megabytes(fit)
      )
    })
  }
  ours <- sizes(bagwise_fitter(job), "members")
  ranger <- sizes(ranger_fitter(job), "forest")
  data.frame(
    measure = c("peak", "trees, saved", "trees, uncompressed", "fit, saved"),
    "bagwise (MB)" = ours, "ranger (MB)" = ranger, share = ours / ranger,
    target = c(0.5, 0.5, 0.5, NA), met = ours / ranger <= c(0.5, 0.5, 0.5, NA),
    check.names = FALSE
  )
}

section(
  "Beside ranger",
  "50 full-depth trees on two threads. The peak is the rise in resident memory",
  "during the fit. A whole fit of bagwise holds its training table too."
)
case("n = 20,000", compare_sizes(simulate_problem(20000)))
for (name in c("LetterRecognition", "ames")) {
  case(name, compare_sizes(real_problem(name)))
}

# The allocator keeps some freed memory for a while, so each figure is the
# lowest after ten more calls. A leak raises that floor.
memory_growth <- function(run, times) {
  floor_after <- function(count) {
    for (i in seq_len(count)) run()
    min(replicate(10, {
      run()
      gc()
      process_megabytes()
    }))
  }
  before <- floor_after(times / 4)
  after <- floor_after(times)
  list(
    "before (MB)" = before, "after (MB)" = after, target = "under 5 MB more",
    met = after - before < 5
  )
}

interrupt <- function(run) {
  process <- Sys.getpid()
  system(sprintf("(sleep 0.03; kill -INT %d)", process), wait = FALSE)
  tryCatch(
    {
      run()
      stop("The fit ended before it was interrupted.")
    },
    interrupt = function(condition) NULL
  )
}

section("Repeated fits", "Resident memory of one R process, on two threads.")
case("1,000 fits", {
  job <- tree_job(simulate_problem(1000), trees = 20, threads = 2)
  memory_growth(bagwise_fitter(job, formula = TRUE)$fit, 1000)
})
case("100 interrupted fits", {
  job <- tree_job(simulate_problem(5000), trees = 5000, threads = 2)
  fit <- bagwise_fitter(job)$fit
  memory_growth(function() interrupt(fit), 100)
})
