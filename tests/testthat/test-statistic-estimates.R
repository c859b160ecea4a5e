test_that("Monte Carlo errors match the spread over seeds", {
  set.seed(1)
  x <- rexp(30)
  for (aggregate in list("mean", "median", \(v) quantile(v, 0.9))) {
    runs <- do.call(rbind, lapply(1:60, function(run) {
      as.data.frame(bag_statistic(x, mean, 100, TRUE, 0.5, aggregate))
    }))
    expect_equal(sd(runs$estimate) / mean(runs$mc_se), 1, tolerance = 0.3)
    expect_equal(
      sd(runs$debiased) / mean(runs$debiased_mc_se), 1, tolerance = 0.3
    )
  }
})

test_that("debiasing uses the mean of the replicates under any aggregate", {
  x <- c(0, 1, 3, 7)
  result <- bag_statistic(x, squared_mean, aggregate = "median", exact = TRUE)
  expect_equal(result$debiased, mean(x)^2 - var(x) / 4)
})

test_that("debiasing gives the unbiased squared mean under strata and groups", {
  set.seed(2)
  x <- rexp(8)
  halves <- rep(1:2, 4)
  pairs <- rep(1:4, 2)
  for (replace in c(TRUE, FALSE)) {
    debiased <- function(...) {
      bag_statistic(
        x, squared_mean,
        replace = replace, exact = TRUE, ...
      )$debiased
    }
    expect_equal(
      debiased(strata = halves), mean(x)^2 - sum(tapply(x, halves, var)) / 16
    )
    expect_equal(
      debiased(groups = pairs), mean(x)^2 - var(tapply(x, pairs, mean)) / 4
    )
  }
})

test_that("a design that allows no debiasing gets NA and the reason", {
  refused <- function(reason, ...) {
    result <- bag_statistic(1:12, mean, 10, ...)
    expect_identical(result$debiased, NA_real_)
    expect_identical(result$debiased_mc_se, NA_real_)
    expect_true(is.finite(result$estimate))
    expect_output(print(result), reason)
  }
  refused("every resample is the same", replace = FALSE, fraction = 1)
  refused("different", strata = rep(1:2, 6), fraction = c(1, 0.5))
  refused("small and unequal", strata = rep(1:2, c(2, 10)))
  expect_identical(bag_statistic(5, mean, 10)$debiased, NA_real_)
})

test_that("infinite replicates have a median but no mean", {
  x <- c(-1, 1, 2, 3)
  inverse <- function(x) c(1 / mean(x), mean(x))
  expect_error(bag_statistic(x, inverse, exact = TRUE), "infinite.*median")
  result <- bag_statistic(x, inverse, aggregate = "median", exact = TRUE)
  values <- apply(every_sequence(4, 4, TRUE), 1, function(i) 1 / mean(x[i]))
  expect_equal(result$estimate[1], median(values))
  expect_equal(result$debiased, c(NA, mean(x)))
  set.seed(3)
  drawn <- bag_statistic(x, inverse, aggregate = "median")
  expect_true(all(is.finite(c(drawn$estimate, drawn$mc_se))))
})
