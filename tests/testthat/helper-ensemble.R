# Prints an error's message alone, which every version of testthat shows alike.
show_error <- function(code) {
  cat(conditionMessage(testthat::expect_error(code, class = "bagwise_error")))
}

# A linear signal in `a`, a step in `g`, and nothing in `b`.
signal_table <- function(n = 60) {
  table <- data.frame(
    a = stats::runif(n), b = stats::runif(n),
    g = factor(sample(rep_len(c("p", "q", "r"), n)))
  )
  table$y <- 4 * table$a + (table$g == "q") + stats::rnorm(n, sd = 0.3)
  table
}

seeded_bag <- function(..., seed = 1) {
  set.seed(seed)
  bag(...)
}

# Each member's predictions by lm() itself, from the counts in inbag().
lm_members <- function(fit, formula, data, newdata = data) {
  unname(apply(inbag(fit), 2, function(counts) {
    model <- stats::lm(formula, data[rep(seq_along(counts), counts), ])
    stats::predict(model, newdata)
  }))
}

# A new R process can load only an installed copy of the package.
skip_unless_installed_copy <- function() {
  testthat::skip_if_not_installed("callr")
  built <- file.path(find.package("bagwise"), "Meta", "package.rds")
  testthat::skip_if_not(file.exists(built), "bagwise is loaded from source")
}
