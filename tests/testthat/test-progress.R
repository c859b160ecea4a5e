bar_text <- function(code) {
  paste(capture.output(invisible(code), type = "message"), collapse = "")
}

test_that("the bar runs to the end when asked for, and only once", {
  nested <- function(i, run) run_tasks(1:3, function(i, run) i, run)
  text <- bar_text(run_tasks(1:4, nested, new_run(progress = TRUE)))
  shares <- regmatches(text, gregexpr("[0-9]+%", text))[[1]]
  expect_identical(shares, c("0%", "25%", "50%", "75%", "100%"))
})

test_that("no bar is drawn when it is off, or not yet due", {
  expect_null(with_progress(new_run(progress = FALSE), 3, identity))
  run <- new_run(progress = TRUE)
  run$delay <- 3600
  expect_identical(bar_text(with_progress(run, 3, function(tick) tick(1))), "")
})
