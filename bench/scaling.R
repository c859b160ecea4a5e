# How time and memory grow with the job, and how time falls with threads.

# `make_job(scale)` gives the job at scale 1 or 10. More rows also make trees
# deeper, so there the need is the growth in the work of exact search.
tenfold <- function(make_job, needs = 10) {
  costs <- vapply(c(1, 10), function(scale) {
    job <- make_job(scale)
    fit <- bagwise_fitter(job, formula = TRUE)$fit
    c(
      seconds = time_ours(fit)$seconds, peak = peak_megabytes(fit),
      work = isolated_or_stop(search_work(job))
    )
  }, numeric(3))
  growth <- costs[, 2] / costs[, 1]
  needs <- max(needs, growth[["work"]])
  list(
    "from (s)" = costs[["seconds", 1]], "to (s)" = costs[["seconds", 2]],
    "time growth" = growth[["seconds"]], "from (MB)" = costs[["peak", 1]],
    "to (MB)" = costs[["peak", 2]], "memory growth" = growth[["peak"]],
    "job's growth" = needs,
    met = growth[["seconds"]] <= 1.5 * needs && growth[["peak"]] <= 15
  )
}

section(
  "Ten times the job",
  "Full-depth trees on one thread. The job grows tenfold, or by the rows that",
  "exact search must visit if that is more. The target allows half as much",
  "again in time, for the caches, and 15 times the memory."
)
case("10,000 to 100,000 rows", tenfold(function(scale) {
  tree_job(simulate_problem(10000 * scale), trees = 20)
}))
case("20 to 200 columns", tenfold(function(scale) {
  tree_job(simulate_problem(5000, 20 * scale), trees = 20)
}))
for (classes in c(0, 5)) {
  name <- paste0("500 to 5,000 levels", if (classes > 0) ", 5 classes")
  case(name, tenfold(function(scale) {
    tree_job(
      simulate_problem(20000, 5, "factor", 500 * scale, classes),
      trees = 10
    )
  }))
}
case("10 to 100 classes", tenfold(function(scale) {
  tree_job(simulate_problem(5000, classes = 10 * scale), trees = 20)
}))
case("50 to 500 members", tenfold(function(scale) {
  tree_job(simulate_problem(5000), trees = 50 * scale)
}))

# `make_call(threads)` gives the call to time.
speed_up <- function(make_call) {
  seconds <- vapply(1:2, function(threads) {
    time_ours(make_call(threads))$seconds
  }, 0)
  c(
    list("one thread (s)" = seconds[1], "two threads (s)" = seconds[2]),
    judge_ratios(seconds[1] / seconds[2], NULL, 1.8)
  )
}

fitting_speed_up <- function(problem, ...) {
  speed_up(function(threads) {
    bagwise_fitter(tree_job(problem, ..., threads = threads))$fit
  })
}

section("Two threads over one", "On jobs of a second or more.")
case("full depth, n = 50,000, 100 trees", {
  fitting_speed_up(simulate_problem(50000), trees = 100)
})
case("50 leaves, n = 200,000, 100 trees", {
  fitting_speed_up(simulate_problem(2e5), 100, leaves = 50, halves = TRUE)
})
case("LetterRecognition, 400 trees", {
  fitting_speed_up(real_problem("LetterRecognition"), trees = 400)
})
case("predict(), 1,000,000 rows, 100 trees", {
  fit <- bagwise_fitter(tree_job(simulate_problem(5000), trees = 100))$fit()
  x <- simulate_problem(1e6)$x
  speed_up(function(threads) function() predict(fit, x, threads = threads))
})
