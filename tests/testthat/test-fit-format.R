# tools/save-fits.R wrote these fits. If this test fails, users' saved fits fail
# too: keep reading the old format, and do not write its file again.
saved <- readRDS(test_path("fixtures", "format-1.rds"))

for (kind in names(saved$cases)) {
  test_that(paste("a fit in format 1 still works:", kind), {
    if (kind == "nnet") {
      skip_if_not_installed("nnet")
    }
    case <- saved$cases[[kind]]
    fit <- case$fit
    expect_identical(fit$format, 1L)
    expect_equal(predict(fit, saved$newdata), case$response)
    if (!is.null(case$prob)) {
      expect_equal(predict(fit, saved$newdata, type = "prob"), case$prob)
    }
    expect_equal(predict(fit, saved$newdata, type = "members"), case$members)
    expect_equal(predict(fit, type = "members"), case$oob_members)
    expect_equal(oob_error(fit), case$oob_error)
    expect_identical(inbag(fit), case$inbag)
    expect_output(print(summary(fit)), "Bagged")

    more <- if (kind == "resamples") list(1:9)
    grown <- add_members(fit, 1, resamples = more)
    members <- predict(grown, saved$newdata, type = "members")
    expect_equal(members[, -ncol(members)], case$members)
  })
}

test_that("a saved R model can still draw its resample again", {
  case <- saved$cases$model
  model <- member(case$fit, 2)
  expect_equal(coef(update(model)), coef(model))
})

test_that("no other saved fit refers to the package's code", {
  for (case in saved$cases[names(saved$cases) != "model"]) {
    text <- rawToChar(serialize(case$fit, NULL, ascii = TRUE))
    expect_false(grepl("\nbagwise\n", text, fixed = TRUE))
  }
})
