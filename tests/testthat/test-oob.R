set.seed(1)
d <- signal_table()

test_that("the error is the weighted mean loss of the out-of-bag rows", {
  fit <- seeded_bag(y ~ a, d, weights = d$b, times = 40)
  expect_equal(
    oob_error(fit), c(mse = weighted.mean((d$y - predict(fit))^2, d$b))
  )
  for (aggregate in c("mean", "vote")) {
    fit <- seeded_bag(
      g ~ y, d, learner_tree(max_leaves = 4),
      weights = d$b, times = 40, aggregate = aggregate
    )
    misses <- predict(fit, type = "prob") - model.matrix(~ g - 1, d)
    expect_equal(oob_error(fit), c(
      error = weighted.mean(predict(fit) != d$g, d$b),
      brier = weighted.mean(rowSums(misses^2), d$b)
    ))
  }
})

test_that("rows that are never out of bag are NA, skipped and counted", {
  fit <- seeded_bag(y ~ ., d, times = 2)
  never <- rowSums(inbag(fit) == 0) == 0
  expect_identical(is.na(fitted(fit)), never)
  expect_equal(oob_error(fit), c(mse = mean(residuals(fit)[!never]^2)))
  expect_output(print(fit), paste0("Never out of bag: +", sum(never), " rows"))

  fit <- seeded_bag(g ~ ., d, replace = FALSE, fraction = 1, times = 2)
  expect_identical(oob_error(fit), c(error = NA_real_, brier = NA_real_))
  expect_output(print(summary(fit)), "Never out of bag: +60 rows")
})

test_that("a level for each row explains nothing out of bag", {
  set.seed(1)
  noise <- data.frame(id = factor(1:400), y = rnorm(400))
  expect_lt(summary(bag(y ~ id, noise))$r_squared, 0.02)
})

test_that("results line up with the data when rows are left out", {
  gaps <- c(1, 17, 60)
  d$y[gaps] <- NA
  expect_message(fit <- seeded_bag(y ~ ., d, times = 30), "3 rows")
  complete <- seeded_bag(y ~ ., d[-gaps, ], times = 30)
  expect_identical(inbag(fit)[-gaps, ], inbag(complete))
  expect_true(all(inbag(fit)[gaps, ] == 0))
  expect_identical(fitted(fit)[-gaps], fitted(complete))
  expect_equal(which(is.na(fitted(fit))), gaps)
  expect_equal(residuals(fit), d$y - fitted(fit))
  expect_equal(dim(predict(fit, type = "members")), c(60, 30))
  expect_equal(dim(predict(fit, type = "leaf")), c(60, 30))
  expect_identical(nobs(fit), 57L)
})

test_that("member() gives the model of that resample", {
  fit <- seeded_bag(y ~ a, d, lm, times = 3)
  rows <- rep(1:60, inbag(fit)[, 2])
  expect_equal(coef(member(fit, 2)), coef(lm(y ~ a, d[rows, ])))
  expect_error(member(fit, 4), "`i` must be at most 3")
})
