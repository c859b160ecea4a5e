test_that("each replicate is the statistic of its own bag", {
  set.seed(1)
  bags <- draw_bags(32, 70, replace = TRUE, fraction = 1)
  found <- replicate_statistic(mtcars, colMeans, bags, new_run())
  expect_equal(found, crossprod(bag_counts(bags), as.matrix(mtcars)) / 32)
})

test_that("a resample is what `[` gives, apart from row names", {
  data <- data.frame(
    number = 1:4, day = as.Date("2020-01-01") + 0:3, group = factor(1:4),
    time = as.POSIXct("2020-01-01", tz = "UTC") + 1:4
  )
  data$list <- list(1, "a", NULL, 1:3)
  wide <- data
  wide$matrix <- matrix(1:8, 4)
  classed <- structure(data, class = c("other", "data.frame"))
  rows <- c(2L, 2L, 3L)
  for (table in list(data, wide, classed, data[1])) {
    expected <- table[rows, , drop = FALSE]
    taken <- row_taker(table)(rows)
    rownames(expected) <- rownames(taken) <- NULL
    expect_identical(taken, expected)
  }
  expect_identical(row_taker(matrix(1:4))(rows), matrix(rows))
  expect_identical(row_taker(data$group)(rows), data$group[rows])
  expect_equal(bag_statistic(table(c(1, 1, 2, 2)), mean, 5)$estimate, 2)
})

test_that("tibbles and data tables keep their class and give the same result", {
  skip_if_not_installed("tibble")
  skip_if_not_installed("data.table")
  tables <- list(cars, tibble::as_tibble(cars), data.table::as.data.table(cars))
  results <- lapply(tables, function(table) {
    set.seed(1)
    bag_statistic(table, function(d) {
      c(mean(d$dist), nrow(d), identical(class(d), class(table)))
    }, 20)$replicates
  })
  expect_identical(results[[2]], results[[1]])
  expect_identical(results[[3]], results[[1]])
})

# A statistic that gives `odd()` on resample 37, which is in a later batch.
odd_one_out <- function(odd, usual = 1) {
  calls <- 0
  function(x) if ((calls <<- calls + 1) == 38) odd() else usual
}

test_that("a fault is reported with the resample's number", {
  attempt <- function(...) bag_statistic(1:5, odd_one_out(...), 100)
  expect_error(attempt(\() stop("no fit")), "^Resample 37 failed: no fit")
  expect_error(attempt(\() NA), "returned NA on resample 37")
  expect_error(attempt(\() c(1, NaN), 1:2), "returned NaN on resample 37")
  expect_error(attempt(\() 1:2), "1 value on resample 1 but 2 on resample 37")
  expect_error(attempt(\() NULL), "NULL on resample 37")
  expect_error(attempt(\() "a"), "\"a\" on resample 37")
  expect_error(attempt(\() list(1)), "on resample 37. It must return numbers")
  expect_error(
    attempt(\() c(b = 1, a = 2), c(a = 2, b = 1)), "another on resample 37"
  )
})

test_that("repeated warnings are shown once, with the resamples counted", {
  calls <- 0
  noisy <- function(x) {
    if ((calls <<- calls + 1) %% 10 == 0) {
      warning("tied")
      warning("tied")
    }
    1
  }
  expect_equal(
    capture_warnings(bag_statistic(1:5, noisy, 100)),
    "In 10 of 100 resamples: tied"
  )
})

test_that("a random statistic repeats under a seed, and not between batches", {
  draw <- function() {
    set.seed(1)
    bag_statistic(1:5, function(x) runif(1), 200)$replicates
  }
  expect_identical(draw(), draw())
  expect_equal(anyDuplicated(draw()), 0)
})

test_that("workers give the results of the plain loop", {
  skip_on_cran()
  skip_if_not_installed("future.apply")
  assign("bagwise_shift", 3, globalenv())
  withr::defer(rm("bagwise_shift", envir = globalenv()))
  shifted <- function(x) mean(x) + bagwise_shift + runif(1)
  environment(shifted) <- globalenv()
  both <- function() {
    set.seed(1)
    list(
      bag_statistic(cars, function(d, use) use(d$dist), 50, use = shifted),
      bag_statistic(1:5, shifted, exact = TRUE),
      runif(1)
    )
  }
  plain <- both()
  previous <- future::plan(future::multisession, workers = 2)
  withr::defer(future::plan(previous))
  expect_identical(both(), plain)
  process <- bag_statistic(1:5, function(x) Sys.getpid(), 50)$replicates
  expect_false(Sys.getpid() %in% process)
})
