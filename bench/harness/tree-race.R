# A race to fit one job's trees.

forests <- c("ranger", "Rborist", "randomForest")
threaded_forests <- c("ranger", "Rborist")
boosters <- c("lightgbm", "xgboost")

with_commas <- function(count) {
  format(count, big.mark = ",", scientific = FALSE)
}

fitting_entrant <- function(fitter, job) {
  entrant(fitter$fit, function(model) {
    mean(row_losses(fitter$predict(model, job$test_x), job$test_y))
  })
}

# The work that exact search needs: each split node's rows, times the predictors
# tried there. It is counted on three trees and scaled to all of them.
search_work <- function(job) {
  fit <- bagwise_fitter(utils::modifyList(job, list(trees = 3)))$fit()
  rows <- vapply(1:3, function(i) {
    nodes <- as.data.frame(member(fit, i))
    sum(nodes$size[!nodes$leaf])
  }, 0)
  mean(rows) * job$mtry * job$trees
}

# The ratio is of the formula call, which does the most. Up to 50,000 rows the
# portable kernel is timed too, and must be twice as fast as the fastest peer.
race_trees <- function(job, peers, target) {
  by_formula <- bagwise_fitter(job, formula = TRUE)
  ours <- time_ours(fitting_entrant(by_formula, job))
  by_xy <- time_ours(bagwise_fitter(job)$fit)$seconds
  portable <- NA
  if (length(job$y) <= 50000) {
    target <- c(target, portable = 2)
    portable <- time_ours(function() {
      options(bagwise.kernel = "portable")
      by_formula$fit()
    })$seconds
  }
  peers <- time_peers(lapply(peer_fitters[peers], function(fitter) {
    fitting_entrant(fitter(job), job)
  }))
  fastest <- min(peers$seconds, na.rm = TRUE)
  ratios <- c(peers$seconds / ours$seconds, portable = fastest / portable)
  c(
    list(
      trees = job$trees, threads = job$threads, "formula (s)" = ours$seconds,
      "x, y (s)" = by_xy, "portable (s)" = portable,
      ns = 1e9 * ours$seconds * job$threads / search_work(job)
    ),
    peer_cells(peers, ours$error),
    judge_ratios(fastest / ours$seconds, ratios, target)
  )
}

# A case for each thread count. `problem` and `...` go to tree_job(), and are
# evaluated only inside a case that runs.
tree_case <- function(name, problem, peers, target, ..., threads = 1) {
  for (count in threads) {
    case(name, {
      race_trees(tree_job(problem, ..., threads = count), peers, target)
    })
  }
}
