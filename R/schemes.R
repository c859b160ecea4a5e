# Tables of sampling schemes, with columns `replace` and `fraction`.

# Every `fraction` under every `replace`; NULL is each scheme's own default.
cross_schemes <- function(replace, fraction) {
  if (!is.logical(replace) || length(replace) == 0) {
    stop_argument("replace", "TRUE, FALSE or both", replace)
  }
  tables <- lapply(unique(replace), function(one) {
    scheme <- check_scheme(one, fraction)
    data.frame(replace = one, fraction = unique(unname(scheme$fraction)))
  })
  do.call(rbind, tables)
}

half_and_bootstrap <- function() {
  cross_schemes(c(FALSE, TRUE), NULL)
}

# Refuses a wrong size before any trial starts.
check_bagging <- function(n, schemes, times) {
  check_count(n, min = 2, max = limits$rows)
  check_count(times, max = limits$members)
  Map(resample_size, n, schemes$fraction, schemes$replace)
  invisible()
}

draw_bag_sets <- function(n, times, schemes, strata = NULL, groups = NULL) {
  Map(
    function(replace, fraction) {
      draw_bags(n, times, replace, fraction, strata, groups)
    },
    schemes$replace, schemes$fraction
  )
}

# Binds a row of figures for the unbagged estimator and one for each scheme.
estimator_table <- function(schemes, rows) {
  data.frame(
    estimator = c("unbagged", rep("bagged", nrow(schemes))),
    replace = c(NA, schemes$replace), fraction = c(NA, schemes$fraction),
    do.call(rbind, rows)
  )
}

replacement_label <- function(replace) {
  ifelse(replace, "With replacement", "Without replacement")
}

# A name for each row of an estimator_table().
estimator_labels <- function(table) {
  labels <- paste(
    signif(table$fraction, 3), ifelse(table$replace, "with", "without")
  )
  labels[which(table$replace & table$fraction == 1)] <- "bootstrap"
  labels[which(!table$replace & table$fraction == 0.5)] <- "halves"
  labels[table$estimator == "unbagged"] <- "unbagged"
  labels
}

explain_labels <- function(table) {
  if (any(grepl("with", estimator_labels(table)))) {
    "A number is the sampling fraction, with or without replacement."
  }
}
