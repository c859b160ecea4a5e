# Squared distances from each new row to each row of the resample.
plain_distances <- function(new, resample) {
  parts <- Map(function(from, to) {
    term <- if (is.factor(to) && !is.ordered(to)) {
      2 * outer(from, to, "!=")
    } else {
      scale <- sd(as.numeric(to), na.rm = TRUE)
      gaps <- outer(as.numeric(from), as.numeric(to), "-")
      if (isTRUE(scale > 0)) (gaps / scale)^2 else 0 * gaps
    }
    replace(term, is.na(term), 2)
  }, new, resample)
  Reduce(`+`, parts)
}

neighbour_shares <- function(k) {
  function(distance) {
    last <- sort(distance)[min(k, length(distance))]
    tied <- abs(distance - last) <= 1e-9 * last
    inside <- distance < last & !tied
    inside + tied * min(1, (k - sum(inside)) / sum(tied))
  }
}

kernel_shares <- function(bandwidth) {
  function(distance) exp((min(distance) - distance) / 2 / bandwidth^2)
}

plain_smoother <- function(x, y, w, new, shares) {
  targets <- if (is.factor(y)) diag(nlevels(y))[y, ] else cbind(y)
  function(rows) {
    distances <- plain_distances(new, x[rows, , drop = FALSE])
    mass <- matrix(apply(distances, 1, shares), length(rows)) * w[rows]
    crossprod(mass, targets[rows, , drop = FALSE]) / colSums(mass)
  }
}

test_that("both smoothers agree with plain R on random tables", {
  set.seed(1)
  for (trial in 1:40) {
    n <- sample(c(12, 70, 300), 1)
    table <- mixed_table(n, gaps = sample(c(0, 0.15), 1))
    table$rare <- as.numeric(seq_len(n) == 1)
    table <- cbind(table, wide = matrix(rexp(n * 9), n))
    columns <- setdiff(names(table), "y")[seq_len(sample(c(4, 5, 14), 1))]
    x <- table[sample(columns, sample(length(columns), 1))]
    y <- if (trial %% 2) table$y else cut(table$y, 3)
    w <- if (trial %% 3) rep(1, n) else rexp(n)
    new <- as.data.frame(lapply(x, function(column) sample(column, 40, TRUE)))
    k <- sample(c(1, 2, 5, 20), 1)
    bandwidth <- sample(c(0.01, 0.3, 2), 1)
    learners <- list(learner_knn(k), learner_kernel(bandwidth))
    shares <- list(neighbour_shares(k), kernel_shares(bandwidth))
    for (i in 1:2) {
      fit <- bag(x, y, learners[[i]], 4, replace = trial %% 4 > 0, weights = w)
      type <- if (is.factor(y)) "prob" else "response"
      answers <- predict(fit, new, type = type)
      expected <- mean_by_hand(fit, plain_smoother(x, y, w, new, shares[[i]]))
      expect_equal(c(unname(answers)), c(expected), tolerance = 1e-9)
    }
  }
})

test_that("the tree search is exact where it skips most rows", {
  set.seed(2)
  x <- data.frame(a = rnorm(3000), b = round(rexp(3000), 1))
  x$a[1:100] <- NA
  y <- rnorm(3000)
  new <- x[sample(3000, 150), ] + 0.05
  fit <- bag(x, y, learner_knn(4), times = 3, fraction = 0.3)
  smoother <- plain_smoother(x, y, rep(1, 3000), new, neighbour_shares(4))
  expect_equal(member_answers(fit, new), by_hand(fit, smoother))
})

test_that("rows that tie for the last place share it", {
  table <- data.frame(x = c(0.1, 0.2, 0.3, 0.9), y = c(0, 30, 6, 100))
  answer <- function(k, resample = 1:4) {
    fit <- bag(y ~ x, table, learner_knn(k), resamples = list(resample))
    unname(predict(fit, table[2, ]))
  }
  expect_equal(answer(2), (30 + (0 + 6) / 2) / 2)
  expect_equal(answer(2, c(1, 2, 2)), 30)
  expect_equal(answer(9), mean(table$y))
})

test_that("the kernel is accurate to rounding, and answers far away", {
  table <- data.frame(x = c(-1, 1) / sqrt(2), y = 0:1)
  fit <- bag(y ~ x, table, learner_kernel(1), resamples = list(1:2))
  x <- c(seq(-20, 20, 0.1), 1e6)
  expected <- plogis(sqrt(2) * x)
  ratio <- predict(fit, data.frame(x = x)) / expected
  expect_lt(max(abs(ratio - 1)), 1e-12)
})

test_that("threads and vector kernels change nothing", {
  set.seed(3)
  table <- mixed_table(1500, gaps = 0.05)
  for (learner in list(learner_knn(), learner_kernel(0.3), learner_linear())) {
    answers <- function(threads, kernel) {
      withr::local_options(bagwise.threads = threads, bagwise.kernel = kernel)
      set.seed(4)
      fit <- bag(y ~ ., table, learner, times = 6)
      list(fitted(fit), member_answers(fit, table))
    }
    expect_identical(answers(2, "auto"), answers(1, "portable"))
  }
})

test_that("members share one copy of the data", {
  set.seed(5)
  table <- mixed_table(1000)
  few <- bag(y ~ ., table, learner_knn(), times = 2)
  many <- bag(y ~ ., table, learner_knn(), times = 52)
  expect_lt((saved_bytes(many) - saved_bytes(few)) / 50, 200)
  rows <- resampled_rows(few)[[2]]
  expect_equal(member(few, 2)$rows, rows)
  expect_equal(member(few, 2)$scale[["a"]], sd(table$a[rows]))
})

test_that("a damaged store is an error", {
  for (field in c("x", "value", "output", "weight", "order", "factor")) {
    fit <- bag(mpg ~ ., mtcars, learner_kernel(1), times = 2)
    store <- fit$members[[1]]$store
    store$table[[field]] <- store$table[[field]][-1]
    expect_error(predict(fit, mtcars), class = "bagwise_error_damaged")
  }
})

test_that("bad settings are refused by name", {
  expect_error(learner_knn(0), "`k`")
  expect_error(learner_kernel(), "`bandwidth` is missing")
  expect_error(learner_kernel(0), "`bandwidth`")
})
