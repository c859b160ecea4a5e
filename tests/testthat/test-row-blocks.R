test_that("blocks stack into the result of one pass", {
  compute <- function(rows) {
    list(vector = rows, none = NULL, matrix = cbind(a = rows, b = -rows))
  }
  for (n in 0:7) {
    stacked <- by_row_blocks(n, 5, compute, cells = 15)
    expect_identical(stacked, compute(seq_len(n)))
  }
})

test_that("a block keeps within its cells, and has at least one row", {
  expect_equal(by_row_blocks(7, 5, length, cells = 15), c(3, 3, 1))
  expect_equal(by_row_blocks(3, 100, length, cells = 15), c(1, 1, 1))
})
