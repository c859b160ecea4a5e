# A profile that gives R CMD check an empty repository in place of CRAN and
# Bioconductor, so that no look-up needs the internet.

local({
  folder <- file.path(tempdir(), "repository")
  for (part in c("src/contrib", "web/packages")) {
    dir.create(file.path(folder, part), recursive = TRUE)
  }
  file.create(file.path(folder, "src/contrib/PACKAGES"))
  saveRDS(
    cbind(Package = character(), Maintainer = character()),
    file.path(folder, "web/packages/packages.rds")
  )
  url <- paste0("file://", folder)
  options(repos = c(CRAN = url, BioCsoft = url, BioCann = url, BioCexp = url))
  Sys.setenv(R_CRAN_WEB = url)
})
