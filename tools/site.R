# Builds the pkgdown site in docs/, without the internet.

options(pkgdown.internet = FALSE)
pkgdown::build_site(new_process = FALSE, preview = FALSE)
