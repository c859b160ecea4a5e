#' Least squares and ridge regression
#'
#' A linear model in the formula's terms, interactions included. It is several
#' times quicker than `learner = lm`, and keeps rows with missing values.
#'
#' Each member minimises the weighted sum of squared residuals plus `lambda`
#' times the sum of the squared coefficients of its standardised predictors, as
#' `MASS::lm.ridge()` does. The intercept is not penalised, and the weights are
#' scaled to a mean of 1. [coef()] is on the scale of the data.
#'
#' * A factor, ordered or not, has an indicator for each level but its first. A
#'   member abstains on rows with a level that its resample lacked.
#' * A missing value takes its column's mean in the member's resample.
#' * A column that is constant in a resample, or with `lambda = 0` collinear
#'   with earlier ones, is left out of that member.
#' * For classes, it fits the indicator of each class. The fitted values are cut
#'   off at 0 and scaled to sum to 1.
#'
#' A model may have up to 2,000 coefficients, or any number on up to 2,000 rows.
#'
#' @param lambda A number, at least 0: the ridge penalty. 0 is least squares.
#' @return A learner: a list of class `bagwise_learner`. For its fits,
#'   [member()] returns a list with the member's `coefficients`.
#' @family learners
#' @export
#' @examples
#' set.seed(1)
#' coef(bag(mpg ~ wt * hp, mtcars, learner = learner_linear()))
#'
#' oob_error(bag(mpg ~ ., mtcars, learner = learner_linear()))
#' oob_error(bag(mpg ~ ., mtcars, learner = learner_linear(lambda = 10)))
learner_linear <- function(lambda = 0) {
  lambda <- check_number(lambda, min = 0)
  label <- if (lambda > 0) "ridge regression" else "least squares"
  new_learner("linear", label, list(lambda = lambda))
}

# As in lm(), a factor in a term loses its first level if the model also has the
# term without that factor.
linear_plan <- function(blueprint) {
  terms <- c(as.list(blueprint$main_effects), blueprint$interactions)
  keys <- vapply(terms, paste, "", collapse = " ")
  if (blueprint$intercept) {
    keys <- c(keys, "")
  }
  lapply(terms, function(columns) {
    codes <- lapply(columns, function(column) {
      count <- length(blueprint$levels[[column]])
      if (count > 0) {
        rest <- paste(setdiff(columns, column), collapse = " ")
        first <- if (rest %in% keys && count > 1) 2 else 1
        # All the levels of one factor stand in for an intercept.
        if (rest == "") keys <<- union(keys, "")
        first:count
      }
    })
    list(columns = columns, codes = codes)
  })
}

linear_names <- function(plan, blueprint) {
  unlist(lapply(plan, function(term) {
    parts <- Map(function(column, codes) {
      paste0(blueprint$names[column], blueprint$levels[[column]][codes])
    }, term$columns, term$codes)
    Reduce(function(left, right) c(outer(left, right, paste, sep = ":")), parts)
  }))
}

check_linear_size <- function(coefficients, rows, most = 2000) {
  if (min(coefficients, rows) > most) {
    stop_bagwise(
      "limit",
      "The linear model has ", format_count(coefficients), " coefficients, ",
      "and on more than ", format_count(most), " rows the limit is ",
      format_count(most), ". Use fewer predictors or levels."
    )
  }
}

#' @rawNamespace S3method(fit_members, bagwise_linear, fit_linear_members)
fit_linear_members <- function(learner, task, bag_sets, run) {
  blueprint <- task$blueprint
  check_finite_columns(task$x, blueprint, learner)
  plan <- linear_plan(blueprint)
  check_linear_size(design_width(plan), nrow(task$x))
  design <- design_matrix(task$x, plan)
  terms <- c("(Intercept)", linear_names(plan, blueprint))
  factors <- which(lengths(blueprint$levels) > 0)
  lapply(bag_sets, function(bags) {
    solved <- solve_linear(design, task, bags, learner$settings$lambda, run)
    lapply(seq_along(bags$seeds), function(i) {
      member <- list(
        coefficients = matrix(
          solved$coefficients[, , i], length(terms),
          dimnames = list(terms, blueprint$classes)
        ),
        centre = solved$centre[, i], intercept = blueprint$intercept,
        seed = bags$seeds[i]
      )
      if (length(factors) > 0) {
        rows <- which(member_counts(bags, i) > 0)
        member$absent <- absent_codes(task$x, rows, factors, blueprint)
        member$masked <- masked_terms(plan, member$absent)
      }
      member
    })
  })
}

