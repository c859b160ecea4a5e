library(testthat)
library(bagwise)

test_check("bagwise")
