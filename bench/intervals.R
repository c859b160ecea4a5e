# Standard errors and prediction intervals beside ranger's.

use_packages("ranger")

friedman_data <- function(n) {
  sim_data(sim_friedman_hall("linear"), n)
}

fit_ranger <- function(data, times, ...) {
  ranger::ranger(
    y ~ ., data,
    num.trees = times, mtry = ncol(data) - 1, keep.inbag = TRUE,
    num.threads = 2, verbose = FALSE, ...
  )
}

race_errors <- function(n, times) {
  data <- friedman_data(n)
  new <- friedman_data(n)
  ours <- bag(y ~ ., data, times = times, threads = 2)
  theirs <- fit_ranger(data, times)
  by_ranger <- function(method) {
    function() {
      predict(theirs, new, type = "se", se.method = method, num.threads = 2)
    }
  }
  race(
    function() predict(ours, new, se.fit = TRUE, threads = 2),
    list(jack = by_ranger("jack"), infjack = by_ranger("infjack")),
    target = 5
  )
}

section(
  "Standard errors",
  "Full-depth trees on two threads, with as many new rows as training rows.",
  "`jack` and `infjack` are ranger's two methods. Both packages multiply",
  "matrices with R's BLAS."
)
case("n = 500, 100 trees", race_errors(500, 100))
case("n = 2,000, 100 trees", race_errors(2000, 100))
case("n = 2,000, 500 trees", race_errors(2000, 500))
case("n = 10,000, 100 trees", race_errors(10000, 100))

section(
  "Memory for standard errors",
  "The peak with 100 trees. One matrix of new rows by training rows would fill",
  "800 MB."
)
case("10,000 new rows, 10,000 training rows", {
  fit <- bag(y ~ ., friedman_data(10000))
  new <- friedman_data(10000)
  peak <- peak_megabytes(function() predict(fit, new, se.fit = TRUE))
  list("bagwise (MB)" = peak, met = peak < 200)
})

section(
  "Prediction intervals",
  "100 trees on two threads. ranger reads its quantiles from leaves that it",
  "stored when fitting, while our time includes modelling the noise. The error",
  "is the share of new rows outside the 90% interval."
)
case("n = 2,000", {
  data <- friedman_data(2000)
  new <- friedman_data(2000)
  ours <- bag(y ~ ., data)
  theirs <- fit_ranger(data, 100, quantreg = TRUE)
  missed <- function(limits) mean(new$y < limits[, 1] | new$y > limits[, 2])
  by_us <- function() {
    predict(ours, new, interval = "prediction", level = 0.9, threads = 2)[, -1]
  }
  by_ranger <- function() {
    predict(
      theirs, new,
      type = "quantiles", quantiles = c(0.05, 0.95), num.threads = 2
    )$predictions
  }
  race(entrant(by_us, missed), list(ranger = entrant(by_ranger, missed)))
})
