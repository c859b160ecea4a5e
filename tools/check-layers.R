# Fails if R code uses a function or constant from a later layer than its own.

# Each layer's files in R/, by the start of their names.
layers <- list(
  input = c("bagwise-package", "input", "methods-help"),
  parts = c(
    "aggregate", "learner", "plot-style", "progress", "resample",
    "row-blocks", "sampling", "tasks"
  ),
  ensemble = c(
    "bag", "describe-sampling", "fit", "importance", "intervals", "jackknife",
    "oob", "parsnip", "predict", "statistic", "tidiers"
  ),
  analyses = c(
    "analysis", "bias-variance", "compare-sampling", "ensemble-error",
    "holdout", "linearity", "paper", "schemes", "simulation", "study", "trial",
    "tune-fraction"
  )
)

layer_of <- function(file) {
  starts <- vapply(layers, function(x) any(startsWith(basename(file), x)), NA)
  if (!any(starts)) stop("Give ", file, " a layer in tools/check-layers.R.")
  which(starts)[[1]]
}

# The top-level assignments of a file: name, file, layer and the names used.
definitions_in <- function(file) {
  code <- parse(file, keep.source = FALSE, encoding = "UTF-8")
  assignments <- Filter(function(x) is.call(x) && x[[1]] == quote(`<-`), code)
  layer <- layer_of(file)
  lapply(assignments, function(assignment) {
    list(
      name = deparse(assignment[[2]]), file = file, layer = layer,
      uses = codetools::findGlobals(as.function(list(assignment[[3]])))
    )
  })
}

definitions <- do.call(c, lapply(Sys.glob("R/*.R"), definitions_in))
names(definitions) <- vapply(definitions, function(x) x$name, "")

faults <- sprintf(
  "%s is defined twice", names(definitions)[duplicated(names(definitions))]
)
for (user in definitions) {
  used <- definitions[intersect(user$uses, names(definitions))]
  for (later in Filter(function(x) x$layer > user$layer, used)) {
    faults <- c(faults, sprintf(
      "%s (%s) uses %s (%s)", user$name, user$file, later$name, later$file
    ))
  }
}
writeLines(faults)
quit(status = as.integer(length(faults) > 0))
