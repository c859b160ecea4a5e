# Repeats every .Call() of a small session with a garbage collection at each
# allocation, which exposes an object that C did not protect.

library(bagwise)
package <- asNamespace("bagwise")
unreached <- names(getDLLRegisteredRoutines("bagwise")$.Call)

call_twice <- function(routine, ...) {
  expected <- .Call(routine, ...)
  gctorture(TRUE)
  on.exit(gctorture(FALSE))
  result <- .Call(routine, ...)
  gctorture(FALSE)
  if (!identical(result, expected)) stop(routine$name, " differs.")
  unreached <<- setdiff(unreached, routine$name)
  result
}

# Byte code would call the real .Call() regardless.
invisible(compiler::enableJIT(0))
shadow <- list2env(list(.Call = call_twice), parent = package)
for (home in list(package, package$.__S3MethodsTable__.)) {
  for (name in ls(home)) {
    caller <- home[[name]]
    if (is.function(caller) && ".Call" %in% all.names(body(caller))) {
      unlockBinding(name, home)
      home[[name]] <- as.function(as.list(caller), envir = shadow)
    }
  }
}

set.seed(1)
flowers <- iris[seq(1, 150, by = 3), ]
flowers$Sepal.Width[1:5] <- NA
learners <- list(
  learner_tree(min_leaf = 2), learner_linear(), learner_knn(), learner_kernel(1)
)
for (formula in c(Sepal.Length ~ ., Species ~ .)) {
  for (learner in learners) {
    fit <- bag(formula, flowers, learner = learner, times = 3)
    predict(fit, flowers)
    predict(fit, flowers, type = "members")
  }
}
fit <- bag(mpg ~ ., mtcars, times = 200, weights = wt, strata = am)
invisible(list(
  predict(fit, mtcars, type = "leaf"), var_importance(fit), inbag(fit),
  predict(fit, mtcars[1:2, ], se.fit = TRUE),
  bag(mpg ~ wt, mtcars, learner = lm, times = 2),
  bag_statistic(mtcars, function(cars) mean(cars$mpg), times = 2),
  bag_statistic(1:3, mean, exact = TRUE)
))

# The two ways in which C calls back into R: progress, and an error.
large <- data.frame(x = runif(5000), y = runif(5000))
invisible(capture.output(
  type = "message", fit <- bag(y ~ x, large, times = 20, progress = TRUE)
))
damaged <- tryCatch(
  {
    gctorture(TRUE)
    .Call(package$ffi_resample_counts, list())
  },
  bagwise_error = function(error) TRUE,
  finally = gctorture(FALSE)
)
stopifnot(isTRUE(damaged))

if (length(unreached) > 0) {
  stop("Make tools/gctorture.R reach ", toString(unreached), ".")
}
