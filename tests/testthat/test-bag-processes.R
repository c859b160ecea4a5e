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

test_that("Ctrl-C stops a fit or a prediction, and the next call works", {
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
    many <- x[rep(1:5000, 200), ]
    c(
      trees = interrupted(bag(x, y, learner_tree(max_leaves = 20), 1e5)),
      models = interrupted(bag(x, y, lm, times = 1e5)),
      prediction = interrupted(predict(fit, many)),
      after = identical(next_call(), before)
    )
  }, timeout = 120)
  expect_true(all(found), label = toString(paste(names(found), found)))
})
