# Runs the README's example with the installed package, and saves its plot.

readme <- readLines("README.md")
fences <- grep("^```", readme)
start <- match("```r", readme)
example <- readme[(start + 1):(min(fences[fences > start]) - 1)]

png("man/figures/README-example.png", width = 1300, height = 560, res = 140)
source(exprs = parse(text = example), echo = TRUE)
invisible(dev.off())
