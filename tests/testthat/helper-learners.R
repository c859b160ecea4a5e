# Each member's rows, with repeats, as a hand-written loop would take them.
resampled_rows <- function(fit) {
  counts <- inbag(fit)
  lapply(seq_len(ncol(counts)), function(i) {
    rep(seq_len(nrow(counts)), counts[, i])
  })
}

# The rows x members matrix of `answer(rows)` for each member's rows.
by_hand <- function(fit, answer) {
  unname(do.call(cbind, lapply(resampled_rows(fit), answer)))
}

member_answers <- function(fit, newdata) {
  unname(predict(fit, newdata, type = "members"))
}

mean_by_hand <- function(fit, answer) {
  each <- lapply(resampled_rows(fit), answer)
  unname(Reduce(`+`, each)) / length(each)
}

# Numbers, tied numbers, a factor and an ordered factor, with gaps if asked.
mixed_table <- function(n, gaps = 0) {
  table <- data.frame(
    a = rnorm(n), b = sample(5, n, TRUE) / 10,
    g = factor(sample(c("p", "q", "r"), n, TRUE), c("p", "q", "r")),
    o = factor(sample(3, n, TRUE), 1:3, c("lo", "mid", "up"), ordered = TRUE)
  )
  table$y <- table$a + 5 * table$b + (table$g == "q") + rnorm(n)
  for (name in c("a", "b", "g")) {
    table[[name]][runif(n) < gaps] <- NA
  }
  table
}

saved_bytes <- function(value) {
  length(serialize(value, NULL))
}

# Puts variables in the workspace until the calling test ends.
local_globals <- function(..., frame = parent.frame()) {
  values <- list(...)
  list2env(values, globalenv())
  withr::defer(rm(list = names(values), envir = globalenv()), frame)
}

at_top_level <- function(fun) {
  environment(fun) <- globalenv()
  fun
}

# Another R process needs the package installed, not merely loaded from source.
skip_unless_installed_build <- function() {
  home <- getNamespaceInfo("bagwise", "path")
  testthat::skip_if_not(dir.exists(file.path(home, "Meta")), "not installed")
}

local_workers <- function(frame = parent.frame()) {
  testthat::skip_if_not_installed("future.apply")
  skip_unless_installed_build()
  previous <- future::plan(future::multisession, workers = 2)
  withr::defer(future::plan(previous), frame)
}
