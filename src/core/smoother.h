#ifndef BAGWISE_SMOOTHER_H
#define BAGWISE_SMOOTHER_H

#include "distance.h"

#include <stdint.h>

#include "pool.h"

// What nearest neighbours and kernels share: members that answer with a
// weighted mean of the training rows near a query, each by its own scaling.

typedef struct {
  size_t rows, columns;
  const double *x; // column by column
} Points;

typedef struct {
  Points training;
  const bool *factor;
  const double *value;   // the response, or 1 for classes
  const int32_t *output; // the class (from 1), or 1 for regression
  const double *weight;  // case weights
  const int32_t *order;  // rows (from 1) by class, with similar ones together
  size_t outputs, members;
  const int32_t *counts; // members x rows
  const double *metric;  // columns x members: the weights of the distance
} Smoother;

// Answers go to `each` (queries x members x outputs) or, if that is NULL, into
// the running `count`, `mean` (queries x outputs) and `spread`.
typedef struct {
  Points points;
  const int32_t *order; // queries (from 1), with similar ones together
  bool out_of_bag;      // the queries are the training rows
  double *each;
  int32_t *count;
  double *mean, *spread;
} Queries;

Status average_neighbours(const Smoother *smoother, const Queries *queries,
                          double neighbours, const Runner *runner);

Status average_by_kernel(const Smoother *smoother, const Queries *queries,
                         double bandwidth, bool portable, const Runner *runner);

static inline int32_t times_drawn(const Smoother *smoother, size_t member,
                                  size_t row) {
  return smoother->counts[row * smoother->members + member];
}

static inline bool is_asked(const Smoother *smoother, const Queries *queries,
                            size_t member, size_t query) {
  return !queries->out_of_bag || times_drawn(smoother, member, query) == 0;
}

// For each column, whether it is neither a factor nor missing in any row.
const bool *find_plain_columns(const Smoother *smoother, const Queries *queries,
                               Arena *arena);

void copy_point(const Points *points, size_t row, double *point);

// Puts a row at `place` among packed blocks.
void pack_point(const Points *points, size_t row, double *blocks, size_t place);

// Members must be recorded in order for each query.
void record_answer(const Smoother *smoother, const Queries *queries,
                   size_t member, size_t query, const double *answer);

// The number of queries for one task, given the nanoseconds that each takes.
size_t queries_per_task(size_t queries, double work, const Runner *runner);

static inline size_t end_of_task(const Queries *queries, size_t chunk,
                                 size_t task) {
  const size_t end = (task + 1) * chunk;
  return end < queries->points.rows ? end : queries->points.rows;
}

#endif
