test_that("fractions are crossed with the kinds of resampling", {
  expect_equal(
    cross_schemes(c(FALSE, TRUE), c(0.2, 0.4)),
    data.frame(replace = rep(c(FALSE, TRUE), each = 2), fraction = c(0.2, 0.4))
  )
  expect_equal(cross_schemes(c(TRUE, FALSE), NULL)$fraction, c(1, 0.5))
  expect_error(cross_schemes("yes", NULL), "`replace`")
})
