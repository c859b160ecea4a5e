test_that("one scheme prints its figures and draws bars", {
  set.seed(1)
  found <- decompose_bias_variance(pure_noise(), 30, trials = 4, times = 3)
  expect_output(print(found), "bootstrap +-?[0-9.]+ \\([0-9.]+\\)")
  expect_output(print(found), "Noise adds 1 to")
  expect_drawn(found, c("Squared bias", "Variance", "Unbagged", "Bootstrap"))
  expect_drawn(found, "Mine", main = "Mine")
})

test_that("several fractions draw a curve for each kind of resampling", {
  set.seed(1)
  found <- decompose_bias_variance(
    dist ~ speed, cars,
    trials = 4, times = 3, replace = c(TRUE, FALSE), fraction = c(0.3, 0.6)
  )
  expect_output(print(found), "cannot separate")
  expect_drawn(found, c(
    "Squared bias + noise", "With replacement", "Without replacement"
  ), log = "y")
})

test_that("the 0-1 loss has its own names", {
  set.seed(1)
  found <- decompose_bias_variance(
    two_classes(), 30,
    trials = 4, times = 3, loss = "zero_one", aggregate = "vote"
  )
  expect_output(print(found), "bias +variance +risk")
  expect_drawn(found, c("Misclassification rate", "Noise", "Bias"))
})
