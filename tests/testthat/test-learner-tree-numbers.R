# Numbers at the edges of what a double holds, and what must not matter.

leaves_of <- function(x, y, ...) {
  set.seed(1)
  predict(bag(x, y, times = 5, ...), x, type = "leaf")
}

test_that("a split separates any two distinct values", {
  pairs <- list(
    c(1, 1 + 2^-52), c(1e308, 1.7e308), c(-1.7e308, 1.7e308), c(0, 5e-324),
    c(-Inf, Inf), c(-Inf, 0), c(1.7e308, Inf)
  )
  for (pair in pairs) {
    # Other values make the column one that is sorted rather than tallied.
    for (others in list(NULL, 2:41)) {
      x <- data.frame(x = c(rep(pair, each = 5), others))
      y <- as.numeric(x$x > pair[1])
      expect_equal(unname(predict(single_tree(x, y), x)), y)
    }
  }
})

test_that("the units of the response and predictors change no split", {
  set.seed(2)
  x <- random_predictors(300)
  for (y in list(random_response(x, 0), round(3 * random_response(x, 0)))) {
    plain <- leaves_of(x, y)
    for (unit in c(1e-12, 1e150, 1e-300, 1e300, 0.1)) {
      expect_identical(leaves_of(x, y * unit), plain)
    }
    for (unit in c(1e-12, 1e150)) {
      expect_identical(leaves_of(within(x, smooth <- smooth * unit), y), plain)
    }
  }
  expect_identical(leaves_of(x, y + 1e9), plain)
})

test_that("shifting and scaling the response does the same to predictions", {
  set.seed(3)
  for (round in 1:5) {
    x <- random_predictors(200)
    y <- random_response(x, 0)
    shift <- rnorm(1, sd = 10)
    scale <- exp(rnorm(1, sd = 3))
    predictions <- lapply(list(y, (y + shift) * scale), function(response) {
      set.seed(round)
      predict(bag(x, response, times = 5), x)
    })
    expect_equal(predictions[[2]], (predictions[[1]] + shift) * scale)
  }
})

test_that("a rising change of a predictor keeps the in-bag partition", {
  set.seed(4)
  for (classes in c(0, 2, 4)) {
    x <- random_predictors(200)
    y <- random_response(x, classes)
    bent <- within(x, {
      smooth <- exp(smooth)
      few <- few^3
    })
    set.seed(1)
    drawn <- inbag(bag(x, y, times = 5)) > 0
    expect_identical(leaves_of(bent, y)[drawn], leaves_of(x, y)[drawn])
  }
})

test_that("the scale of the weights changes no split", {
  set.seed(5)
  x <- random_predictors(200)
  weights <- rexp(200)
  for (classes in c(0, 4)) {
    y <- random_response(x, classes)
    plain <- leaves_of(x, y, weights = weights)
    for (unit in c(3, 1e-200, 1e200)) {
      expect_identical(leaves_of(x, y, weights = weights * unit), plain)
    }
  }
})

test_that("one huge response or weight leaves the other rows well fitted", {
  x <- data.frame(x = 1:100)
  y <- rep(c(1, 1.001), each = 50)
  fit <- single_tree(x, replace(y, 20, 1e15), min_split = 2)
  expect_equal(unname(predict(fit, x))[-20], y[-20], tolerance = 1e-12)

  weights <- replace(rep(1, 100), 20, 1e30)
  fit <- single_tree(x, y, min_split = 2, weights = weights)
  expect_equal(unname(predict(fit, x)), y, tolerance = 1e-12)
  classes <- gl(4, 25)
  fit <- single_tree(x, classes, weights = weights)
  expect_equal(unname(predict(fit, x)), classes)
})

test_that("identical columns are used equally often", {
  set.seed(6)
  for (column in list(rnorm(200), sample(9, 200, TRUE))) {
    x <- data.frame(first = column, second = column, third = column)
    for (y in list(rnorm(200), gl(4, 50))) {
      trees <- bag(x, y, times = 60)$members
      used <- unlist(lapply(trees, function(tree) abs(tree$column)))
      expect_gt(chisq.test(tabulate(used, 3))$p.value, 1e-4)
    }
  }
})

test_that("a factor of 5,000 levels is learnt, for any number of classes", {
  set.seed(7)
  x <- data.frame(code = factor(rep(1:5000, 2)))
  for (classes in c(2, 3, 30)) {
    y <- factor(sample(classes, 5000, TRUE)[x$code])
    fit <- single_tree(x, y)
    expect_equal(unname(predict(fit, x)), y)
    expect_lte(sum(tree_table(fit)$leaf), 2 * classes)
  }
})

test_that("a chain thousands of splits deep grows and predicts", {
  x <- data.frame(x = 1:3000)
  y <- rep(0:1, 1500)
  fit <- single_tree(x, y, min_split = 2)
  expect_gt(max(tree_table(fit)$depth), 1000)
  expect_equal(unname(predict(fit, x)), y)
})

test_that("leaves whose rows all differ in class keep every share", {
  x <- data.frame(a = rep(1:1000, each = 2))
  y <- factor(rep_len(1:3, 2000))
  shares <- rowsum(response_matrix(y), x$a)[x$a, ] / 2
  expect_equal(
    predict(single_tree(x, y), x, type = "prob"), shares,
    ignore_attr = TRUE
  )
})

test_that("a very light last row does not upset a large weighted node", {
  skip_on_cran()
  set.seed(1)
  a <- sample(100, 1e6, TRUE)
  y <- (a > 50) + rnorm(1e6)
  weights <- c(1e-6, ifelse(a > 50, 1 / 3, 1)[-1])
  a[1] <- 101
  fit <- single_tree(data.frame(a), y, max_leaves = 2, weights = weights)
  expect_equal(tree_table(fit)$cut[1], 50.5)
})

test_that("units decide no tie between a factor of many levels and the rest", {
  set.seed(1)
  x <- random_predictors(300)
  x$many <- factor(sample(50, 300, TRUE))
  y <- random_response(x, 0)
  columns <- function(y) {
    set.seed(2)
    lapply(bag(x, y, times = 50)$members, `[[`, "column")
  }
  expect_identical(columns(y * 2.54), columns(y))
})

test_that("a tie over missing values goes one way, however many values", {
  few <- data.frame(a = c(1, 2, 3, NA))
  many <- rbind(few, data.frame(a = 4:40))
  for (x in list(few, many)) {
    fit <- bag(
      x, rep_len(c(0, 1, 2, 1), nrow(x)),
      learner = learner_tree(max_leaves = 2, min_split = 2),
      resamples = list(1:4)
    )
    expect_equal(tree_table(fit)$cut[1], 1.5)
  }
})
