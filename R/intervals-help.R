#' Standard errors and intervals
#'
#' What `se.fit` and `interval` mean in [predict.bagwise_fit()]. They work for
#' every learner, under both sampling schemes and at any fraction.
#'
#' | call | covers |
#' | --- | --- |
#' | `interval = "confidence"` | The ensemble's expectation |
#' | `interval = "prediction"` | A new response |
#'
#' The ensemble's expectation is its mean prediction over training sets like
#' yours. **It is not the true function**: the two differ by the learner's
#' bias, which no resampling of one data set can show. Both kinds of interval
#' keep their level on average over new rows, not at each row alone. A row's
#' result does not depend on the other rows of `newdata`.
#'
#' # Standard errors
#'
#' Take \eqn{B} members of an ensemble on \eqn{n} rows, whose predictions for a
#' new row have mean \eqn{t} and variance \eqn{w}. Let \eqn{t_i} be the mean of
#' those that left out training row \eqn{i}, which each does with the scheme's
#' own probability \eqn{p} (see [describe_sampling()]). The jackknife's variance
#' of an endless ensemble is
#'
#' \deqn{V = \frac{n - 1}{n} \sum_i (t_i - t)^2 = s \, \frac{1 - p}{p} \, w,}{
#' V = (n - 1)/n * sum((t_i - t)^2) = s * w * (1 - p)/p,}
#'
#' where the share \eqn{s} lies between 0 and 1. The squared standard error is
#' \eqn{V + w/B}, whose second term is the cost of having only \eqn{B} members.
#'
#' A row's own estimate of \eqn{s}, once rid of its Monte Carlo bias, still has
#' a Monte Carlo error of about \eqn{\sqrt{2n}/B}{sqrt(2n)/B}. Unless there are
#' several members for each training row, that swamps it. So:
#'
#' 1. The mean share of the training rows is estimated from their out-of-bag
#'    members. It is raised by half its Monte Carlo standard error, and to no
#'    less than a whole one.
#' 2. The row's own share is weighed against that by their precisions, taking
#'    true shares to vary between rows by 30% of their mean. Half of the
#'    standard deviation that remains is added, and the result is at most 1.
#' 3. The standard error is raised by the ratio of Student's 97.5% point to the
#'    normal one, which matters only with few members or few groups.
#'
#' So the noise is in the standard error itself, and the confidence interval is
#' the prediction plus or minus a normal quantile times it. As members are added
#' it tends to the jackknife's. It errs on the wide side for deep trees, whose
#' variance the jackknife overstates, and with few members; [add_members()]
#' mends the second.
#'
#' The constants were set by simulation. For class probabilities the two halves
#' are quarters.
#'
#' Where all members agree, \eqn{w} is taken as if one of them had differed by a
#' typical amount. A standard error is 0 only if the members also agree on every
#' training row, as for a constant response, and `NA` only where the prediction
#' is. Without `newdata`, each row's standard error is that of its out-of-bag
#' prediction.
#'
#' For a class probability the interval is made for `asin(sqrt(p))` and turned
#' back. It stays within 0 and 1, and has some width even at those ends: fully
#' grown trees rest each probability on a few rows, which may agree by chance.
#'
#' # Designs
#'
#' With `groups` the jackknife leaves out whole groups. With `strata` it works
#' within each stratum, at that stratum's own \eqn{p}, and describes training
#' sets that have the same number of rows in each. These are refused:
#'
#' * Fewer than 30 members, or than \eqn{17/p} (\eqn{34/p} for classes), which
#'   is about 47 (93) for the bootstrap. The error says how many to add.
#' * A design that never leaves some row out, such as a stratum of one row.
#' * Your own `resamples`, for which \eqn{p} is unknown.
#' * An `aggregate` other than `"mean"` or `"vote"`.
#'
#' # Prediction intervals
#'
#' These are for regression, under any design or `aggregate`. Shallow bagged
#' trees learn how the size of the out-of-bag residuals depends on the
#' predictors and on the prediction. Each residual is divided by those trees'
#' out-of-bag estimate of its size. The interval is the prediction plus two
#' quantiles of those ratios, times the size that the trees expect at the new
#' row. It is wider where the data is noisier, and lopsided where the noise is
#' skewed.
#'
#' A residual rests on fewer members than a new prediction does, so for a mean
#' it is first shrunk by that extra noise. Residuals count equally, whatever
#' their `weights`, and at most 20,000 are used. With `groups`, the interval is
#' for a row of a new group. A `level` needs `1 / (1 - level)` residuals.
#'
#' @examples
#' set.seed(1)
#' fit <- bag(dist ~ speed, cars, learner_tree(min_leaf = 5))
#' new <- data.frame(speed = c(8, 15, 22))
#' predict(fit, new, se.fit = TRUE)$se.fit
#' predict(fit, new, interval = "confidence")
#' predict(fit, new, interval = "prediction", level = 0.9)
#'
#' flowers <- bag(Species ~ ., iris)
#' predict(flowers, iris[71, ], type = "prob", interval = "confidence")[1, , ]
#' @name bagwise-intervals
NULL
