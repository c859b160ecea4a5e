sheet_lines <- function(d = input_table(), sep = ",") {
  c(paste(names(d), collapse = sep), do.call(paste, c(d, sep = sep)))
}

bag_sheet <- function(lines, formula = y ~ ., ...) {
  d <- utils::read.csv(text = lines, ...)
  unname(predict(suppressMessages(small_bag(formula, d)), input_table()))
}

test_that("spaces, empty rows and empty columns give the clean result", {
  lines <- sheet_lines()
  padded <- c(lines[1:9], gsub(",", " , ", lines[-(1:9)]))
  sheets <- list(padded, paste0(lines, ",,"), append(lines, c(",,", ",,"), 9))
  for (formula in c(y ~ ., g ~ .)) {
    for (sheet in sheets) {
      expect_identical(bag_sheet(sheet, formula), bag_sheet(lines, formula))
      expect_identical(
        bag_sheet(sheet, formula, stringsAsFactors = TRUE) |> as.character(),
        bag_sheet(lines, formula, stringsAsFactors = TRUE) |> as.character()
      )
    }
  }
})

test_that("a misread sheet is refused with its cause", {
  d <- transform(input_table(), y = round(y, 1))
  lines <- sheet_lines(d)
  with_cell <- function(column, text) {
    d[[column]][4] <- text
    sheet_lines(d)
  }
  commas <- chartr(".", ",", sheet_lines(d, ";"))
  expect_snapshot({
    show_error(bag_sheet(sheet_lines(d, ";")))
    show_error(bag_sheet(commas, sep = ";"))
    show_error(bag_sheet(c("Survey,,", ",,", lines)))
    show_error(bag_sheet(with_cell("x", "n/a")))
    show_error(bag_sheet(with_cell("y", "12%")))
    show_error(bag_sheet(with_cell("g", "RED")))
    show_error(bag_sheet(with_cell("g", "red.")))
    show_error(bag_sheet(with_cell("g", "#N/A"), g ~ .))
    show_error(bag_sheet(sheet_lines(transform(d, x = paste0(x, "/1/20")))))
    show_error(bag_sheet(c(lines, "465,Total,170")))
    show_error(bag_sheet(c(lines, paste0(",,", sum(d$y)))))
    show_error(bag_sheet(c(sheet_lines(d[c(2, 1, 3)]), "Source: us"), g ~ .))
  })
})

test_that("a factor is taken at its word, with a warning if it looks misread", {
  d <- input_table()
  expect_silent(small_bag(y ~ ., transform(d, x = factor(x %% 25))))
  expect_silent(small_bag(y ~ ., transform(d, x = cut(x, 25))))
  expect_silent(small_bag(y ~ ., transform(d, g = factor(c("AA", "Aa")))))
  expect_warning(
    small_bag(y ~ ., transform(d, x = factor(paste0(x %% 25, ",5")))),
    "mostly numbers"
  )
})

test_that("saved row numbers are left out, also from some of the rows", {
  d <- data.frame(x = 1:60 %% 7, y = rep(c(0, 10), each = 30))
  saved <- utils::read.csv(text = utils::capture.output(utils::write.csv(d)))
  readr_style <- stats::setNames(saved + 0, c("...1", "x", "y"))
  for (rows in list(1:60, seq(59, 1, by = -2))) {
    clean <- fitted(seeded_bag(y ~ ., d[rows, ], times = 5))
    for (table in list(saved[rows, ], readr_style[rows, ])) {
      expect_message(fit <- seeded_bag(y ~ ., table, times = 5), "row numbers")
      expect_identical(fitted(fit), clean)
    }
  }
  expect_identical(predict(bag(y ~ . + X, saved), saved[c(1, 60), ]), c(0, 10))
  filtered_first <- transform(saved, X = rev(2L * X))
  expect_message(bag(y ~ ., filtered_first, times = 1), "row numbers")
  expect_silent(bag(y ~ ., transform(filtered_first, Y = x), times = 1))
})

