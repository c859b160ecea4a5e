test_that("a tree prints as rules", {
  x <- data.frame(
    size = c(1:12, rep(NA, 4)), kind = rep(c("b", "a", "c", "c"), 4),
    grade = ordered(rep(c("low", "high"), each = 2), c("low", "high"))
  )
  y <- ifelse(is.na(x$size), 100, 10 * (x$size > 8) + (x$kind == "a"))
  expect_snapshot({
    member(single_tree(x, y, min_split = 2), 1)
    print(member(single_tree(x, y), 1), max_depth = 1)
    member(single_tree(x["grade"], x$grade == "high"), 1)
    member(single_tree(x, rep(1, 16)), 1)
  })
})

test_that("a tree's table holds each node's rows and class shares", {
  fit <- single_tree(iris[3:4], iris$Species, max_depth = 2)
  nodes <- tree_table(fit)
  reach <- slow_routes(nodes, iris)
  shares <- t(vapply(reach, function(rows) {
    proportions(tabulate(iris$Species[rows], 3))
  }, numeric(3)))
  expect_equal(nodes$size, lengths(reach))
  expect_equal(
    unname(as.matrix(nodes[paste0("prob_", levels(iris$Species))])), shares
  )
  expect_equal(as.integer(nodes$prediction), max.col(shares, "first"))
  expect_equal(nodes$parent[nodes$left[!nodes$leaf]], which(!nodes$leaf))
})

test_that("a cut in dates or times prints as one", {
  y <- rep(0:1, each = 5)
  days <- data.frame(day = as.Date("2024-01-01") + 0:9)
  expect_output(print(member(single_tree(days, y), 1)), "day <= 2024-01-05,")
  times <- data.frame(at = as.POSIXct("2024-01-01", tz = "UTC") + 3600 * 0:9)
  expect_output(print(member(single_tree(times, y), 1)), "> 2024-01-01 04:30")
})
