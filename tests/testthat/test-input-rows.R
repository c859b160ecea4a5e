test_that("only a missing response costs a row", {
  d <- input_table()
  d$x[1] <- NA
  d$g[2] <- NA
  gaps <- rbind(d[1:5, ], NA, list(1, "pink", NA), d[6:30, ])
  for (learner in each_learner()) {
    expect_message(
      fit <- small_bag(y ~ ., gaps, learner = learner), "Left out 2 rows"
    )
    expect_equal(nobs(fit), 30)
    clean <- small_bag(y ~ ., d, learner = learner)
    expect_equal(unname(fitted(fit)[-(6:7)]), unname(fitted(clean)))
    expect_identical(nrow(inbag(fit)), 32L)
  }
})

test_that("`.` leaves out the weights and groups, but not the strata", {
  d <- cbind(input_table(), w = 1:2, id = rep(1:15, 2))
  fit <- bag(y ~ ., d, times = 2, weights = d$w, groups = "id", strata = g)
  expect_identical(all.vars(formula(fit)), c("y", "x", "g"))
})

test_that("long identifiers stay apart as groups", {
  expect_identical(nlevels(read_grouping(2^52 + 1:3, "groups", 3)), 3L)
})

test_that("a bad response, weight or group is refused with its row", {
  d <- input_table()
  spoil <- function(value) replace(d$x, 4, value)
  expect_snapshot({
    show_error(bag(y ~ x, transform(d, y = spoil(Inf))))
    show_error(bag(y ~ x, d, weights = spoil(-1)))
    show_error(bag(y ~ x, d, weights = spoil(NA)))
    show_error(bag(y ~ x, d, weights = 0 * x))
    show_error(bag(y ~ x, d, weights = 1:3))
    show_error(bag(y ~ x, d, groups = spoil(NA)))
    show_error(bag(y ~ x, d[0, ]))
    show_error(bag(d[1:2], 1:3))
  })
})
