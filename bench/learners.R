# R models and the built-in learners, beside the loops that users write.

use_packages("FNN", "class", "MASS")

members <- 50

draw_table <- function(n, p) {
  x <- matrix(rnorm(n * p), n, dimnames = list(NULL, paste0("x", seq_len(p))))
  list(x = x, y = sin(2 * x[, 1]) + rowSums(x) / sqrt(p) + rnorm(n, sd = 0.3))
}

draw_rows <- function(n) sample.int(n, replace = TRUE)

fit_by_loop <- function(formula, data) {
  lapply(seq_len(members), function(i) {
    lm(formula, data[draw_rows(nrow(data)), ])
  })
}

fit_and_score_by_loop <- function(formula, data) {
  sums <- counts <- numeric(nrow(data))
  models <- lapply(seq_len(members), function(i) {
    rows <- draw_rows(nrow(data))
    model <- lm(formula, data[rows, ])
    sums[-rows] <<- sums[-rows] + predict(model, data[-rows, ])
    counts[-rows] <<- counts[-rows] + 1
    model
  })
  list(models, sums / counts)
}

race_lm <- function(formula, data) {
  race(
    function() bag(formula, data, learner = lm, times = members),
    list(
      "loop, fits only" = function() fit_by_loop(formula, data),
      "loop, out-of-bag too" = function() fit_and_score_by_loop(formula, data)
    ),
    target = 0.91
  )
}

section(
  "bag() with lm",
  "50 members. bag() also predicts out of bag, yet is held to within 10% of",
  "the loop that only fits."
)
case("Boston", race_lm(medv ~ ., MASS::Boston))
case("n = 100, p = 3", race_lm(y ~ ., data.frame(draw_table(100, 3))))
case("n = 20,000, p = 10", race_lm(y ~ ., data.frame(draw_table(20000, 10))))

# Each peer is a function of a resample and the rows to predict.
race_learner <- function(learner, peers, n, p, classes = FALSE) {
  train <- draw_table(n, p)
  test <- draw_table(n / 5, p)
  as_response <- function(y) if (classes) factor(y > 0) else y
  y <- as_response(train$y)
  truth <- if (classes) test$y > 0 else test$y
  error <- function(answers) mean((answers - truth)^2)
  ours <- function() {
    fit <- bag(train$x, y, learner, times = members, threads = 1)
    type <- if (classes) "prob" else "response"
    answers <- predict(fit, test$x, type = type, threads = 1)
    if (classes) answers[, 2] else answers
  }
  race(entrant(ours, error), lapply(peers, function(peer) {
    entrant(function() {
      rowMeans(replicate(members, {
        rows <- draw_rows(n)
        new <- rbind(test$x, train$x[-rows, , drop = FALSE])
        peer(train$x[rows, , drop = FALSE], y[rows], new)[seq_along(test$y)]
      }))
    }, error)
  }))
}

scaled <- function(peer) {
  function(x, y, new) {
    x <- scale(x)
    peer(x, y, scale(new, attr(x, "scaled:center"), attr(x, "scaled:scale")))
  }
}

same_job <- paste(
  "50 members on one thread. Each is fitted, and predicts its out-of-bag rows",
  "and n / 5 new rows."
)

linear_peers <- list(
  .lm.fit = function(x, y, new) {
    drop(cbind(1, new) %*% .lm.fit(cbind(1, x), y)$coefficients)
  },
  crossprod = function(x, y, new) {
    x <- cbind(1, x)
    drop(cbind(1, new) %*% solve(crossprod(x), crossprod(x, y)))
  }
)
section("learner_linear()", same_job)
for (shape in list(c(500, 5), c(50000, 10), c(5000, 100))) {
  case(
    sprintf("n = %d, p = %d", shape[1], shape[2]),
    race_learner(learner_linear(), linear_peers, shape[1], shape[2])
  )
}

fnn <- function(algorithm) {
  scaled(function(x, y, new) FNN::knn.reg(x, new, y, 5, algorithm)$pred)
}
section("learner_knn(5)", same_job)
for (shape in list(c(500, 5), c(50000, 2), c(3000, 10), c(1000, 100))) {
  peers <- list("FNN, k-d tree" = fnn("kd_tree"), "FNN, brute" = fnn("brute"))
  if (shape[1] > 10000) peers <- peers[1]
  case(
    sprintf("n = %d, p = %d", shape[1], shape[2]),
    race_learner(learner_knn(), peers, shape[1], shape[2])
  )
}
vote <- scaled(function(x, y, new) {
  winner <- class::knn(x, new, y, k = 5, prob = TRUE)
  abs((winner == "FALSE") - attr(winner, "prob"))
})
case(
  "n = 3000, p = 10, two classes",
  race_learner(learner_knn(), list("class::knn" = vote), 3000, 10, TRUE)
)

# ksmooth() sets its bandwidth by the kernel's quartiles, and cuts it off at
# four standard deviations.
by_ksmooth <- scaled(function(x, y, new) {
  width <- 0.3 * qnorm(0.75) / 0.25
  ksmooth(x, y, "normal", width, x.points = new)$y[rank(new)]
})
by_matrices <- scaled(function(x, y, new) {
  nearness <- tcrossprod(cbind(new, 1), cbind(x, -rowSums(x^2) / 2)) / 0.3^2
  sums <- exp(nearness) %*% cbind(y, 1)
  sums[, 1] / sums[, 2]
})
section("learner_kernel(0.3)", same_job)
peers <- list(ksmooth = by_ksmooth, matrices = by_matrices)
case("n = 3000, p = 1", race_learner(learner_kernel(0.3), peers, 3000, 1))
for (p in c(5, 30)) {
  case(sprintf("n = 2000, p = %d", p), race_learner(
    learner_kernel(0.3), list(matrices = by_matrices), 2000, p
  ))
}

section(
  "Memory with lm",
  "The rise in resident memory while fitting 20,000 rows of 10 predictors,",
  "beside the size of all the resamples."
)
for (times in c(100, 300)) {
  case(paste(times, "members"), {
    data <- data.frame(draw_table(20000, 10))
    peak <- peak_megabytes(function() bag(y ~ ., data, lm, times = times))
    resamples <- times * as.numeric(object.size(data)) / 2^20
    list(
      "peak (MB)" = peak, "resamples (MB)" = resamples, met = peak < resamples
    )
  })
}
