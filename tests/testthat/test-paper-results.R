scheme_rows <- function(figure, replace) {
  table <- as.data.frame(paper_results[[figure]])
  table[which(table$replace == replace), ]
}

test_that("the shipped results are full size, in today's form", {
  expect_named(paper_results, c("table1", paste0("figure", 1:9)))
  expect_equal(unique(unlist(lapply(paper_results, `[[`, "trials"))), 100)
  expect_equal(paper_results$figure9, reproduce_paper("figure9"))
  small <- reproduce_paper("figure3", trials = 3, test_points = 10)
  expect_named(paper_results$figure3, names(small))
  expect_named(paper_results$figure3$table, names(small$table))
  for (item in paper_results) {
    expect_output(print(item), "Friedman and Hall")
    expect_match(plotted_text(item), sub(":.*", "", item$title), all = FALSE)
  }
})

test_that("the printed values reproduce, except the variance at n = 500", {
  expect_lt(max(abs(paper_results$table1$comparison$ratio - 1)), 0.06)
  captions <- do.call(rbind, lapply(paper_results[2:9], `[[`, "comparison"))
  variances <- captions[captions$quantity == "variance", ]
  expect_equal(variances$reproduced, variances$n > 500)
})

test_that("the figures have the shapes that their help page describes", {
  without <- scheme_rows("figure1", FALSE)
  with <- scheme_rows("figure1", TRUE)
  expect_gt(min(without$variance[c(1, 9)]), 1.3 * min(without$variance))
  expect_false(is.unsorted(rev(with$variance[1:7])))
  expect_equal(without$variance[5], with$variance[10], tolerance = 0.15)
  expect_false(is.unsorted(scheme_rows("figure3", FALSE)$variance[-1]))
  expect_false(is.unsorted(rev(scheme_rows("figure3", FALSE)$bias2)))
  expect_false(is.unsorted(scheme_rows("figure8", FALSE)$bias2))
})
