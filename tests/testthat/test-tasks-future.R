test_that("two workers give what the plain loop gives", {
  skip_if_not_installed("future.apply")
  local_globals(
    shake = 0.5,
    jolt = at_top_level(function(y) y + rnorm(length(y), sd = shake)),
    predict.level = at_top_level(function(object, newdata, ...) {
      rep(object$level + shake, nrow(newdata))
    })
  )
  noisy <- at_top_level(function(formula, data) {
    data$mpg <- jolt(data$mpg)
    step(lm(formula, data), trace = 0)
  })
  level <- at_top_level(function(formula, data) {
    structure(list(level = mean(jolt(data$mpg))), class = "level")
  })
  task <- at_top_level(function(i, run) jolt(i))
  everything <- function() {
    set.seed(1)
    fit <- bag(mpg ~ wt + hp + qsec, mtcars, noisy, times = 6)
    own <- bag(mpg ~ wt, mtcars, level, times = 4)
    list(
      member_answers(fit, mtcars), coef(fit), coef(member(fit, 5)),
      var_importance(own)$importance, predict(own, mtcars),
      run_tasks(1:9, task, new_run(), combine = c), runif(1)
    )
  }
  plain <- everything()
  local_workers()
  expect_identical(everything(), plain)

  where <- run_tasks(1:4, function(i, run) {
    c(Sys.getpid(), run$threads, new_run()$threads)
  }, new_run(threads = 2))
  where <- do.call(rbind, where)
  expect_length(setdiff(where[, 1], Sys.getpid()), 2)
  expect_true(all(where[, 2:3] == 1))

  expect_warning(
    run_tasks(1:4, function(i, run) warning("wobbly"), new_run()),
    "In 4 of 4 members: wobbly"
  )
  expect_error(
    run_tasks(1:6, function(i, run) if (i > 4) stop("no"), new_run()),
    "Member 5 failed: no"
  )
})

test_that("a killed worker is an error, not a smaller ensemble", {
  skip_on_cran()
  local_workers()
  main <- Sys.getpid()
  fatal <- function(formula, data) {
    if (Sys.getpid() != main) tools::pskill(Sys.getpid(), tools::SIGKILL)
  }
  expect_error(
    suppressMessages(suppressWarnings(bag(mpg ~ wt, mtcars, fatal, times = 4))),
    class = "FutureError"
  )
})

test_that("only the globals and packages that a task can reach are sent", {
  local_globals(wanted = 1, unwanted = 2)
  inner <- list(list(at_top_level(function(x) {
    unwanted <- median(x)
    unwanted + wanted
  })))
  needs <- global_needs(function(i, run) inner)
  expect_identical(needs$globals, list(wanted = 1))
  expect_true("stats" %in% needs$packages)
})

test_that("future is not loaded without a plan", {
  skip_if_not_installed("callr")
  skip_unless_installed_build()
  loaded <- callr::r(function() {
    bagwise::bag(mpg ~ wt, mtcars, stats::lm, times = 3)
    loadedNamespaces()
  })
  expect_false("future" %in% loaded)
})
