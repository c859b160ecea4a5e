set.seed(1)
d <- signal_table()
new <- signal_table(7)

test_that("each aggregation combines the members of a hand-written loop", {
  trimmed <- function(values) mean(values, trim = 0.2)
  for (aggregate in list("mean", "median", trimmed)) {
    fit <- seeded_bag(y ~ ., d, lm, times = 15, aggregate = aggregate)
    combine <- function(values) {
      apply(values, 1, function(row) match.fun(aggregate)(row[!is.na(row)]))
    }
    members <- lm_members(fit, y ~ ., d, new)
    expect_equal(predict(fit, new, type = "members"), members)
    expect_equal(predict(fit, new), combine(members))

    unseen <- ifelse(inbag(fit) == 0, lm_members(fit, y ~ ., d), NA)
    expect_equal(predict(fit, type = "members"), unseen)
    expect_equal(predict(fit), combine(unseen))
  }
})

test_that("trees average to the ensemble, in and out of bag", {
  fit <- seeded_bag(y ~ ., d, times = 30)
  members <- predict(fit, d, type = "members")
  expect_equal(predict(fit, d), rowMeans(members))
  members[inbag(fit) > 0] <- NA
  expect_equal(predict(fit), rowMeans(members, na.rm = TRUE))
})

test_that("a tree predicts the mean of the resample's rows in the leaf", {
  fit <- seeded_bag(y ~ ., d, learner_tree(max_leaves = 5), times = 3)
  leaves <- predict(fit, d, type = "leaf")
  counts <- inbag(fit)
  total <- function(values, i) ave(values * counts[, i], leaves[, i], FUN = sum)
  means <- sapply(1:3, function(i) total(d$y, i) / total(1, i))
  expect_equal(predict(fit, d, type = "members"), means)
  expect_equal(predict(fit, type = "leaf"), ifelse(counts == 0, leaves, NA))
})

test_that("a vote counts the members' classes", {
  stumps <- learner_tree(max_leaves = 2)
  fit <- seeded_bag(Species ~ ., iris, stumps, times = 25, aggregate = "vote")
  for (newdata in list(iris, NULL)) {
    votes <- predict(fit, newdata, type = "members")
    shares <- sapply(levels(iris$Species), function(level) {
      rowMeans(votes == level, na.rm = TRUE)
    })
    expect_equal(predict(fit, newdata, type = "prob"), shares)
    expect_equal(
      as.integer(predict(fit, newdata)), apply(shares, 1, which.max)
    )
  }
})

test_that("a tie goes to the first level at every call", {
  for (levels in list(c("u", "v"), c("v", "u"))) {
    tied <- data.frame(x = 1:2, y = factor(c("u", "v"), levels))
    for (aggregate in c("mean", "median", "vote")) {
      fit <- bag(y ~ x, tied, resamples = list(1, 2), aggregate = aggregate)
      expect_identical(
        predict(fit, tied[rep(1:2, 20), ]), factor(rep(levels[1], 40), levels)
      )
    }
  }
})

test_that("classes come back as they went in", {
  d$high <- d$y > 2
  fit <- seeded_bag(high ~ a, d, times = 9)
  expect_type(predict(fit, new), "logical")
  votes <- predict(fit, new, type = "members")
  expect_identical(predict(fit, new), rowSums(votes) > 4)

  d$g <- factor(d$g, c("r", "unused", "q", "p"))
  for (aggregate in c("mean", "median", "vote")) {
    fit <- seeded_bag(g ~ ., d[1:4], times = 9, aggregate = aggregate)
    probabilities <- predict(fit, new, type = "prob")
    expect_identical(colnames(probabilities), levels(d$g))
    expect_equal(rowSums(probabilities), rep(1, 7))
    expect_equal(probabilities[, "unused"], rep(0, 7))
    expect_identical(levels(predict(fit, new)), levels(d$g))
  }
})

test_that("one row and no rows keep the usual shape", {
  for (aggregate in c("mean", "median")) {
    numbers <- seeded_bag(y ~ ., d, times = 4, aggregate = aggregate)
    classes <- seeded_bag(g ~ ., d, times = 4, aggregate = aggregate)
    for (n in 0:1) {
      rows <- seq_len(n)
      for (fit in list(numbers, classes)) {
        expect_identical(predict(fit, new[rows, ]), predict(fit, new)[rows])
        expect_equal(dim(predict(fit, new[rows, ], "members")), c(n, 4))
        expect_equal(dim(predict(fit, new[rows, ], "leaf")), c(n, 4))
      }
      expect_equal(dim(predict(classes, new[rows, ], "prob")), c(n, 3))
    }
  }
})

test_that("rows in many blocks get the answers of one block", {
  fit <- seeded_bag(y ~ ., d, times = 1000, aggregate = "median")
  expect_identical(
    predict(fit, new[rep(1:7, 620), ]), rep(predict(fit, new), 620)
  )
  bags <- draw_bags(1000, 300, TRUE, 1)
  expect_identical(inbag_flags(bags) == 1, bag_counts(bags) > 0)
})

test_that("standard errors and intervals have predict.lm()'s shapes", {
  fit <- seeded_bag(y ~ a, d, times = 100)
  model <- lm(y ~ a, d)
  for (interval in c("none", "confidence", "prediction")) {
    ours <- predict(fit, new, se.fit = TRUE, interval = interval)
    theirs <- predict(model, new, se.fit = TRUE, interval = interval)
    expect_identical(lengths(ours), lengths(theirs))
    expect_identical(colnames(ours$fit), colnames(theirs$fit))
    expect_identical(predict(fit, new, interval = interval), ours$fit)
  }
  expect_identical(ours$fit[, "fit"], predict(fit, new))
  expect_identical(predict(fit, new, interval = "pred"), ours$fit)

  fit <- seeded_bag(g ~ y, d, times = 100)
  bounds <- predict(fit, new, "prob", interval = "confidence")
  expect_identical(bounds[, , "fit"], predict(fit, new, "prob"))
  expect_true(all(bounds[, , "lwr"] < bounds[, , "upr"]))
})

test_that("predicting and printing draw no random numbers", {
  fit <- seeded_bag(g ~ ., d, times = 4, aggregate = "vote")
  before <- .Random.seed
  for (type in c("response", "prob", "members", "leaf")) {
    predict(fit, new, type)
  }
  capture.output(print(fit), summary(fit))
  expect_identical(.Random.seed, before)

  any_one <- function(values) values[sample(length(values), 1)]
  fit <- bag(y ~ ., d, times = 4, aggregate = any_one)
  before <- .Random.seed
  expect_identical(predict(fit, new), predict(fit, new))
  expect_identical(.Random.seed, before)
})

test_that("a wrong argument is an error that names it", {
  fit <- seeded_bag(y ~ a, d, times = 2)
  expect_snapshot({
    show_error(predict(fit, data = d))
    show_error(predict(fit, d, type = "class"))
    show_error(predict(fit, d, type = "prob"))
    show_error(predict(fit, d, type = "members", se.fit = TRUE))
    show_error(predict(fit, d, interval = "prediction", level = 95))
    show_error(predict(bag(g ~ a, d), d, se.fit = TRUE))
  })
})

test_that("a classifier takes type = \"class\", and no prediction interval", {
  fit <- seeded_bag(Species ~ ., iris, times = 5)
  expect_identical(predict(fit, iris, type = "class"), predict(fit, iris))
  expect_error(predict(fit, interval = "prediction"), "a numeric response")
})
