# bag_statistic() beside boot::boot().

use_packages("boot")

race_boot <- function(data, statistic, times, target) {
  indexed <- if (is.data.frame(data)) {
    function(data, rows) statistic(data[rows, ])
  } else {
    function(data, rows) statistic(data[rows])
  }
  race(
    function() bag_statistic(data, statistic, times),
    list(boot = function() boot::boot(data, indexed, times)),
    target
  )
}

section(
  "A data frame",
  "The ratio of two means, on 1,000 bootstrap resamples of five columns."
)
for (n in c(30, 1000, 10000)) {
  case(paste("n =", with_commas(n)), {
    data <- as.data.frame(matrix(rexp(5 * n), n))
    race_boot(data, function(d) mean(d$V1) / mean(d$V2), 1000, target = 2)
  })
}

section("A vector", "The mean, on 1,000 bootstrap resamples.")
for (n in c(10, 100, 1000, 10000)) {
  case(paste("n =", with_commas(n)), race_boot(rexp(n), mean, 1000, target = 1))
}

section(
  "Memory",
  "The peak for the mean of 2,000 bootstrap resamples of 50,000 values, whose",
  "row numbers would fill 400 MB."
)
case("n = 50,000", {
  x <- rexp(50000)
  ours <- peak_megabytes(function() bag_statistic(x, mean, 2000))
  theirs <- peak_megabytes(function() {
    boot::boot(x, function(x, rows) mean(x[rows]), 2000)
  })
  list("bagwise (MB)" = ours, "boot (MB)" = theirs, met = ours < 200)
})

section("Exact bagging", "The mean, on every distinct resample.")
time_exact <- function(n, replace) {
  timing <- time_call(function() {
    bag_statistic(seq_len(n), mean, replace = replace, exact = TRUE)
  })
  list(resamples = nrow(timing$value$replicates), seconds = timing$seconds)
}
case("bootstrap of 10", time_exact(10, TRUE))
case("halves of 20", time_exact(20, FALSE))
