test_that("a fit keeps the constants and functions it needs, and no more", {
  d <- input_table()
  make <- function(learner) {
    big <- runif(1e6)
    power <- 2
    raise <- function(v) {
      big <- v^power
      big
    }
    fit <- small_bag(y ~ raise(x) + I(x > power), d, learner = learner)
    power <- 0
    fit
  }
  for (learner in each_learner()) {
    fit <- make(learner)
    expect_lt(length(serialize(fit$task, NULL)), 2e4)
    expected <- refit(y ~ I(x^2) + I(x > 2), d, learner = learner)
    expect_equal(predict(fit, d), expected)
  }
})
