#' The experiments of Friedman and Hall, at full size
#'
#' The value of `set.seed(2000); reproduce_paper("all")`: 100 trials of each
#' experiment, with 50 members of 50 leaves.
#'
#' All eight values of Table 1 are within 6% of print; the furthest is the
#' bootstrap on the piecewise target at n = 5,000, which is 5.5% low. The
#' unbagged variances at n = 5,000 and 50,000 are within 10%. Each result's
#' `$comparison` has the figures.
#'
#' The unbagged values for the piecewise target at n = 500 do not reproduce: the
#' variance is over twice the printed 0.244, and the squared bias is lower than
#' printed. The unbagged squared bias at n = 5,000 is lower too. The paper does
#' not say that it removes variance / 100 from its squared bias, as is done
#' here, and for a bias this small that term matters.
#'
#' In Figure 1 the variance without replacement is U-shaped, and with
#' replacement it falls and then levels off. The left arms are mostly the cost
#' of having only 50 members: `member_covariance`, the variance of an infinite
#' ensemble, does not rise towards small fractions. In Figure 3 a larger
#' fraction lowers bias and raises variance. In Figure 8 it raises both, as it
#' does in Figures 6 and 7 from a fraction of 0.2.
#'
#' @format A named list of ten results of [reproduce_paper()]: `table1`, and
#'   `figure1` to `figure9`.
#' @source Simulated by this package. The printed values are from the draft of
#'   January 2000 of Friedman, J. H. and Hall, P., *On bagging and nonlinear
#'   estimation*.
#' @examples
#' paper_results$table1
#' plot(paper_results$figure6)
#' as.data.frame(paper_results$figure1)[c("replace", "fraction", "variance")]
"paper_results"