test_that("predicted classes can be compared with a padded response", {
  d <- data.frame(x = c(1:20, 41:60), y = rep(c(" no", " yes"), each = 20))
  expect_message(fit <- seeded_bag(y ~ x, d), "spaces around classes of `y`")
  expect_identical(as.character(predict(fit, d)), trimws(d$y))
  d$y <- factor(d$y)
  for (learner in list(learner_tree(), learner_knn())) {
    fit <- expect_silent(seeded_bag(y ~ x, d, learner, times = 10))
    expect_identical(predict(fit, d), d$y)
  }
  found <- encode_response(fit$task$blueprint, list(y = "yes"))
  expect_identical(found, d$y[21])
})

test_that("an identifier is left out, unless the formula names it", {
  d <- data.frame(x = 1:60, y = rep(c(0, 10), each = 30))
  ids <- paste0("case", 1:60)
  for (id in list(ids, factor(ids), replace(ids, c(7, 50), ""))) {
    set.seed(1)
    clean <- predict(small_bag(y ~ ., d), d)
    set.seed(1)
    expect_message(fit <- small_bag(y ~ ., cbind(d, id)), "Left out `id`")
    expect_identical(predict(fit, d), clean)
  }
  expect_message(bag(cbind(d["x"], id), d$y), "Left out `id`")
  expect_silent(small_bag(y ~ . - id, cbind(d, id)))
  expect_silent(fit <- small_bag(y ~ . + id, cbind(d, id)))
  expect_error(predict(fit, d), "no column `id`")
  expect_error(small_bag(y ~ ., cbind(d, z = paste0(1:60, ",5"))), "numbers")
})

test_that("text in the wrong encoding is refused", {
  skip_if_not(l10n_info()$`UTF-8`)
  d <- transform(input_table(), g = rawToChar(as.raw(c(0x67, 0xf6))))
  expect_error(bag(y ~ ., d), "`g` has text in another encoding")
})

test_that("dates saved by write.csv() give the result of the dates", {
  d <- data.frame(day = as.Date("2024-02-01") + 1:60, y = 1:60 %/% 7)
  d$day[7] <- NA
  file <- tempfile()
  on.exit(unlink(file))
  utils::write.csv(d, file, na = "", row.names = FALSE)
  saved <- utils::read.csv(file)
  for (learner in list(learner_tree(), lm)) {
    clean <- predict(seeded_bag(y ~ ., d, learner, times = 3), d)
    fit <- expect_silent(seeded_bag(y ~ ., saved, learner, times = 3))
    expect_identical(predict(fit, saved), clean)
    expect_identical(predict(fit, d), clean)
  }
  saved$day[9] <- "2024-02-30"
  expect_error(bag(y ~ ., saved), "`day` is text, but holds dates")
  expect_error(predict(fit, saved), "`day` held Date values")
})

test_that("bands, short scales and plot codes are categories", {
  scales <- list(
    c("<18", "18-24", "65+"), c("0", "1", "2+"), c("< 5", ">= 5"),
    paste0(rep(1988:1990, each = 8), "F", 1:8)
  )
  for (labels in scales) {
    d <- data.frame(g = rep(labels, 30), y = seq_along(labels))
    fit <- expect_silent(seeded_bag(y ~ ., d, times = 3))
    expect_equal(predict(fit, d), d$y)
  }
})

test_that("the cell that spoils a column of dates or of 0 and 1 is named", {
  d <- data.frame(day = format(as.Date("2024-02-01") + 1:40), y = 1:40)
  fit <- small_bag(y ~ day, d)
  expect_identical(
    predict(fit, transform(d, day = factor(day))), predict(fit, d)
  )
  expect_warning(bag(y ~ day, transform(d, day = factor(day))), "holds dates")
  d$day[5] <- "n/a"
  expect_error(bag(y ~ day, d), "apart from values such as \"n/a\"")
  expect_error(predict(fit, d), "such as \"n/a\"")

  flags <- data.frame(x = 1:40, y = c("-", "x", rep(0:1, 19)))
  expect_error(bag(y ~ x, flags), "mostly numbers")
})
