test_that("a resample has round(fraction * n) rows", {
  expect_equal(resample_size(50, 0.58, FALSE), 29)
  expect_equal(resample_size(50, NULL, FALSE), 25)
  expect_equal(resample_size(50, NULL, TRUE), 50)
  set.seed(1)
  for (replace in c(TRUE, FALSE)) {
    counts <- bag_counts(draw_bags(50, 20, replace, 0.58))
    expect_equal(colSums(counts), rep(29, 20))
    expect_equal(max(counts) > 1, replace)
  }
})

test_that("an impossible scheme is an error that names the argument", {
  expect_snapshot({
    show_error(draw_bags(50, 1, FALSE, 1.5))
    show_error(draw_bags(50, 1, TRUE, 0.001))
    show_error(draw_bags(50, 1, TRUE, 1e9))
    show_error(draw_bags(50, 1, TRUE, 0))
    show_error(draw_bags(50, 1, TRUE, NA))
    show_error(draw_bags(50, 1, TRUE, "half"))
    show_error(draw_bags(50, 1, TRUE, c(0.5, 1)))
    show_error(draw_bags(50, 1, NA, 1))
  })
})

test_that("no count overflows at a large fraction", {
  set.seed(1)
  counts <- bag_counts(draw_bags(3, 4, TRUE, 1e5))
  expect_equal(colSums(counts), rep(3e5, 4))
  expect_true(all(abs(counts - 1e5) < 2000))
})

test_that("neighbouring seeds have no resample in common", {
  resamples <- lapply(1:2, function(seed) {
    set.seed(seed)
    t(bag_counts(draw_bags(60, 200, TRUE, 1)))
  })
  expect_equal(anyDuplicated(do.call(rbind, resamples)), 0)
})

test_that("each stratum is drawn at its own fraction", {
  set.seed(1)
  strata <- factor(sample(rep(c("a", "b", "c"), c(40, 10, 1))))
  drawn <- function(replace, fraction) {
    counts <- bag_counts(draw_bags(51, 10, replace, fraction, strata))
    unname(drop(unique(t(rowsum(counts, strata)))))
  }
  expect_equal(drawn(TRUE, 1), c(40, 10, 1))
  expect_equal(drawn(FALSE, 0.5), c(20, 5, 1))
  expect_equal(drawn(TRUE, c(0.25, 1, 10)), c(10, 10, 10))
  expect_equal(drawn(TRUE, c(c = 3, a = 0.1, b = 2)), c(4, 20, 3))
  expect_equal(drawn(TRUE, 10 / table(strata)), c(10, 10, 10))
  expect_error(drawn(TRUE, c(1, 1)), "one entry for each of `strata`")
  expect_error(drawn(TRUE, c(a = 1)), "one entry for each of `strata`")
  expect_error(drawn(TRUE, 0.001), "resamples of 0 rows")
  expect_error(drawn(FALSE, c(1, 1, 2)), "at most 1")
})

test_that("groups are drawn whole, within their strata", {
  set.seed(1)
  for (trial in 1:20) {
    groups <- factor(sample(c(1:12, sample(12, 40, replace = TRUE))))
    home <- sample(rep(c("a", "b"), c(8, 4)))
    bags <- draw_bags(52, 5, trial %% 2 == 0, 0.5, factor(home[groups]), groups)
    counts <- bag_counts(bags)
    by_group <- counts[match(levels(groups), groups), ]
    expect_identical(counts, by_group[groups, ])
    expect_equal(unname(rowsum(by_group, home)), matrix(c(4, 2), 2, 5))
  }
  expect_error(
    draw_bags(3, 1, TRUE, 1, factor(c(1, 1, 2)), factor(c("p", "q", "q"))),
    "group \"q\" has rows in several"
  )
})

test_that("the out-of-bag probability is the observed frequency", {
  set.seed(1)
  strata <- factor(c("b", "a", "b", "a", "b", "b", "a", "b"))
  for (replace in c(TRUE, FALSE)) {
    bags <- draw_bags(8, 20000, replace, c(a = 0.67, b = 0.2), strata)
    observed <- rowMeans(bag_counts(bags) == 0)
    expect_lt(max(abs(oob_probability(bags)[bags$unit] - observed)), 0.015)
  }
  expect_equal(oob_probability(draw_bags(4, 1, TRUE, 1)), rep(81 / 256, 4))
  expect_error(
    oob_probability(draw_bags(4, resamples = list(1:2))), "`resamples`"
  )
})

test_that("a user's resamples are renumbered past the rows left out", {
  expect_equal(
    check_resamples(list(c(1, 2, 5, 5), 4), kept = c(1, 4, 5), n_data = 5),
    list(c(1, 3, 3), 2)
  )
  refuse <- function(resamples) check_resamples(resamples, c(1, 4, 5), 5)
  expect_snapshot({
    show_error(refuse(1:3))
    show_error(refuse(list()))
    show_error(refuse(list(1, c(1, 6))))
    show_error(refuse(list(-1)))
    show_error(refuse(list(1.5)))
    show_error(refuse(list(c(1, NA))))
    show_error(refuse(list(c(TRUE, FALSE))))
    show_error(refuse(list(2:3)))
  })
})

test_that("a design that leaves nothing to resample is refused", {
  d <- data.frame(x = 1:60, y = c(1:40, rep(41, 20)))
  expect_error(bag(y ~ x, d, strata = y), "`strata` has 41 different.*cut")
  expect_error(bag(y ~ x, d, strata = factor(x)), "`strata` has only one row")
  expect_error(bag(y ~ x, d, groups = x * 0), "`groups` has only one group")
  rare <- bag(y ~ x, d, times = 2, strata = factor(y))
  expect_true(all(inbag(rare)[1:40, ] == 1))
})
