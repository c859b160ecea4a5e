test_that("a figure is the decomposition of the paper's experiment", {
  set.seed(1)
  found <- reproduce_paper("figure3", trials = 6, test_points = 200)
  set.seed(1)
  direct <- decompose_bias_variance(
    sim_friedman_hall("piecewise"), 500, learner_tree(max_leaves = 50),
    trials = 6, replace = FALSE, fraction = 1:9 / 10, relative = TRUE,
    test_points = 200
  )$table
  table <- as.data.frame(found)
  expect_equal(table[names(direct)], direct)
  expect_equal(table$printed_variance, c(0.244, rep(NA, 9)))
  expect_equal(found$comparison$ours, c(direct$bias2[1], direct$variance[1]))
  # The line may wrap at any space.
  verdict <- "as\\sprinted:\\s0.244\\s.*does\\snot\\sreproduce"
  expect_output(print(found), verdict)
  expect_drawn(found, c(found$title, "Unbagged, as printed"))
})

test_that("a small run of Table 1 is near the printed values", {
  set.seed(1)
  found <- reproduce_paper("table1", trials = 4, test_points = 2000)
  table <- as.data.frame(found)
  expect_equal(table$estimator, rep(c("halves", "bootstrap"), 4))
  expect_lt(max(abs(table$ratio - 1)), 0.2)
  expect_output(print(found), "linear +5,000 +bootstrap .* 0.295")
  expect_drawn(found, c("As printed", "Piecewise", "500"))
})

test_that("Figure 9 follows equation (3.4)", {
  found <- reproduce_paper("figure9")
  table <- as.data.frame(found)
  set.seed(1)
  means <- rnorm(1e5, sd = 1 / sqrt(50))
  values <- c(-0.8, -0.3, 0.2, 0.7)
  nearest <- values[max.col(-abs(outer(means, values, `-`)), "first")]
  expect_lt(abs(table$expected[table$n == 50] - mean(nearest)), 0.003)
  expect_equal(table$bias2[table$n == Inf], 0.04)
  expect_lt(table$bias2[table$n == 10], 1e-4)
  expect_output(print(found), "Printed bias2 at n = Inf: 0.04")
  expect_drawn(found, "Equation (3.4)")
})

test_that("an estimating equation's linear part is theta - mean(g) / M", {
  # An exponential rate of 2 solves E g = 0 with g = 1 / theta - u.
  u <- qexp(ppoints(1000), 2.02)
  g <- function(theta) mean(1 / theta - u)
  slope <- -1 / 2^2
  solution <- uniroot(g, c(1, 3), tol = 1e-10)$root
  expect_equal((solution - 2) / (-g(2) / slope), 1, tolerance = 0.02)
})

test_that("an unknown item is refused", {
  expect_error(reproduce_paper("figure10"), "`what`")
  expect_error(reproduce_paper(trials = 2), "`trials`")
})
