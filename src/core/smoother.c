#include "smoother.h"

static bool any_missing(const Points *points, size_t column) {
  const double *const x = points->x + column * points->rows;
  bool missing = false;
  for (size_t row = 0; row < points->rows; row++) {
    missing |= isnan(x[row]) != 0;
  }
  return missing;
}

const bool *find_plain_columns(const Smoother *smoother, const Queries *queries,
                               Arena *arena) {
  const size_t columns = smoother->training.columns;
  bool *const plain = arena_take(arena, columns, sizeof *plain);
  for (size_t j = 0; plain != NULL && j < columns; j++) {
    plain[j] = !smoother->factor[j] && !any_missing(&smoother->training, j) &&
               !any_missing(&queries->points, j);
  }
  return plain;
}

void copy_point(const Points *points, size_t row, double *point) {
  for (size_t j = 0; j < points->columns; j++) {
    point[j] = points->x[j * points->rows + row];
  }
}

void pack_point(const Points *points, size_t row, double *blocks,
                size_t place) {
  const size_t lane = place % BLOCK;
  double *const block = blocks + (place - lane) * points->columns;
  for (size_t j = 0; j < points->columns; j++) {
    block[j * BLOCK + lane] = points->x[j * points->rows + row];
  }
}

void record_answer(const Smoother *smoother, const Queries *queries,
                   size_t member, size_t query, const double *answer) {
  const size_t rows = queries->points.rows;
  if (queries->each != NULL) {
    for (size_t k = 0; k < smoother->outputs; k++) {
      queries->each[(k * smoother->members + member) * rows + query] =
          answer[k];
    }
    return;
  }
  // Welford's update, which a large offset in the response does not harm.
  const double share = 1.0 / ++queries->count[query];
  double spread = 0;
  for (size_t k = 0; k < smoother->outputs; k++) {
    double *const mean = &queries->mean[k * rows + query];
    const double step = answer[k] - *mean;
    *mean += step * share;
    spread += step * (answer[k] - *mean);
  }
  queries->spread[query] += spread;
}

size_t queries_per_task(size_t queries, double work, const Runner *runner) {
  enum { MOST = 1024, TASKS_FOR_THREAD = 2 };
  const size_t tasks =
      work * (double)queries < 1e6 ? 1 : TASKS_FOR_THREAD * runner->threads;
  const size_t even = queries / tasks + 1;
  return even < MOST ? even : MOST;
}
