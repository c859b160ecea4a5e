bag_exactly <- function(data, statistic, size = NROW(data), replace = TRUE,
                        ...) {
  fraction <- size / NROW(data)
  bag_statistic(
    data, statistic,
    replace = replace, fraction = fraction, exact = TRUE, ...
  )
}

test_that("the squared mean has its known bagged and debiased values", {
  x <- c(0, 1, 3, 7)
  results <- Map(
    bag_exactly, list(x), list(squared_mean),
    c(4, 2, 2, 3), c(TRUE, TRUE, FALSE, FALSE)
  )
  pick <- function(name) vapply(results, `[[`, 0, name)
  expect_equal(pick("estimate"), c(9.359375, 11.15625, 239 / 24, 301 / 36))
  expect_equal(pick("unbagged"), rep(7.5625, 4))
  expect_equal(pick("debiased"), rep(31 / 6, 4))
  expect_equal(pick("mc_se"), rep(0, 4))
  expect_equal(nrow(results[[1]]$replicates), 35)
})

test_that("linear statistics are unchanged, and second moments as derived", {
  set.seed(1)
  for (n in 2:6) {
    y <- matrix(rexp(2 * n), n)
    sigma <- cov(y) * (n - 1) / n
    moments <- function(rows) {
      c(colMeans(exp(rows)), tcrossprod(colMeans(rows) - colMeans(y)))
    }
    for (m in seq_len(n + 2)) {
      expect_equal(
        bag_exactly(y, moments, m)$estimate, c(colMeans(exp(y)), sigma / m)
      )
    }
    for (m in seq_len(n)) {
      expect_equal(
        bag_exactly(y, moments, m, replace = FALSE)$estimate,
        c(colMeans(exp(y)), sigma * (1 - (m - 1) / (n - 1)) / m)
      )
    }
  }
})

test_that("each aggregate equals its value over every sequence of draws", {
  set.seed(2)
  trimmed <- function(values) mean(values, trim = 0.2)
  spread <- function(x) max(x) - mean(x)
  for (replace in c(TRUE, FALSE)) {
    for (m in 1:4) {
      x <- rnorm(4)
      values <- apply(
        every_sequence(4, m, replace), 1, \(i) spread(x[i]) + x[min(i)]
      )
      statistic <- function(r) spread(r) + r[1]
      found <- function(aggregate) {
        bag_exactly(x, statistic, m, replace, aggregate = aggregate)$estimate
      }
      expect_equal(found("mean"), mean(values))
      expect_equal(found("median"), median(values))
      expect_equal(found(max), max(values))
      if (replace) expect_equal(found(trimmed), trimmed(values))
    }
  }
})

test_that("resamples are distinct, with multinomial probabilities", {
  result <- bag_exactly(1:7, function(x) tabulate(x, 7))
  counts <- result$replicates
  expect_equal(nrow(unique(counts)), choose(13, 7))
  expect_equal(nrow(counts), choose(13, 7))
  expect_equal(
    result$probabilities, apply(counts, 1, dmultinom, prob = rep(1, 7))
  )
})

test_that("strata are enumerated independently, and groups whole", {
  x <- c(1, 10, 2, 30, 4, 70, 8)
  strata <- c("a", "b", "a", "b", "a", "b", "a")
  spread <- function(v) mean((v - mean(v))^2)
  result <- bag_exactly(x, squared_mean, strata = strata)
  expect_equal(nrow(result$replicates), 35 * 10)
  expect_equal(sum(result$probabilities), 1)
  expect_equal(
    result$estimate,
    mean(x)^2 + sum(table(strata) * tapply(x, strata, spread)) / 49
  )

  groups <- c(1, 2, 1, 3, 3, 3, 2)
  totals <- as.vector(tapply(x, groups, sum))
  expect_equal(
    bag_exactly(x, function(r) sum(r)^2, groups = groups)$estimate,
    bag_exactly(totals, function(r) sum(r)^2)$estimate
  )
})

test_that("too many resamples are refused before any is tried", {
  calls <- 0
  count <- function(x) calls <<- calls + 1
  limit <- "bagwise_error_limit"
  expect_error(bag_exactly(1:12, count), "1,352,078", class = limit)
  expect_error(bag_exactly(1:5000, count), class = limit)
  expect_error(bag_exactly(1:24, count, 12, FALSE), class = limit)
  expect_error(
    bag_exactly(1:8, count, aggregate = sd), "`aggregate`", class = limit
  )
  expect_equal(calls, 4)
})
