test_that("a column of estimates has the same decimals throughout", {
  expect_equal(
    format_estimates(c(0.085612, 0.0101, NA), c(0.00123, NA, NA)),
    c("0.0856 (0.0012)", "0.0101", "")
  )
  expect_equal(format_estimates(12345.6, 78.9), "12346 (79)")
  expect_equal(format_estimates(1.234e-9, 1e-10), "1.23e-09 (1.00e-10)")
  expect_equal(format_estimates(0, 0), "0 (0)")
})
