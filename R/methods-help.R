#' Algorithms and formulas
#'
#' What bagwise computes, in one notation. There are \eqn{n} rows, resamples of
#' \eqn{m} rows, and \eqn{B} members. Other pages define the learners
#' ([learner_tree()], [learner_linear()], [learner_knn()], [learner_nnet()]),
#' standard errors and intervals ([bagwise-intervals]), and how data is read
#' ([bagwise-data]).
#'
#' # Bagging
#'
#' For each member \eqn{b}, [bag()] and [bag_statistic()]:
#'
#' 1. Take a seed from R's random number generator. The member's randomness
#'    comes from that alone, so threads and workers change no result.
#' 2. Draw `m = round(fraction * n)` rows with equal probabilities, with or
#'    without replacement. Row \eqn{i} is drawn \eqn{N_{ib}}{N[i, b]} times,
#'    which [inbag()] returns. Case weights enter the loss, not the draw.
#' 3. Fit the learner to those rows, or compute the statistic, giving
#'    \eqn{t_b}.
#'
#' By default the result is the mean \eqn{\bar t}{tbar} of the \eqn{t_b}. For
#' classes each \eqn{t_b} is a vector of probabilities, and every square below
#' is summed over the classes, which gives the Brier score. [bag()] defines the
#' other aggregates, and `strata` and `groups`.
#'
#' # Sampling schemes
#'
#' | | with replacement | without |
#' | --- | --- | --- |
#' | Coefficient k | 1/m | (n - m)/(m(n - 1)) |
#' | Chance p that a row is left out | (1 - 1/n)^m | 1 - m/n |
#'
#' Given the data, a resample's mean has variance
#' \eqn{k \hat\sigma^2}{k * sigma^2}, where \eqn{\hat\sigma^2}{sigma^2} is the
#' data's variance with divisor \eqn{n}. Drawing \eqn{m} rows with replacement
#' has the same \eqn{k} as drawing \eqn{nm/(n + m - 1)} without, so the
#' bootstrap matches half-sampling. [describe_sampling()] gives these figures.
#'
#' Bagging moves a smooth statistic \eqn{\hat\theta}{theta} by \eqn{(n - 1) k}
#' times the leading term of its bias. So the debiased estimate of
#' [bag_statistic()] is
#'
#' \deqn{\hat\theta - \frac{\bar t - \hat\theta}{(n - 1) k}.}{
#' theta - (tbar - theta) / ((n - 1) * k).}
#'
#' # Out-of-bag error
#'
#' Row \eqn{i} is predicted by the members with \eqn{N_{ib} = 0}{N[i, b] = 0}.
#' [oob_error()] is the weighted mean loss of those predictions. It describes an
#' ensemble of about \eqn{Bp} members.
#'
#' If those members' errors at a row are \eqn{e_1, \dots, e_r}{e_1, ..., e_r},
#' with \eqn{r \ge 2}{r >= 2}, then [ensemble_error()] averages over the rows
#'
#' \deqn{v = \frac{\sum e_j^2}{r}, \qquad
#' c = \frac{(\sum e_j)^2 - \sum e_j^2}{r (r - 1)}.}{
#' v = sum(e^2) / r,   c = (sum(e)^2 - sum(e^2)) / (r * (r - 1)).}
#'
#' The mean of \eqn{B} members has mean squared error \eqn{c + (v - c)/B}, which
#' is [ensemble_mse()]. [tune_fraction()] minimises \eqn{c}, which does not
#' depend on how many members left a row out.
#'
#' [var_importance()] is the mean over members of the rise in a member's own
#' out-of-bag loss when a variable is shuffled among its out-of-bag rows.
#'
#' # Bias and variance
#'
#' In a simulation, each of \eqn{R} trials draws a data set and makes an error
#' \eqn{e_r} against the truth at a test point. [decompose_bias_variance()]
#' averages over the test points
#'
#' \deqn{V = \frac{\sum (e_r - \bar e)^2}{R - 1}, \qquad
#' \mathrm{bias}^2 = \bar e^2 - \frac{V}{R}.}{
#' V = sum((e - mean(e))^2) / (R - 1),   bias2 = mean(e)^2 - V / R.}
#'
#' Both are unbiased, and they add up to the mean squared error. With \eqn{W}
#' the mean variance between the members of one ensemble, \eqn{V - W/B} is the
#' variance of an endless ensemble. Standard errors come from leaving out one
#' trial at a time, and from the variation between test points.
#' [compare_sampling()] does the same to the paired difference of two schemes.
#'
#' For the misclassification rate, let \eqn{\pi}{pi} hold the true class
#' probabilities and \eqn{q} the distribution of the predicted class. Call the
#' most probable class under each of them *best* and *mode*. The noise, bias and
#' variance are the three terms of
#'
#' \deqn{1 - \pi \cdot q = (1 - \pi_{best}) + (\pi_{best} - \pi_{mode}) +
#' (\pi_{mode} - \pi \cdot q).}{
#' 1 - sum(pi * q) =
#'   (1 - pi[best]) + (pi[best] - pi[mode]) + (pi[mode] - sum(pi * q)).}
#'
#' On one real data set, fits to two disjoint parts predict \eqn{f} and \eqn{f'}
#' for a third. The variance is the mean of \eqn{(f - f')^2 / 2}, and the mean
#' of \eqn{(y - f)(y - f')} is the squared bias plus the noise.
#'
#' # Linear and nonlinear parts
#'
#' The variance of an estimator \eqn{T} that ignores the order of its rows is a
#' sum \eqn{V_1 + V_2 + \dots}{V_1 + V_2 + ...} of what rows contribute singly,
#' in pairs, and so on. The linear part is
#'
#' \deqn{V_1 = n \mathrm{Var}\, E(T \mid \mathrm{first\ row}),}{
#' V_1 = n * Var(E(T | first row)),}
#'
#' and [decompose_linearity()] says how it is bounded. With \eqn{V_j(m)} for the
#' estimator on \eqn{m} rows, endless bagging without replacement has variance
#'
#' \deqn{\sum_{j=1}^m V_j(m) \frac{m (m - 1) \cdots (m - j + 1)}{
#' n (n - 1) \cdots (n - j + 1)},}{
#' sum over j of V_j(m) * choose(m, j) / choose(n, j),}
#'
#' so order \eqn{j} is damped by about \eqn{(m/n)^j}.
#'
#' @references Friedman, J. H. and Hall, P. (2007). On bagging and nonlinear
#'   estimation. *Journal of Statistical Planning and Inference* 137, 669-683.
#'
#'   Goodfellow, I., Bengio, Y. and Courville, A. (2016). *Deep Learning*,
#'   section 7.11. MIT Press.
#' @seealso `vignette("why-bagging-works")`, `vignette("how-many-members")` and
#'   `vignette("half-sampling")` show these formulas at work.
#' @examples
#' # The out-of-bag error, and v and c, from their definitions
#' set.seed(1)
#' fit <- bag(mpg ~ ., mtcars)
#' errors <- predict(fit, mtcars, type = "members") - mtcars$mpg
#' errors[inbag(fit) > 0] <- NA
#' c(by_hand = mean(rowMeans(errors, na.rm = TRUE)^2), oob_error(fit))
#'
#' r <- rowSums(!is.na(errors))
#' squares <- rowSums(errors^2, na.rm = TRUE)
#' products <- rowSums(errors, na.rm = TRUE)^2 - squares
#' c(v = mean(squares / r), c = mean(products / (r * (r - 1))))
#' unlist(ensemble_error(fit)[c("v", "c")])
#' @name bagwise-methods
NULL
