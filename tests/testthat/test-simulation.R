test_that("the paper's targets have their stated form, noise and variance", {
  set.seed(1)
  targets <- list(
    constant = function(d) 0 * d$x1,
    piecewise = function(d) as.numeric(do.call(pmin, d[1:5]) >= 0.13),
    linear = function(d) d$x1 + 2 * d$x2 + 3 * d$x3 + 4 * d$x4 + 5 * d$x5
  )
  sigma <- c(constant = 1, piecewise = 0.5, linear = 3)
  for (target in names(targets)) {
    sim <- sim_friedman_hall(target)
    data <- sim_data(sim, 20000)
    truth <- targets[[target]](data)
    expect_named(data, c(paste0("x", 1:10), "y"))
    expect_equal(sd(data$y - truth), sigma[[target]], tolerance = 0.02)
    expect_equal(var(truth), sim$target_variance, tolerance = 0.04)
    expect_equal(nrow(sim_data(sim, 1)), 1)
  }
})

test_that("predictors may be a vector, a matrix or a data frame", {
  vector <- sim_data(sim_model(function(x) 2 * x, seq_len, 0), 3)
  expect_equal(vector, data.frame(x = 1:3, y = c(2, 4, 6)))
  columns <- function(n) cbind(`my x` = seq_len(n), 1)
  matrix <- sim_data(sim_model(function(x) x %*% 1:2, columns, 0), 2)
  expect_named(matrix, c("my x", "x2", "y"))
  expect_equal(matrix$y, 3:4)
  frame <- function(n) data.frame(g = rep_len(c("a", "b"), n))
  expect_equal(sim_data(sim_model(function(x) x$g == "b", frame, 0), 2)$y, 0:1)
})

test_that("the noise may depend on the predictors", {
  set.seed(1)
  sim <- sim_model(function(x) 0 * x, function(n) rep_len(1:2, n), identity)
  data <- sim_data(sim, 20000)
  expect_equal(as.vector(tapply(data$y, data$x, sd)), 1:2, tolerance = 0.03)
})

test_that("classes are drawn with their probabilities, and keep all levels", {
  set.seed(1)
  chances <- c(b = 0.2, never = 0, a = 0.5, c = 0.3)
  sim <- sim_model(function(x) outer(x^0, chances), runif)
  shares <- c(prop.table(table(sim_data(sim, 20000)$y)))
  expect_equal(shares, chances, tolerance = 0.03)
})

test_that("a population gives its own draws", {
  expect_equal(sim_data(sim_population(seq_len, 0), 4), 1:4)
  expect_output(print(sim_population(rnorm, 1:2)), "Truth: 1, 2")
  expect_output(print(sim_friedman_hall("linear")), "noise: 3")
})

test_that("a faulty simulation gets an error that names the cause", {
  draw <- function(...) sim_data(sim_model(...), 10)
  expect_error(draw(function(x) 0, runif, 1), "`f.*length 1 for 10 rows")
  expect_error(draw(function(x) x * NA, runif, 1), "`f.*returned NA")
  expect_error(draw(as.character, runif, 1), "`f.*character")
  expect_error(draw(identity, function(n) 1:3, 1), "`x.*returned 3 rows")
  expect_error(draw(identity, runif), "needs `sigma`")
  expect_error(draw(identity, runif, function(x) -x), "`sigma.*at least 0")
  expect_error(draw(function(x) cbind(x, x), runif), "sum of 1")
  expect_error(draw(function(x) cbind(x, 1 - x), runif, 1), "`sigma` must be")
  expect_error(draw(rowSums, function(n) cbind(y = 1:n), 1), "called `y`")
  expect_error(sim_model(1, runif, 1), "`f` must be a function")
  expect_error(sim_model(identity, runif, -1), "`sigma`")
  expect_error(sim_population(rnorm, NA), "`truth`")
  expect_error(sim_friedman_hall("cubic"), "`target`")
  expect_error(sim_data(cars, 3), "`sim`")
})
