# Fails if a log of R CMD check has a finding that the package causes.

log <- commandArgs(trailingOnly = TRUE)
findings <- tools::check_packages_in_dir_details(logs = log)
findings <- findings[findings$Status %in% c("NOTE", "WARNING", "ERROR"), ]

# Suggested packages are left out on purpose in one of the checks.
expected <- findings$Status == "NOTE" &
  grepl("^Packages? suggested but not available", findings$Output)

if (any(!expected)) {
  print(findings[!expected, ])
  quit(status = 1)
}
