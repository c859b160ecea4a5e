#ifndef BAGWISE_TALLY_H
#define BAGWISE_TALLY_H

#include "search_cells.h"

// Sums a node's rows into cells, and searches those.

typedef struct {
  CellSearch cells;
  double *sums;
  uint32_t *counting; // 0, 1, 2 and so on: the slice of a pass through cells
} Tally;

// The most distinct values in a column that is tallied, missing included.
size_t most_cells(const Columns *columns);

Tally new_tally(const Training *training, Arena *arena);

void search_coded(const Tally *tally, Contest *contest, const uint32_t *columns,
                  uint32_t count);

// A factor with too many levels to code is sorted, so its cells are runs.
void search_runs(const Tally *tally, Contest *contest, uint32_t column);

#endif
