test_that("a classed column is read as its numbers", {
  d <- input_table()
  classed <- list(
    .Date(d$x), .POSIXct(d$x, "UTC"), as.POSIXlt(.POSIXct(d$x, "UTC")),
    as.difftime(d$x, units = "mins"), I(d$x), ts(d$x), matrix(d$x), array(d$x),
    structure(d$x, class = "haven_labelled", labels = c(low = 1))
  )
  for (learner in each_learner()) {
    expected <- refit(y ~ ., d, learner = learner)
    for (column in classed) {
      other <- d
      other$x <- column
      expect_equal(refit(y ~ ., other, learner = learner), expected)
    }
  }
})

test_that("tibbles and data tables are read as data frames", {
  skip_if_not_installed("tibble")
  skip_if_not_installed("data.table")
  d <- input_table()
  for (learner in each_learner()) {
    expected <- refit(y ~ ., d, learner = learner)
    for (other in list(tibble::as_tibble(d), data.table::as.data.table(d))) {
      expect_equal(refit(y ~ ., other, learner = learner), expected)
    }
  }
})

test_that("new values take the training units, zone and matrix order", {
  d <- data.frame(y = 1:3, wait = as.difftime(c(60, 0, 9), units = "mins"))
  d$at <- .POSIXct(3600 * 1:3, "UTC")
  d$m <- cbind(a = 4:6, b = 7:9)
  task <- encode_formula(y ~ wait + m + as.POSIXlt(at)$hour, d)
  new <- d
  units(new$wait) <- "hours"
  attr(new$at, "tzone") <- "Asia/Tokyo"
  new$m <- new$m[, 2:1]
  expected <- cbind(c(60, 0, 9), 4:6, 7:9, 1:3)
  expect_equal(encode_new(task$blueprint, new), expected)
})

test_that("declared missing codes are missing", {
  codes <- structure(c(1, -99, 8), class = "haven_labelled", na_values = -99)
  expect_identical(read_column(codes, "x"), c(1, NA, 8))
})

test_that("levels sort by code point, and match across encodings", {
  text <- c("b", "\u00e9", "Z", "a")
  task <- encode_xy(data.frame(g = text), 1:4)
  expect_identical(task$blueprint$levels[[1]], c("Z", "a", "b", "\u00e9"))
  latin <- data.frame(g = iconv(text, "UTF-8", "latin1"))
  expect_identical(encode_new(task$blueprint, latin), task$x)
})

test_that("a column that cannot be read is named", {
  d <- input_table()
  expect_snapshot({
    show_error(bag(y ~ ., cbind(d, z = I(as.list(1:30)))))
    show_error(bag(y ~ ., cbind(d, z = 1i)))
  })
})
