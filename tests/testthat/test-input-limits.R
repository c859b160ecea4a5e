test_that("a job past a limit is refused before its data is touched", {
  # A sequence takes no memory until it is read.
  huge <- function(rows, columns) {
    names <- paste0("x", seq_len(columns))
    new_data_frame(setNames(rep(list(seq_len(rows)), columns), names), rows)
  }
  wide <- as.data.frame(matrix(0, 2, 500))
  expect_snapshot({
    show_error(bag(x1 ~ ., huge(2e9, 2)))
    show_error(bag(x1 ~ ., huge(1e8, 30)))
    show_error(bag(matrix(0, 0, 2e6), double()))
    show_error(bag(V1 ~ .^3, wide))
    show_error(bag(1:10001, paste0("id", 1:10001)))
    show_error(bag(V1 ~ V2, wide, times = 1e8))
  })
})
