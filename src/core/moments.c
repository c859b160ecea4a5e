#include "portability.h"

#include "moments.h"

#include <math.h>

typedef struct {
  const double *x;
  size_t columns;
  const Bag *bags;
  double *mean, *variance, *size;
} Problem;

// Values are taken relative to one of them, so that a constant column has a
// variance of exactly 0.
static void measure_column(const double *x, const uint32_t *rows,
                           const uint32_t *counts, size_t size, double *mean,
                           double *variance) {
  size_t first = 0;
  while (first < size && isnan(x[rows[first]])) {
    first++;
  }
  const double origin = first < size ? x[rows[first]] : 0;
  double draws = 0, sum = 0, squares = 0;
  for (size_t i = first; i < size; i++) {
    if (!isnan(x[rows[i]])) {
      draws += counts[i];
      sum += counts[i] * (x[rows[i]] - origin);
    }
  }
  const double shift = draws > 0 ? sum / draws : 0;
  for (size_t i = first; i < size; i++) {
    if (!isnan(x[rows[i]])) {
      const double gap = x[rows[i]] - origin - shift;
      squares += counts[i] * gap * gap;
    }
  }
  *mean = origin + shift;
  *variance = draws > 1 ? squares / (draws - 1) : 0;
}

static Status measure_bag(const void *data, size_t task, Worker *worker) {
  const Problem *const problem = data;
  const Bag *const bag = &problem->bags[task];
  const size_t length = counts_length(bag->design), n = bag->design->rows;
  if (worker->scratch == NULL) {
    worker->scratch = arena_take(&worker->arena, length + n, sizeof(uint32_t));
  }
  uint32_t *const counts = worker->scratch;
  if (counts == NULL || draw_counts(bag, counts, worker) != STATUS_OK) {
    return worker_status(worker);
  }
  uint32_t *const rows = counts + length;
  size_t size = 0, draws = 0;
  for (uint32_t row = 0; row < n; row++) {
    const uint32_t count = counts[row];
    rows[size] = row;
    counts[size] = count;
    size += count > 0;
    draws += count;
  }
  problem->size[task] = (double)draws;
  for (size_t j = 0; j < problem->columns && !worker_cancelled(worker); j++) {
    const size_t cell = task * problem->columns + j;
    measure_column(problem->x + j * n, rows, counts, size, &problem->mean[cell],
                   &problem->variance[cell]);
  }
  return worker_status(worker);
}

Status column_moments(const double *x, size_t columns, const Bag *bags,
                      size_t count, double *mean, double *variance,
                      double *size, const Runner *runner) {
  const Problem problem = {x, columns, bags, mean, variance, size};
  const double each =
      drawing_work(bags) + 2 * (double)columns * bags->design->rows;
  const Job job = {measure_bag, &problem, count, each * (double)count, false};
  return run_job(&job, runner);
}
