test_that("random formulas expand to the terms that terms() finds", {
  withr::local_seed(1)
  d <- data.frame(y = 1, a = 1, b = 1, c = 1, e = 1)
  draw <- function(depth) {
    if (depth == 0) {
      return(as.name(sample(c("a", "b", "c", "e", "."), 1)))
    }
    operator <- sample(c("+", "+", ":", "*", "/", "^"), 1)
    right <- if (operator == "^") 2 else call("(", draw(sample(depth, 1) - 1))
    call(operator, call("(", draw(depth - 1)), right)
  }
  as_set <- function(terms) {
    sort(vapply(terms, function(term) toString(sort(term)), ""))
  }
  for (i in 1:60) {
    rhs <- call(sample(c("+", "-"), 1), draw(2), draw(0))
    formula <- new_formula(quote(y), rhs, baseenv())
    labels <- attr(terms(formula, data = d), "term.labels")
    expect_identical(
      as_set(encode_formula(formula, d)$blueprint$terms),
      as_set(strsplit(labels, ":"))
    )
  }
})

test_that("an R model gets a formula with the meaning of the user's", {
  d <- input_table()
  formulas <- c(y ~ x * g - 1, y ~ 0 + g / x, y ~ . + offset(sqrt(x)), y ~ 1)
  for (formula in formulas) {
    task <- encode_formula(formula, d, features = FALSE)
    model <- lm(blueprint_formula(task$blueprint), task$x)
    expect_equal(fitted(model), fitted(lm(formula, d)))
  }
})

test_that("odd names work, are kept, and are never evaluated", {
  d <- input_table()
  odd <- c("my x", "gr\u00f6\u00dfe", "if", "stop('run')", "log(x)", "a:b")
  for (learner in each_learner()) {
    expected <- refit(y ~ ., d, learner = learner)
    for (name in odd[l10n_info()$`UTF-8` | seq_along(odd) != 2]) {
      renamed <- stats::setNames(d, c(name, "g", "the y"))
      fit <- small_bag(`the y` ~ ., renamed, learner = learner)
      expect_equal(predict(fit, renamed), expected)
      expect_identical(all.vars(formula(fit)), c("the y", name, "g"))
    }
  }
})

test_that("a removed column is not needed to predict", {
  d <- input_table()
  for (learner in each_learner()) {
    fit <- small_bag(y ~ . - id, cbind(d, id = 1i), learner = learner)
    expect_equal(predict(fit, d), refit(y ~ ., d, learner = learner))
  }
})

test_that("a wide table gives the same fit by formula as by x and y", {
  withr::local_seed(1)
  d <- as.data.frame(matrix(runif(10 * 20001), 10))
  expect_equal(fitted(small_bag(V1 ~ ., d)), fitted(small_bag(d[-1], d$V1)))
})

test_that("with nothing to split on, a tree is one leaf", {
  d <- input_table()
  fits <- list(
    small_bag(y ~ 1, d), small_bag(y ~ x, transform(d, x = 1)),
    small_bag(y ~ x, transform(d, y = 1)), small_bag(y ~ x, d[1, ])
  )
  for (fit in fits) {
    expect_length(unique(as.vector(predict(fit, d, type = "leaf"))), 1)
  }
})

test_that("a formula that cannot be meant is explained", {
  d <- input_table()
  expect_snapshot({
    show_error(bag(~x, d))
    show_error(bag(y ~ X, d))
    show_error(bag(y ~ . - id, d))
    show_error(bag(y ~ . - c(x, g), d))
    show_error(bag(y ~ "x", d))
    show_error(bag(y ~ d$x, d))
    show_error(bag(y ~ x + offset(x), d))
    show_error(bag(y ~ ., cbind(d, x = 1)))
  })
})
