test_that("resamples follow their exact distribution", {
  set.seed(1)
  for (replace in c(TRUE, FALSE)) {
    counts <- bag_counts(new_bags(5, 3, replace, draw_seeds(20000)))
    expect_true(all(colSums(counts) == 3))
    seen <- table(colSums(counts * 4^(0:4)))
    possible <- as.matrix(expand.grid(rep(list(0:if (replace) 3 else 1), 5)))
    possible <- possible[rowSums(possible) == 3, ]
    expect_equal(as.numeric(names(seen)), unname(drop(possible %*% 4^(0:4))))
    chance <- apply(possible, 1, dmultinom, prob = rep(1, 5))
    expect_gt(chisq.test(seen, p = chance, rescale.p = TRUE)$p.value, 1e-4)
  }
})

test_that("neighbouring seeds give unrelated resamples", {
  counts <- bag_counts(new_bags(2000, 2000, TRUE, as.double(0:199)))
  correlations <- cor(counts)[upper.tri(diag(200))]
  expect_lt(max(abs(correlations)), 6 / sqrt(2000))
})

test_that("a member's rows are its counts, spelt out", {
  set.seed(2)
  for (size in c(1, 10, 40, 12000)) {
    bags <- new_bags(40, size, TRUE, draw_seeds(3))
    expect_identical(bag_rows(bags, 2), rep(1:40, bag_counts(bags)[, 2]))
  }
})

test_that("units are drawn whole, and within their strata", {
  set.seed(3)
  unit <- sample(rep(1:5, 3))
  bags <- new_bags(15, c(1, 4), TRUE, draw_seeds(50), pool = 2:3, unit = unit)
  counts <- bag_counts(bags)
  by_unit <- counts[match(1:5, unit), ]
  expect_identical(counts, by_unit[unit, ])
  expect_true(all(rowsum(by_unit, rep(1:2, 2:3)) == c(1, 4)))
})
