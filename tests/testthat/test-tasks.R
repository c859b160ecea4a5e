test_that("threads come from the argument, then the options, then are 2", {
  withr::local_options(bagwise.threads = NULL, Ncpus = NULL)
  expect_identical(new_run()$threads, 2L)
  withr::local_options(Ncpus = 3)
  expect_identical(new_run()$threads, 3L)
  withr::local_options(bagwise.threads = 1)
  expect_identical(new_run()$threads, 1L)
  expect_identical(new_run(5)$threads, 5L)
  expect_error(new_run(0), "`threads`")
  expect_error(new_run(progress = "yes"), "`progress`")
})

test_that("a task's numbers depend on its seed alone", {
  set.seed(1)
  seeds <- draw_seeds(5)
  draw <- function(i, run) c(rnorm(1), sample(1e6, 1))
  before <- .Random.seed
  drawn <- run_tasks(seeds, draw, new_run())
  expect_identical(.Random.seed, before)
  expect_identical(run_tasks(rev(seeds), draw, new_run()), rev(drawn))
  expect_identical(with_seed(seeds[2], draw()), drawn[[2]])

  withr::local_seed(1, .rng_kind = "L'Ecuyer-CMRG")
  expect_identical(run_tasks(seeds, draw, new_run()), drawn)
  expect_identical(RNGkind()[1], "L'Ecuyer-CMRG")
})

test_that("every bit of a seed counts, and near seeds are unrelated", {
  first <- function(seeds) {
    unlist(run_tasks(seeds, function(i, run) runif(1), new_run()))
  }
  expect_false(anyDuplicated(first(c(0, 2^(0:51)))) > 0)
  near <- first(1:2000)
  expect_gt(ks.test(near, "punif")$p.value, 1e-3)
  expect_lt(abs(cor(near[-1], near[-2000])), 0.1)
})

test_that("a session with no seed is left with none", {
  withr::local_preserve_seed()
  set.seed(1)
  rm(".Random.seed", envir = globalenv())
  with_seed(7, runif(1))
  expect_false(exists(".Random.seed", globalenv()))
})

test_that("results keep their places, and are folded in order", {
  sparse <- function(i, run) if (i == 2) "b"
  expect_identical(run_tasks(1:3, sparse, new_run()), list(NULL, "b", NULL))
  letter <- function(i, run) letters[i]
  expect_identical(
    run_tasks(1:3, letter, new_run(), combine = paste0, init = ">"), ">abc"
  )
  expect_identical(run_tasks(numeric(), letter, new_run()), list())
})

test_that("an error gives the task's number, and keeps its class", {
  task <- function(i, run) if (i == 3) stop_bagwise("limit", "Too big.")
  error <- expect_error(
    run_tasks(1:5, task, new_run(), label = "Trial"),
    "^Trial 3 failed: Too big.$",
    class = "bagwise_error_task"
  )
  expect_s3_class(error, "bagwise_error_limit")
})

test_that("a repeated warning is shown once, with the tasks that raised it", {
  task <- function(i, run) {
    if (i > 2) for (twice in 1:2) warning("wobbly")
  }
  expect_identical(
    capture_warnings(run_tasks(1:9, task, new_run())),
    "In 7 of 9 members: wobbly"
  )
  varied <- function(i, run) warning(i)
  shown <- capture_warnings(run_tasks(1:9, varied, new_run()))
  expect_length(shown, 6)
  expect_identical(shown[6], "Not shown: 4 other warnings.")
})
