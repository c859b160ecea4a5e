test_that("threaded fits work in children forked after a threaded fit", {
  skip_on_cran()
  skip_on_os("windows")
  skip_unless_installed_copy()
  same <- callr::r(function() {
    x <- matrix(runif(8000), 2000)
    fit_once <- function(child) {
      set.seed(1)
      fitted(bagwise::bag(x, rowSums(x), times = 20, threads = 2))
    }
    in_parent <- fit_once()
    in_children <- parallel::mclapply(1:2, fit_once, mc.cores = 2)
    vapply(in_children, identical, NA, in_parent)
  }, timeout = 120)
  expect_identical(same, c(TRUE, TRUE))
})

test_that("Ctrl-C stops a fit, a prediction or a simulation, and R goes on", {
  skip_on_cran()
  skip_on_os("windows")
  skip_unless_installed_copy()
  found <- callr::r(function() {
    library(bagwise)
    x <- matrix(runif(20000), 5000)
    y <- rowSums(x)
    next_call <- function() {
      set.seed(1)
      predict(bag(x, y, times = 5), x)
    }
    # Left alone, each of these jobs would run for many seconds.
    interrupted <- function(job) {
      system(paste("(sleep 0.3; kill -INT", Sys.getpid(), ")"), wait = FALSE)
      tryCatch(is.null(job), interrupt = function(signal) TRUE)
    }
    before <- next_call()
    fit <- bag(x[1:50, ], y[1:50], times = 10000)
    g <- gl(1000, 4)
    many <- x[rep(1:5000, 200), ]
    c(
      trees = interrupted(bag(x, y, learner_tree(max_leaves = 20), 1e5)),
      seems_small = interrupted(bag(data.frame(g), g, times = 5)),
      models = interrupted(bag(x, y, lm, times = 1e5)),
      prediction = interrupted(predict(fit, many)),
      simulation = interrupted(
        decompose_bias_variance(sim_friedman_hall(), 5000, trials = 1e4)
      ),
      after = identical(next_call(), before)
    )
  }, timeout = 120)
  expect_true(all(found), label = toString(paste(names(found), found)))
})

test_that("running out of memory is an R error, and R goes on", {
  skip_on_cran()
  skip_if_not(nzchar(Sys.which("prlimit")), "there is no prlimit")
  skip_if(nzchar(Sys.getenv("LD_PRELOAD")), "sanitizers need unlimited memory")
  skip_unless_installed_copy()
  found <- callr::r(function() {
    library(bagwise)
    options(bagwise.threads = 1)
    x <- matrix(runif(1e5), ncol = 1)
    y <- runif(1e5)
    next_call <- function() {
      set.seed(1)
      fitted(bag(x, y, times = 2))
    }
    before <- next_call()
    fit <- bag(x[1:20], y[1:20], times = 5000)
    size <- grep("^VmSize", readLines("/proc/self/status"), value = TRUE)
    cap <- as.double(gsub("\\D", "", size)) * 1024 + 5e7
    system2("prlimit", c("--pid", Sys.getpid(), sprintf("--as=%.0f", cap)))
    fails <- function(job) {
      tryCatch(is.null(job), error = function(error) {
        grepl("[Mm]emory|allocate", conditionMessage(error))
      })
    }
    c(
      fit = fails(bag(x, y, times = 1e4)),
      prediction = fails(predict(fit, x, type = "leaf")),
      after = identical(next_call(), before)
    )
  }, timeout = 120)
  expect_true(all(found), label = toString(paste(names(found), found)))
})
