# Fails if a log of R CMD check has a finding that the package causes.

log <- commandArgs(trailingOnly = TRUE)
findings <- tools::check_packages_in_dir_details(logs = log)
findings <- findings[findings$Status %in% c("NOTE", "WARNING", "ERROR"), ]

# These two notes are about what the machine has installed.
about_machine <- paste(
  "^Packages? suggested but not available[^:]*:[^:]*$",
  "^Skipping checking math rendering: package 'V8' unavailable$",
  sep = "|"
)
expected <- findings$Status == "NOTE" & grepl(about_machine, findings$Output)

if (any(!expected)) {
  print(findings[!expected, ])
  quit(status = 1)
}
