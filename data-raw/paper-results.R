# Makes data/paper_results.rda with the installed package. It takes a few
# minutes. Run it from the package's root:
#
#   Rscript data-raw/paper-results.R

set.seed(2000)
seconds <- system.time(
  paper_results <- bagwise::reproduce_paper("all")
)[["elapsed"]]
message("The whole paper took ", round(seconds), " s.")

dir.create("data", showWarnings = FALSE)
save(paper_results, file = "data/paper_results.rda", compress = "xz")
