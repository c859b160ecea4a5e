test_that("the closed forms equal averages over every sequence of draws", {
  n <- 5
  x <- c(0, 1, 3, 7, 20)
  for (replace in c(TRUE, FALSE)) {
    for (size in 1:4) {
      draws <- every_sequence(n, size, replace)
      counts <- apply(draws, 1, tabulate, n)
      means <- colSums(counts * x) / size
      described <- describe_sampling(n, size / n, replace)
      expect_equal(described$size, size)
      expect_equal(
        described$coefficient, mean((means - mean(x))^2) / mean((x - mean(x))^2)
      )
      expect_equal(described$effective_size, size^2 / mean(colSums(counts^2)))
      expect_equal(described$unique_rows, mean(colSums(counts > 0)))
      expect_equal(described$oob_probability, mean(counts[1, ] == 0))
    }
  }
})

test_that("the equivalent fraction has the same coefficient", {
  n <- 1e6
  for (replace in c(TRUE, FALSE)) {
    one <- describe_sampling(n, c(0.1, 0.5, 0.9), replace)
    other <- describe_sampling(n, one$equivalent_fraction, !replace)
    expect_equal(
      other$coefficient / one$coefficient, rep(1, 3), tolerance = 1e-5
    )
    expect_equal(other$equivalent_fraction, one$fraction, tolerance = 1e-5)
  }
  expect_equal(describe_sampling(10, 1, FALSE)$equivalent_fraction, Inf)
})

test_that("each scheme has its own default fraction, and vectors are crossed", {
  both <- describe_sampling(100, replace = c(TRUE, FALSE))
  expect_equal(both$size, c(100, 50))
  crossed <- describe_sampling(50, c(0.2, 0.58), c(TRUE, FALSE))
  expect_equal(crossed$size, c(10, 29, 10, 29))
  expect_equal(crossed$replace, c(TRUE, TRUE, FALSE, FALSE))
  expect_equal(describe_sampling(100000L)$effective_size, 1e10 / 199999)
})

test_that("a wrong argument is named", {
  expect_error(describe_sampling(1), "`n`")
  expect_error(describe_sampling(10, 1.5, FALSE), "`fraction`")
  expect_error(describe_sampling(10, 0.01), "`fraction`")
  expect_error(describe_sampling(10, 1, NA), "`replace`")
  expect_error(describe_sampling(10, 1, logical()), "`replace`")
})
