test_that("random resamples agree with exact bagging", {
  set.seed(1)
  x <- c(0, 1, 3, 7, 12, 20)
  for (replace in c(TRUE, FALSE)) {
    exact <- bag_statistic(x, squared_mean, replace = replace, exact = TRUE)
    drawn <- bag_statistic(x, squared_mean, 4000, replace)
    expect_lt(abs(drawn$estimate - exact$estimate), 4 * drawn$mc_se)
    expect_lt(abs(drawn$debiased - exact$debiased), 4 * drawn$debiased_mc_se)
    expect_equal(drawn$estimate, mean(drawn$replicates))
  }
})

test_that("resamples have the size that the scheme and fraction give", {
  size <- function(...) bag_statistic(1:50, length, 3, ...)$estimate
  expect_equal(size(), 50)
  expect_equal(size(replace = FALSE), 25)
  expect_equal(size(fraction = 0.58), 29)
  expect_equal(size(fraction = 300), 15000)
  expect_equal(bag_statistic(1:50, anyDuplicated, 20, FALSE)$estimate, 0)
})

test_that("vectors, lists, matrices and data frames are resampled alike", {
  estimate <- function(data, statistic) {
    set.seed(1)
    bag_statistic(data, statistic, 30)$estimate
  }
  expected <- estimate(cars$dist, sd)
  expect_equal(estimate(as.list(cars$dist), \(x) sd(unlist(x))), expected)
  expect_equal(estimate(as.matrix(cars), \(x) sd(x[, "dist"])), expected)
  expect_equal(estimate(cars["dist"], \(x) sd(x$dist)), expected)
})

test_that("values keep their names", {
  result <- bag_statistic(rivers, quantile, 10, probs = c(0.1, 0.9))
  expect_named(result$estimate, c("10%", "90%"))
  expect_equal(result$unbagged, quantile(rivers, c(0.1, 0.9)))
  expect_equal(colnames(result$replicates), c("10%", "90%"))
  expect_equal(
    bag_statistic(cars, cov, 5)$unbagged[["dist:speed"]], cov(cars)[2, 1]
  )
  expect_equal(bag_statistic(1:9, function(x) mean(x) > 0, 5)$estimate, 1)
})

test_that("strata keep their sizes, and may each have a fraction", {
  tally <- function(d) table(d$Species)
  result <- bag_statistic(iris, tally, 20, strata = Species)
  expect_true(all(result$replicates == 50))
  shares <- c(virginica = 0.1, setosa = 1, versicolor = 0.5)
  result <- bag_statistic(
    iris, tally, 20, fraction = shares, strata = "Species"
  )
  expect_equal(result$estimate, c(setosa = 50, versicolor = 25, virginica = 5))
})

test_that("groups are drawn whole", {
  groups <- rep(1:6, 1:6)
  copies <- function(x) tabulate(x, 6) / 1:6
  found <- bag_statistic(groups, copies, 50, groups = groups)$replicates
  expect_equal(found, round(found))
  expect_true(all(rowSums(found) == 6))
})

test_that("further arguments reach the statistic unevaluated", {
  expect_equal(
    bag_statistic(c(2, NA, 2, 2, 2), sum, 1, FALSE, 1, na.rm = TRUE)$estimate, 8
  )
  evaluate <- function(d, code) eval(code, d)
  result <- bag_statistic(cars, evaluate, 2, code = quote(mean(dist)))
  expect_equal(result$unbagged, mean(cars$dist))
  passing <- function(x, ...) mean(x, ...)
  result <- bag_statistic(rivers, passing, 2, trim = 0.2)
  expect_equal(result$unbagged, mean(rivers, trim = 0.2))
})

test_that("an argument that nothing uses is an error", {
  unused <- "bagwise_error_unused"
  expect_error(bag_statistic(1:5, mean, R = 10), "`R`", class = unused)
  expect_error(bag_statistic(1:5, sd, threads = 2), "`threads`", class = unused)
  expect_error(
    bag_statistic(1:5, sd, 9, exact = TRUE), "`times`", class = unused
  )
})

test_that("a wrong argument is named", {
  expect_error(bag_statistic(NULL, mean), "`data`")
  expect_error(bag_statistic(numeric(), mean), "`data`")
  expect_error(bag_statistic(array(1, c(2, 2, 2)), mean), "`data`")
  expect_error(bag_statistic(1:5, "mean"), "`statistic`")
  expect_error(bag_statistic(1:5, mean, 0), "`times`")
  expect_error(bag_statistic(1:5, mean, 1e9), class = "bagwise_error_limit")
  expect_error(bag_statistic(1:5, mean, replace = NA), "`replace`")
  expect_error(bag_statistic(1:5, mean, 9, FALSE, 2), "`fraction`")
  expect_error(bag_statistic(1:5, mean, aggregate = "vote"), "`aggregate`")
  expect_error(bag_statistic(1:5, mean, strata = 1:2), "`strata`")
  expect_error(bag_statistic(1:3, mean, groups = c(1, NA, 2)), "`groups`")
})

test_that("a statistic that cannot serve is refused on the whole data", {
  expect_error(bag_statistic(c(1, NA), mean), "NA on the whole data")
  expect_error(bag_statistic(1:5, t.test), "\"htest\" on the whole data")
  expect_error(bag_statistic(1:5, \(x) stop("no")), "whole data failed: no")
  expect_error(
    bag_statistic(1:6, identity, 5, FALSE), "6 values on the whole data but 3"
  )
})

test_that("the statistic's argument is never taken for an abbreviation", {
  scaled <- function(x, t = 1) mean(x) * t
  expect_error(bag_statistic(1:5, scaled, t = 2), "`t`.*short for `times`")
  expect_error(lapply(list(1:5), bag_statistic, scaled, t = 2), "`times`")
  expect_equal(bag_statistic(1:5, scaled, times = 9, t = 2)$unbagged, 6)
})
