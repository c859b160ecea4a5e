#ifndef BAGWISE_RESAMPLE_H
#define BAGWISE_RESAMPLE_H

#include <stddef.h>

#include "pool.h"
#include "random.h"

// How resamples are drawn. Units (rows, or groups of rows) are numbered from 1,
// stratum by stratum.
typedef struct {
  uint32_t rows;
  uint32_t units;
  uint32_t strata;
  const int32_t *pool; // units in each stratum
  const int32_t *size; // units drawn from each stratum
  const int32_t *unit; // each row's unit; NULL if rows are units, in order
  bool replace;
} Design;

// One member's resample: drawn from the seed, unless `listed` gives its rows
// (numbered from 1).
typedef struct {
  const Design *design;
  uint64_t seed;
  const int32_t *listed;
  size_t listed_count;
} Bag;

// The length of the buffer that draw_counts() needs.
size_t counts_length(const Design *design);

// Roughly the nanoseconds that draw_counts() takes.
double drawing_work(const Bag *bag);

// Sets the first design->rows counts to the times that each row is drawn.
Status draw_counts(const Bag *bag, uint32_t *counts, const Worker *worker);

// Fills a rows x bags matrix of counts. The bags share one design.
Status tabulate_bags(const Bag *bags, size_t count, uint32_t *counts,
                     const Runner *runner);

// Sets `words` words for each bag, with a bit for each row that it left out.
Status flag_out_of_bag(const Bag *bags, size_t count, size_t words,
                       uint64_t *flags, const Runner *runner);

// Lists each row (from 1) as often as it is counted: `size` times in all.
void list_rows(const uint32_t *counts, uint32_t rows, int32_t *listed,
               size_t size);

#endif
