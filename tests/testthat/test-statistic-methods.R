test_that("a result prints its design and figures", {
  x <- c(0, 1, 3, 7)
  expect_snapshot({
    bag_statistic(x, squared_mean, exact = TRUE)
    bag_statistic(x, range, 5, FALSE, 1, aggregate = "median")
    bag_statistic(
      rep(x, 2), length, 5,
      aggregate = max, strata = x[c(1, 1, 2, 2, 1, 1, 2, 2)], groups = rep(x, 2)
    )
  })
})

test_that("the data frame has a row for each value", {
  set.seed(1)
  result <- bag_statistic(rivers, function(x) c(low = min(x), max(x)), 20)
  table <- as.data.frame(result)
  expect_equal(table$term, c("low", "value 2"))
  expect_equal(table$unbagged, range(rivers))
  expect_equal(table$estimate, unname(colMeans(result$replicates)))
  expect_equal(table$mc_se, unname(apply(result$replicates, 2, sd)) / sqrt(20))
})

test_that("the histogram spans the body of the replicates and both marks", {
  breaks <- histogram_breaks(c(1:100, 1e9, -Inf), c(50, -200))
  expect_lte(min(breaks), -200)
  expect_true(max(breaks) >= 100 && max(breaks) < 200)
  for (value in c(0, 5, 1e-20)) {
    breaks <- histogram_breaks(rep(value, 9), c(value, value))
    expect_true(min(breaks) < value && max(breaks) > value)
  }
})

test_that("plot() draws the chosen values and restores the layout", {
  withr::local_pdf(NULL)
  set.seed(1)
  result <- bag_statistic(mtcars, colMeans, 20)
  expect_identical(plot(result), result)
  expect_equal(par("mfrow"), c(1, 1))
  plot(result, which = "hp")
  expect_true(par("usr")[1] > 100 && par("usr")[2] < 200)
  expect_error(plot(result, which = "power"), "`which`")
})
