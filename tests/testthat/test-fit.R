set.seed(1)
d <- signal_table()

# Every way to change one thing in a nested list: drop it, shorten it, or alter
# one value. Each is named after its place.
damaged_copies <- function(value, place = "fit") {
  if (is.list(value)) {
    labels <- if (is.null(names(value))) seq_along(value) else names(value)
    parts <- unclass(value)
    copies <- list()
    for (i in which(!labels %in% "call" & lengths(parts) > 0)) {
      inner <- paste0(place, "$", labels[i])
      changes <- damaged_copies(parts[[i]], inner)
      changes[inner] <- list(NULL)
      copies <- c(copies, lapply(changes, function(change) {
        parts[[i]] <- change
        structure(parts, class = oldClass(value))
      }))
    }
    return(copies)
  }
  if (!is.atomic(value)) {
    return(list())
  }
  other <- unclass(value)
  at <- sample.int(length(value), 1)
  other[at] <- switch(typeof(value),
    character = paste0(other[at], "x"),
    raw = xor(other[at], as.raw(1)),
    logical = !isTRUE(other[at]),
    if (is.finite(other[at])) other[at] + 1L else 0L
  )
  oldClass(other) <- oldClass(value)
  stats::setNames(list(value[-1], other), paste(place, c("cut", "altered")))
}

test_that("a fit with any field dropped, cut or altered is refused", {
  fits <- list(
    seeded_bag(y ~ log(a) + g, d, weights = b, times = 2),
    seeded_bag(g ~ ., d, strata = "g", times = 2, aggregate = "vote"),
    seeded_bag(y ~ ., d, learner_linear(), resamples = list(1:30, 20:50))
  )
  for (fit in fits) {
    expected <- predict(fit, d)
    refused <- vapply(damaged_copies(fit), function(copy) {
      outcome <- tryCatch(predict(copy, d), error = identity)
      inherits(outcome, c("bagwise_error_damaged", "bagwise_error_format"))
    }, NA)
    expect_gt(length(refused), 80)
    expect_identical(names(which(!refused)), character())
    expect_identical(predict(fit, d), expected)
  }
})

test_that("every function of a fit checks it", {
  fit <- seeded_bag(y ~ ., d, times = 3)
  expect_length(predict(fit, d), 60)
  fit$members <- fit$members[c(2, 1, 3)]
  uses <- list(
    predict, print, summary, fitted, residuals, coef, nobs, formula, update,
    oob_error, inbag, function(fit) member(fit, 1), add_members, var_importance
  )
  for (use in uses) {
    expect_error(use(fit), class = "bagwise_error_damaged")
  }
})

test_that("what is no usable fit is told apart", {
  fit <- seeded_bag(y ~ ., d, times = 3)
  fit$format <- 2L
  expect_snapshot({
    show_error(predict(fit, d))
    show_error(predict(structure(list(), class = "bagwise_fit"), d))
    show_error(predict(structure(1, class = "bagwise_fit"), d))
    show_error(oob_error(NULL))
  })
})

test_that("a saved fit carries nothing else from where it was made", {
  make <- function(how) {
    ballast <- runif(1e6)
    trim <- 0.1
    trimmed <- function(values) mean(values, trim = trim)
    eval(how)
  }
  ways <- alist(
    bag(y ~ log(a + trim), d, times = 3),
    bag(d[1:2], d$y, times = 3, aggregate = trimmed),
    bag(y ~ a, d, times = 3, aggregate = function(values) trimmed(values)),
    bag(y ~ a, d, lm, times = 3),
    bag(y ~ a, d, function(formula, data) lm(formula, data), times = 3),
    do.call(bag, list(y ~ a, d, times = 3, aggregate = trimmed)),
    add_members(update(bag(y ~ ., d, times = 3), . ~ . - b), 2)
  )
  for (how in ways) {
    fit <- make(how)
    bytes <- serialize(fit, NULL)
    expect_lt(length(bytes), 3e5, label = deparse(how)[1])
    expect_identical(predict(unserialize(bytes), d), predict(fit, d))
  }
})

test_that("a fit of trees is plain data", {
  kinds <- function(value) {
    c(typeof(value), unlist(lapply(if (is.list(value)) value, kinds)))
  }
  fit <- seeded_bag(g ~ ., d, times = 3)
  expect_false(any(kinds(fit) %in% c("closure", "environment", "externalptr")))
  expect_identical(unserialize(serialize(fit, NULL)), fit)
})

test_that("checking a fit does not keep it alive", {
  freed <- FALSE
  local({
    fit <- bag(y ~ a, d, times = 2)
    attr(fit, "witness") <- new.env()
    reg.finalizer(attr(fit, "witness"), function(witness) freed <<- TRUE)
    oob_error(fit)
    rm(fit)
  })
  gc()
  gc()
  expect_true(freed)
})

test_that("a new R process predicts the same from a saved fit", {
  skip_unless_installed_copy()
  trim <- 0.2
  d$g <- factor(d$g, labels = c("gr\u00f6\u00dfe", "q", "r"))
  fits <- list(
    bag(y ~ poly(a, 2) + g, d, times = 5),
    bag(g ~ ., d, times = 5, aggregate = "vote"),
    bag(y ~ a, d, lm, times = 5, aggregate = function(p) mean(p, trim = trim))
  )
  path <- tempfile(fileext = ".rds")
  on.exit(unlink(path))
  saveRDS(fits, path)
  found <- callr::r(function(path, d) {
    loadNamespace("bagwise")
    lapply(readRDS(path), predict, d)
  }, list(path, d))
  expect_identical(found, lapply(fits, predict, d))
})
