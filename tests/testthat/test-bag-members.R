set.seed(1)
d <- signal_table()

test_that("added members continue the same ensemble", {
  designs <- list(
    list(), list(replace = FALSE, aggregate = "median"),
    list(learner = lm, strata = "g"), list(groups = rep(1:20, 3))
  )
  for (design in designs) {
    fit <- function(times) {
      do.call(seeded_bag, c(list(y ~ ., d, times = times), design))
    }
    whole <- fit(12)
    first <- fit(7)
    grown <- add_members(first, 5)
    expect_identical(grown$members[1:7], first$members)
    expect_identical(inbag(grown), inbag(whole))
    expect_identical(predict(grown, d), predict(whole, d))
    expect_identical(fitted(grown), fitted(whole))
    expect_equal(grown$call$times, 12)
  }
})

test_that("a fit from own resamples grows only by more of them", {
  fit <- bag(y ~ a, d, resamples = list(1:30))
  grown <- add_members(fit, resamples = list(31:60, 1:2))
  expect_equal(colSums(inbag(grown)), c(30, 30, 2))
  expect_identical(inbag(update(grown)), inbag(grown))
  expect_snapshot({
    show_error(add_members(fit, 5))
    show_error(add_members(fit, 5, resamples = list(1:9)))
    show_error(add_members(bag(y ~ a, d), resamples = list(1:9)))
    show_error(add_members(bag(y ~ a, d), 0))
    show_error(add_members(lm(y ~ a, d), 5))
  })
})