# The coefficients that do not mean what they do in other members, because the
# resample lacked the first level of a factor.
masked_terms <- function(plan, absent) {
  rebased <- absent$columns[vapply(absent$codes, min, 0L) == 1]
  uses <- vapply(plan, function(term) {
    any(term$columns %in% rebased & vapply(term$codes, min, 0, Inf) > 1)
  }, NA)
  if (!any(uses)) {
    return(NULL)
  }
  columns <- lapply(plan, `[[`, "columns")
  entangled <- unlist(columns[uses])
  affected <- vapply(columns, function(term) all(term %in% entangled), NA)
  which(c(TRUE, rep(affected, term_widths(plan))))
}

#' @rawNamespace S3method(member_predictor, bagwise_linear, linear_predictor)
linear_predictor <- function(learner, x, blueprint, run) {
  check_finite_columns(x, blueprint, learner)
  design <- design_matrix(x, linear_plan(blueprint))
  gaps <- if (anyNA(design)) is.na(design) + 0
  if (!is.null(gaps)) design[gaps == 1] <- 0
  function(member, rows) {
    coefficients <- usable_coefficients(member)
    slopes <- coefficients[-1, , drop = FALSE]
    values <- if (length(rows) < nrow(design) / 4) {
      design[rows, , drop = FALSE] %*% slopes
    } else {
      block_of(design %*% slopes, rows)
    }
    if (!is.null(gaps)) {
      values <- values + block_of(gaps, rows) %*% (slopes * member$centre)
    }
    values <- shift_columns(values, -coefficients[1, ])
    if (!is.null(blueprint$classes)) {
      # The floor keeps a row of zeros, as with no intercept, from giving 0 / 0.
      values <- pmax(values, .Machine$double.xmin)
      values <- values / rowSums(values)
    }
    abstain(values, member$absent, x, rows)
  }
}

usable_coefficients <- function(member) {
  coefficients <- unname(member$coefficients)
  coefficients[is.na(coefficients)] <- 0
  coefficients
}

# Where every member is linear in every row, so is their mean, and their spread
# is a quadratic form: the work does not grow with the members.
#' @rawNamespace S3method(average_members, bagwise_linear, average_linear)
average_linear <- function(learner, members, x, blueprint, run, bags = NULL) {
  abstains <- function(member) length(member$absent$columns) > 0
  if (!is.null(bags) || !is.null(blueprint$classes) || anyNA(x) ||
        any(vapply(members, abstains, NA))) {
    return(average_members.default(learner, members, x, blueprint, run, bags))
  }
  check_finite_columns(x, blueprint, learner)
  design <- cbind(rep(1, nrow(x)), design_matrix(x, linear_plan(blueprint)))
  each <- do.call(cbind, lapply(members, usable_coefficients))
  mean <- rowMeans(each)
  root <- qr.R(qr(t(each - mean), tol = 0))
  list(
    count = rep(length(members), nrow(x)), mean = design %*% mean,
    spread = rowSums(tcrossprod(design, root)^2)
  )
}

#' @rawNamespace S3method(present_member, bagwise_linear, present_linear)
present_linear <- function(learner, member, task, counts) {
  values <- member$coefficients
  if (!member$intercept) values <- values[-1, , drop = FALSE]
  if (ncol(values) == 1) values <- stats::setNames(c(values), rownames(values))
  list(coefficients = values)
}

#' @rawNamespace S3method(member_coefficients, bagwise_linear, linear_coef)
linear_coef <- function(learner, member) {
  member$coefficients[member$masked, ] <- NA
  values <- present_linear(learner, member)$coefficients
  if (is.matrix(values)) flatten_coefficients(values) else values
}
