#ifndef BAGWISE_TALLY_H
#define BAGWISE_TALLY_H

#include "split.h"

// Sums a node's rows by their codes, for a batch of coded columns at a time.

enum {
  BATCH = COLUMNS_IN_WORD, // and a cache line of codes
  MOST_BATCH_CELLS = BATCH * (MOST_CODES + 2)
};

// Where a column's code is within a row, and where its cells start. The start
// is even, so that cells can be read in pairs.
typedef struct {
  uint32_t index, first_cell;
} Place;

// With one output, `sums` holds a Term for each cell. Otherwise each class has
// a run of all the cells, and the weights come after the last.
typedef struct {
  const uint32_t *columns;
  uint32_t count, cells;
  Place places[BATCH];
  double *sums;
} Tally;

// The cells' sizes follow the sums, where they are tracked.
static inline double *tallied_sizes(const Tally *tally, size_t outputs) {
  return tally->sums + (outputs + 1) * tally->cells;
}

// Where every column is tried, a batch must be the next 64 coded ones in order.
void tally_node(Tally *tally, const Contest *contest, const uint32_t *columns,
                uint32_t count);

#endif
