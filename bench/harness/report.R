# A suite's results as Markdown, and their place in the results file.

format_cell <- function(value) {
  if (is.na(value)) {
    return("")
  }
  if (is.logical(value)) {
    return(if (value) "yes" else "no")
  }
  if (is.numeric(value)) {
    if (abs(value) < 1000) value <- signif(value, 3) else value <- round(value)
    return(format(value, big.mark = ",", scientific = 4))
  }
  gsub("[|\n]", " ", value)
}

# Every row's columns, each new one ahead of the first that follows it.
table_columns <- function(rows) {
  columns <- character()
  for (row in rows) {
    place <- length(columns)
    for (name in rev(names(row))) {
      if (!name %in% columns) columns <- append(columns, name, place)
      place <- match(name, columns) - 1
    }
  }
  columns
}

section_markdown <- function(section) {
  if (length(section$rows) == 0) {
    return(character())
  }
  columns <- table_columns(section$rows)
  cells <- t(vapply(section$rows, function(row) row[columns], columns))
  cells[is.na(cells)] <- ""
  cells[cells == "no" & columns[col(cells)] == "met"] <- "**missed**"
  used <- colSums(cells != "") > 0
  cells <- apply(rbind(columns, "---", cells)[, used, drop = FALSE], 2, format)
  c(
    paste("###", section$title), "",
    if (length(section$notes) > 0) c(strwrap(section$notes, 100), ""),
    paste("|", apply(cells, 1, paste, collapse = " | "), "|"), ""
  )
}

describe_hardware <- function() {
  cpu <- if (file.exists("/proc/cpuinfo")) readLines("/proc/cpuinfo")
  model <- sub(".*: ", "", grep("^model name", cpu, value = TRUE))
  words <- unlist(strsplit(grep("^flags", cpu, value = TRUE), " "))
  toString(c(
    unique(model), toupper(intersect(c("avx2", "avx512f"), words)),
    paste(parallel::detectCores(), "cores"), R.version$platform
  ))
}

suite_markdown <- function(suite) {
  packages <- c("bagwise", suite$packages)
  versions <- vapply(packages, getNamespaceVersion, "")
  rows <- do.call(c, lapply(suite$sections, function(x) x$rows))
  met <- vapply(rows, function(row) row["met"], "")
  about <- sprintf(
    "`make bench SUITE=%s` took %.0f s on %s, with R %s, %s.",
    suite$name, suite$seconds, describe_hardware(), getRversion(),
    toString(paste(packages, versions))
  )
  tally <- sprintf(
    "Targets met: %d of %d.", sum(met %in% "yes"), sum(met %in% c("yes", "no"))
  )
  c(
    paste("##", suite$name), "", strwrap(paste(about, tally), 100), "",
    unlist(lapply(suite$sections, section_markdown))
  )
}

# Replaces the suite's own part of the file and keeps the rest.
record_suite <- function(suite, path) {
  lines <- readLines(path)
  parts <- split(lines, cumsum(startsWith(lines, "## ")))
  names(parts) <- vapply(parts, function(part) part[1], "")
  parts[[paste("##", suite$name)]] <- suite_markdown(suite)
  writeLines(unlist(c(parts[1], parts[-1][order(names(parts)[-1])])), path)
}
