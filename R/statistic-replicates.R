# A statistic's value on each of many resamples.

# A members x values matrix. `statistic` is a function of one resample.
replicate_statistic <- function(data, statistic, bags, run) {
  list_rows <- function(members) list_bag_rows(select_bags(bags, members))
  apply_statistic(data, statistic, bags$seeds, list_rows, sum(bags$size), run)
}

# `list_rows(members)` gives those members' row numbers, about `size` for each.
# Seeding R costs far more than a cheap statistic does, so a task is a batch of
# members. The batches do not depend on the plan, and so neither do the results.
apply_statistic <- function(data, statistic, seeds, list_rows, size, run) {
  total <- length(seeds)
  width <- max(1, min(ceiling(2 * sqrt(total)), 2^20 %/% size))
  first <- seq.int(1, total, by = width)
  take <- row_taker(data)
  run_batch <- function(i, run) {
    members <- first[i]:min(first[i] + width - 1, total)
    attempt_batch(list_rows(members), take, statistic)
  }
  done <- 0
  batches <- run_tasks(
    seeds[first], run_batch, run,
    label = "Batch of resamples", init = list(),
    combine = function(batches, batch) {
      done <<- done + length(batch$values)
      if (!is.null(batch$error)) {
        stop_task(batch$error, "Resample", done + 1)
      }
      c(batches, list(batch))
    }
  )
  gather <- function(part) do.call(c, lapply(batches, `[[`, part))
  warn_tasks(gather("warnings"), "Resample", total)
  stack_values(gather("values"))
}

# The values up to the first error, and each resample's distinct warnings.
attempt_batch <- function(resamples, take, statistic) {
  values <- vector("list", length(resamples))
  warnings <- values
  i <- 0
  note <- function(condition) {
    warnings[[i]] <<- union(warnings[[i]], conditionMessage(condition))
    tryInvokeRestart("muffleWarning")
  }
  tryCatch(
    {
      withCallingHandlers(
        for (i in seq_along(resamples)) {
          values[i] <- list(statistic(take(resamples[[i]])))
        },
        warning = note
      )
      list(values = values, warnings = unlist(warnings))
    },
    error = function(error) list(values = values[seq_len(i - 1)], error = error)
  )
}

# A function of row numbers that gives those rows of `data`. `[` on a data frame
# spends most of its time on making row names unique, so plain ones bypass it.
row_taker <- function(data) {
  if (length(dim(data)) < 2) {
    return(function(rows) data[rows])
  }
  plain <- is.data.frame(data) &&
    all(class(data) %in% c("data.frame", "tbl", "tbl_df")) &&
    all(vapply(data, function(column) is.null(dim(column)), NA))
  if (!plain) {
    return(function(rows) data[rows, , drop = FALSE])
  }
  columns <- unclass(data)
  shape <- attributes(data)
  shape$row.names <- NULL
  function(rows) {
    taken <- lapply(columns, `[`, rows)
    attributes(taken) <- c(shape, list(row.names = c(NA, -length(rows))))
    taken
  }
}

# Checks a list of the statistic's results and makes each a row of a matrix.
# `place(i)` says where the i-th came from.
stack_values <- function(values, place = function(i) paste("resample", i)) {
  refuse <- function(i, got, advice = "") {
    stop_bagwise(
      "statistic", "The statistic returned ", got, " on ", place(i), ".", advice
    )
  }
  is_numbers <- function(value) is.numeric(value) || is.logical(value)
  flat <- unlist(values, recursive = FALSE)
  count <- lengths(values)
  if (!is_numbers(flat) || !is_numbers(values[[1]]) || any(count == 0)) {
    i <- which(!vapply(values, is_numbers, NA) | count == 0)[1]
    refuse(i, describe_value(values[[i]]), " It must return numbers.")
  }
  width <- count[1]
  if (any(count != width)) {
    i <- which(count != width)[1]
    refuse(i, paste0(
      count_of(width, "value"), " on ", place(1), " but ", count[i]
    ), " It must always return as many.")
  }
  owner <- function(faulty) (which(faulty)[1] - 1) %/% width + 1
  if (anyNA(flat)) {
    refuse(
      owner(is.na(flat)), format(flat[is.na(flat)][[1]]),
      " It must have a value on every resample, and cope with any NA in them."
    )
  }
  # A lone value's name often tells which row it came from, and may well vary.
  renamed <- if (width > 1) names(flat) != names(flat)[seq_len(width)]
  if (any(renamed)) {
    refuse(
      owner(renamed), paste0("one set of names on ", place(1), " but another"),
      " Return the values in a fixed order, or unname() them."
    )
  }
  labels <- value_labels(values[[1]])
  matrix(
    as.double(flat),
    ncol = width, byrow = TRUE,
    dimnames = if (!is.null(labels)) list(NULL, labels)
  )
}

# The cells of a matrix, such as cor()'s, are labelled "row:column".
value_labels <- function(value) {
  margins <- dimnames(value)
  if (is.matrix(value) && sum(lengths(margins) > 0) == 2) {
    return(c(outer(margins[[1]], margins[[2]], paste, sep = ":")))
  }
  names(value)
}
