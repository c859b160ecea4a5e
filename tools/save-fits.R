# Writes a small fit of each kind, with what it predicts, for
# tests/testthat/test-fit-format.R. Every later version must read that file, so
# run this once for each new format, from the package's root, with the package
# installed:
#
#   Rscript tools/save-fits.R

library(bagwise)

make_table <- function(n) {
  table <- data.frame(
    x = round(runif(n, 1, 9), 2),
    gappy = replace(round(rnorm(n), 2), sample(n, n / 5), NA),
    colour = rep_len(c("red", "green", "gr\u00fcn"), n),
    size = ordered(rep_len(c("S", "M", "L", "M"), n), c("S", "M", "L")),
    day = as.Date("2020-01-01") + sample(300, n),
    w = sample(3, n, replace = TRUE),
    id = rep(seq_len(n / 2), each = 2)
  )
  table$y <- round(table$x + 2 * (table$colour == "red") + rnorm(n), 2)
  table$kind <- cut(table$y, c(-Inf, 4, 7, Inf), c("low", "mid", "high"))
  table
}

set.seed(1)
train <- make_table(40)
newdata <- make_table(10)
trim <- 0.25

fits <- list(
  regression_trees = bag(
    y ~ log(x) + gappy + colour + size + day, train,
    times = 4, weights = w
  ),
  classification_trees = bag(
    kind ~ x + gappy + colour, train,
    times = 4, replace = FALSE, strata = kind
  ),
  vote = bag(y > 5 ~ x + colour, train, times = 4, aggregate = "vote"),
  median = bag(y ~ poly(x, 2), train, times = 4, aggregate = "median"),
  custom_aggregate = bag(
    y ~ x, train,
    times = 4, aggregate = function(values) mean(values, trim = trim)
  ),
  matrix = bag(as.matrix(train[c("x", "gappy")]), train$y, times = 4),
  groups = bag(y ~ x, train, times = 4, groups = id),
  resamples = bag(y ~ x, train, resamples = list(c(1:20, 1), 15:40)),
  linear = bag(y ~ x * colour, train, learner_linear(), times = 4),
  ridge = bag(y ~ x + gappy, train, learner_linear(lambda = 1), times = 4),
  knn = bag(kind ~ x + colour, train, learner_knn(3), times = 4),
  kernel = bag(y ~ x + colour, train, learner_kernel(0.5), times = 4),
  nnet = bag(y ~ x + colour, train, learner_nnet(size = 2), times = 2),
  model = bag(y ~ x + colour, train, lm, times = 2)
)

cases <- lapply(fits, function(fit) {
  classes <- "brier" %in% names(oob_error(fit))
  list(
    fit = fit,
    response = predict(fit, newdata),
    prob = if (classes) predict(fit, newdata, type = "prob"),
    members = predict(fit, newdata, type = "members"),
    oob_members = predict(fit, type = "members"),
    oob_error = oob_error(fit),
    inbag = inbag(fit)
  )
})

path <- sprintf("tests/testthat/fixtures/format-%d.rds", fits[[1]]$format)
dir.create(dirname(path), showWarnings = FALSE)
saveRDS(list(newdata = newdata, cases = cases), path, compress = "xz")
cat("Wrote", length(cases), "fits to", path, "\n")
