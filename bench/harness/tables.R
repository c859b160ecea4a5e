# The tables that the tree suites use. A problem is list(x, y, test_x, test_y),
# where x is a data frame.

split_problem <- function(x, y, test) {
  list(
    x = x[-test, , drop = FALSE], y = y[-test],
    test_x = x[test, , drop = FALSE], test_y = y[test]
  )
}

draw_column <- function(n, kind, levels) {
  switch(kind,
    continuous = ,
    missing = stats::runif(n),
    tied = sample(0:19, n, replace = TRUE) / 19,
    binary = sample(c(0, 1), n, replace = TRUE),
    factor = factor(sample(levels, n, replace = TRUE), seq_len(levels))
  )
}

# The response rises linearly in up to five predictors, as in the paper, or is
# pure noise. Classes are equal slices of it. A factor's effects follow no order
# of its levels, and "missing" hides a fifth of the cells.
simulate_problem <- function(n, p = 10, kind = "continuous", levels = 30,
                             classes = 0, noise_only = FALSE) {
  total <- n + 2000
  x <- replicate(p, draw_column(total, kind, levels), simplify = FALSE)
  names(x) <- paste0("x", seq_len(p))
  y <- stats::rnorm(total, sd = 0.5)
  for (j in seq_len(if (noise_only) 0 else min(p, 5))) {
    effect <- if (kind == "factor") stats::runif(levels)[x[[j]]] else x[[j]]
    y <- y + j * effect
  }
  if (classes > 0) y <- factor(ceiling(rank(y) * classes / total))
  if (kind == "missing") {
    x <- lapply(x, function(v) replace(v, sample(total, total / 5), NA))
  }
  split_problem(list2DF(x), y, test = n + seq_len(2000))
}

# list(x, y) for a data set of mlbench or modeldata, without the rows that lack
# a response. The response of ames is the logarithm of the price.
real_table <- function(name) {
  response <- c(
    Sonar = "Class", LetterRecognition = "lettr", DNA = "Class", Ozone = "V4",
    Soybean = "Class", ames = "Sale_Price"
  )[[name]]
  home <- new.env()
  package <- if (name == "ames") "modeldata" else "mlbench"
  utils::data(list = name, package = package, envir = home)
  data <- as.data.frame(home[[name]])
  data <- droplevels(data[!is.na(data[[response]]), ])
  y <- data[[response]]
  list(x = data[names(data) != response], y = if (name == "ames") log(y) else y)
}

real_problem <- function(name) {
  data <- real_table(name)
  rows <- length(data$y)
  split_problem(data$x, data$y, test = sample(rows, rows / 5))
}

# Each row's squared error, or whether its class is wrong.
row_losses <- function(predicted, y) {
  if (is.factor(y)) as.character(predicted) != y else (predicted - y)^2
}
