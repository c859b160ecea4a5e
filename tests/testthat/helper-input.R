# One learner of each kind, for the rules that hold whatever is bagged.
each_learner <- function() {
  learners <- list(
    tree = learner_tree(), linear = learner_linear(), knn = learner_knn(3),
    kernel = learner_kernel(1), model = learner(lm)
  )
  if (requireNamespace("nnet", quietly = TRUE)) {
    learners$nnet <- learner_nnet(2)
  }
  learners
}

input_table <- function() {
  x <- (1:30 * 7) %% 31
  g <- rep(c("red", "green", "blue"), 10)
  data.frame(x, g, y = x / 4 + 5 * (g == "red") + sin(1:30))
}

small_bag <- function(...) {
  withr::with_seed(1, bag(..., times = 4))
}

# The predictions of a fit for its own table.
refit <- function(formula, data, ...) {
  predict(small_bag(formula, data, ...), data)
}
