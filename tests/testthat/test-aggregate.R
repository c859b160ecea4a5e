test_that("rows aggregate as mean() and median() do, skipping NA", {
  set.seed(1)
  for (trial in 1:40) {
    shape <- sample(6, 2, replace = TRUE)
    pool <- c(NA, NA, round(stats::rnorm(5), 1))
    values <- matrix(sample(pool, prod(shape), replace = TRUE), shape[1])
    slowly <- function(f) {
      apply(values, 1, function(row) {
        if (all(is.na(row))) NA_real_ else f(row[!is.na(row)])
      })
    }
    expect_equal(aggregate_rows(values, "mean"), slowly(mean))
    expect_equal(aggregate_rows(values, "median"), slowly(stats::median))
    expect_equal(aggregate_rows(values, max), slowly(max))
    expect_equal(row_deviations(values), slowly(stats::sd))
  }
})

test_that("the median is exact at both ends of the doubles", {
  values <- rbind(c(1.7e308, 1.7e308), c(5e-324, 5e-324), c(Inf, Inf))
  expect_identical(aggregate_rows(values, "median"), values[, 1])
})

test_that("no rows give no values", {
  for (aggregate in list("mean", "median", max)) {
    expect_identical(aggregate_rows(matrix(0, 0, 3), aggregate), numeric())
  }
})

test_that("class probabilities stay probabilities", {
  members <- rbind(c(0.6, 0.4, 0), c(0.6, 0.3, 0.1), c(0, 1, 0), NA)
  values <- array(members, c(1, 4, 3))
  combine <- function(how) drop(aggregate_outputs(values, how, classes = TRUE))
  expect_equal(combine("mean"), c(1.2, 1.7, 0.1) / 3)
  expect_equal(combine("median"), c(0.6, 0.4, 0))
  expect_equal(combine("vote"), c(2, 1, 0) / 3)
  expect_equal(combine(max), c(0.6, 1, 0.1) / 1.7)
  expect_error(combine(function(p) -1), "at least 0")

  values <- array(diag(3), c(1, 3, 3))
  expect_equal(combine("median"), rep(1 / 3, 3))
  values[] <- NA
  expect_identical(combine("vote"), rep(NA_real_, 3))
  expect_identical(combine("median"), rep(NA_real_, 3))
})

test_that("a wrong aggregate is an error that names it", {
  expect_snapshot({
    show_error(check_aggregate("mode", c("mean", "median")))
    show_error(check_aggregate(c("mean", "median"), c("mean", "median")))
    show_error(aggregate_rows(diag(2), range))
    show_error(aggregate_rows(diag(2), function(values) "a"))
  })
})
