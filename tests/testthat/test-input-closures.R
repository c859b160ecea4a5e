test_that("a function's free names leave out its arguments and locals", {
  fun <- function(x, n = size) {
    local <- x + outer_one
    outer_two <- outer_two + local
    x(local)
  }
  names <- free_names(fun)
  expect_true(all(c("size", "outer_one", "outer_two") %in% names))
  expect_false(any(c("n", "local") %in% names))
})

test_that("a detached function keeps what it uses and nothing else", {
  make <- function() {
    ballast <- runif(1e5)
    result <- ballast
    step <- 2
    helper <- function(x) x + step
    function(x) {
      result <- helper(x)
      result
    }
  }
  detached <- detach_function(make())
  expect_identical(detached(1), 3)
  expect_lt(saved_bytes(detached), 2e4)
})

test_that("a function that changes its surroundings stays attached to them", {
  calls <- 0
  count <- function() calls <<- calls + 1
  detach_function(count)()
  detach_function(function() count())()
  expect_identical(calls, 2)
})
