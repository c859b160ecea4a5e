#' Add members to an ensemble
#'
#' Fits more members to the same data under the same design, and leaves the
#' existing ones as they are. Fitting 100 members and adding 50 straight away
#' gives the same ensemble as fitting 150.
#'
#' @param fit A fit from [bag()].
#' @param times A whole number: how many members to add.
#' @param resamples For a fit made with `resamples`, and in place of `times`: a
#'   list with a vector of row numbers for each new member.
#' @inheritParams bag
#' @return An object of class `bagwise_fit`, with its out-of-bag predictions
#'   brought up to date.
#' @examples
#' set.seed(1)
#' fit <- bag(mpg ~ ., mtcars, times = 10)
#' oob_error(fit)
#' oob_error(add_members(fit, 190))
#' @export
add_members <- function(fit, times = 100, resamples = NULL, threads = NULL,
                        progress = NULL) {
  check_fit(fit)
  run <- new_run(threads, progress)
  check_count(times)
  bags <- fit$bags
  if (is.null(resamples) != is.null(bags$resamples)) {
    stop_bagwise(
      "design",
      "`resamples` must be given if the fit was made with `resamples`, and ",
      "only then."
    )
  }
  call <- fit$call
  if (!is.null(resamples)) {
    call$resamples <- call(
      "c", call$resamples, strip_objects(substitute(resamples))
    )
    resamples <- own_resamples(resamples, fit$task, times, names(match.call()))
    times <- length(resamples)
    bags$resamples <- c(bags$resamples, resamples)
  }
  total <- length(bags$seeds) + as.double(times)
  check_limit("members", total, "The ensemble")
  added <- length(bags$seeds) + seq_len(times)
  bags$seeds <- c(bags$seeds, draw_seeds(times))

  bag_sets <- list(select_bags(bags, added))
  members <- fit_members(fit$learner, fit$task, bag_sets, run)[[1]]
  call$times <- total
  new_fit(
    fit$task, fit$learner, bags, c(fit$members, members), run, fit$aggregate,
    fit$fraction, if (is.call(call)) call
  )
}
