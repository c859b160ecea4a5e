test_that("a plot leaves the user's settings and layout alone", {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  graphics::par(mfrow = c(2, 2), mar = c(1, 2, 3, 4), cex = 0.7)
  before <- graphics::par(c("mfrow", "mar", "mgp", "cex"))
  draw <- function() plot_frame(1:2, 1:2, list(main = "a"))
  with_plot_style(draw())
  with_plot_style(draw())
  expect_equal(graphics::par("mfg"), c(1, 2, 2, 2))
  with_plot_style(draw(), panels = 2)
  expect_equal(graphics::par(names(before)), before)
})

test_that("a frame holds the values that its axes can show", {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  plot_frame(1:2, c(-1, 0, 10, 1000, NA, Inf), list(log = "y"), yaxs = "i")
  expect_equal(graphics::par("usr")[3:4], c(1, 3))
  expect_silent(plot_series(1:2, c(10, 1000), se = c(20, 20)))
  plot_frame(1:2, 1:2, list(), xlim = c(0, 5), xaxs = "i")
  expect_equal(graphics::par("usr")[1:2], c(0, 5))
})

test_that("every bar keeps its name, however many there are", {
  set.seed(1)
  parts <- decompose_linearity(
    sim_population(stats::rnorm, 0), 20, mean,
    fits = 12, times = 2, replace = c(TRUE, FALSE), fraction = 1:4 / 5
  )
  expect_drawn(parts, paste(1:4 / 5, rep(c("with", "without"), each = 4)))
})
