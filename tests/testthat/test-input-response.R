test_that("the response never serves as a predictor", {
  d <- input_table()
  copy <- d$y
  formulas <- c(
    d$y ~ ., d[, 3] ~ ., d[["y"]] ~ ., d[3] ~ ., copy ~ ., log(d[, 3] + 1) ~ .,
    with(d, y) ~ ., I(y > 5) ~ .
  )
  for (formula in formulas) {
    for (features in c(TRUE, FALSE)) {
      task <- encode_formula(formula, d, features = features)
      expect_identical(task$blueprint$names, c("x", "g"))
    }
  }
  expect_equal(encode_formula(I(y - x) ~ x, d)$y, d$y - d$x)
  expect_snapshot({
    show_error(bag(y ~ x + sqrt(abs(y)), d))
    show_error(bag(d, d$y))
    show_error(bag(as.matrix(d[-2]), d$y))
    show_error(bag(cbind(x, y) ~ g, d))
  })
})

test_that("classes come back in the user's own type", {
  d <- input_table()
  d$high <- d$y > 5
  d$grade <- ordered(d$g, c("red", "none", "green", "blue"))
  for (learner in each_learner()[c("tree", "linear", "knn", "kernel")]) {
    expect_type(refit(high ~ x, d, learner = learner), "logical")
    expect_identical(
      levels(refit(g ~ x, d, learner = learner)), c("blue", "green", "red")
    )
    fit <- small_bag(grade ~ x, d, learner = learner)
    expect_s3_class(predict(fit, d), "ordered")
    prob <- predict(fit, d, type = "prob")
    expect_identical(colnames(prob), levels(d$grade))
    expect_equal(unname(rowSums(prob)), rep(1, 30))
    expect_equal(unname(prob[, "none"]), rep(0, 30))
  }
})
