# An estimate lies within four of its standard errors of `exact`, and that is
# tight enough to mean something: the standard error is at most `precision`.
expect_estimate <- function(table, column, exact, precision) {
  se <- table[[paste0(column, "_se")]]
  testthat::expect_lt(max(abs(table[[column]] - exact) / se), 4)
  testthat::expect_lt(max(se), precision)
}

# The stated standard errors of `column` match its spread over `runs`.
expect_calibrated <- function(runs, column, within = 1.35) {
  stated <- sqrt(mean(runs[[paste0(column, "_se")]]^2))
  testthat::expect_lt(abs(log(stated / stats::sd(runs[[column]]))), log(within))
}

repeat_runs <- function(runs, analyse) {
  do.call(rbind, replicate(runs, analyse(), simplify = FALSE))
}

# The text that plotting `x` draws, from a PDF file.
plotted_text <- function(x, ...) {
  file <- tempfile(fileext = ".pdf")
  on.exit(unlink(file))
  grDevices::pdf(file, compress = FALSE, useKerning = FALSE)
  tryCatch(plot(x, ...), finally = grDevices::dev.off())
  lines <- grep(") Tj$", readLines(file), value = TRUE, useBytes = TRUE)
  trimws(gsub("\\\\", "", sub("^[^(]*[(](.*)[)] Tj$", "\\1", lines)))
}

expect_drawn <- function(x, text, ...) {
  testthat::expect_equal(setdiff(text, plotted_text(x, ...)), character())
}

pure_noise <- function() {
  sim_model(function(x) 0 * x, stats::runif, sigma = 1)
}

two_classes <- function() {
  sim_model(function(x) cbind(no = 1 - x, yes = x), stats::runif)
}

# On one predictor, a tree grown to single rows is the nearest neighbour.
nearest_neighbour <- function() {
  learner_tree(min_split = 2)
}

# A stump that may not split predicts the mean, or the shares of the classes.
sample_mean <- function() {
  learner_tree(max_leaves = 1)
}
