test_that("a column of estimates has the same decimals throughout", {
  expect_equal(
    format_estimates(c(0.085612, 0.0101, NA), c(0.00123, NA, NA)),
    c("0.0856 (0.0012)", "0.0101", "")
  )
  expect_equal(format_estimates(12345.6, 78.9), "12346 (79)")
  expect_equal(format_estimates(1.234e-9, 1e-10), "1.23e-09 (1.00e-10)")
  expect_equal(format_estimates(0, 0), "0 (0)")
})

test_that("the simulation or formula is found wherever it is named", {
  expect_equal(analysis_subject(1, 2), 1)
  expect_equal(analysis_subject(weights = stop("unevaluated"), 2), 2)
  expect_equal(analysis_subject(cars, formula = 3), 3)
  expect_null(analysis_subject(n = 1))
  found <- decompose_bias_variance(n = 9, sim = pure_noise(), trials = 3)
  expect_output(print(found), "Data: 9 rows")
})

test_that("figures and their standard errors follow the response's scale", {
  errors <- function(scale) {
    set.seed(1)
    sim <- sim_model(function(x) scale * x, runif, scale)
    data <- sim_data(sim, 30)
    figures <- c(
      decompose_bias_variance(sim, 30, trials = 3)$table[c("mse", "mse_se")],
      decompose_bias_variance(y ~ x, data, trials = 3)$table["variance_se"],
      tune_fraction(y ~ x, data, 1:2 / 2)$table[c("error_se", "excess_se")],
      ensemble_error(bag(y ~ x, data))$table["error_se"]
    )
    unlist(figures) / scale^2
  }
  expect_equal(errors(2^490), errors(1))
  expect_equal(errors(2^-40), errors(1))
})

test_that("a pipe may put the data before the formula", {
  analyses <- list(decompose_bias_variance, compare_sampling, tune_fraction)
  for (analyse in analyses) {
    piped <- cars |> analyse(dist ~ speed, times = 20)
    expect_output(print(piped), "Data: 50 rows")
  }
})
