#ifndef BAGWISE_SEARCH_CODED_H
#define BAGWISE_SEARCH_CODED_H

#include "search_cells.h"
#include "tally.h"

// Searches factors and coded columns, by summing a node's rows into cells.

typedef struct {
  CellSearch cells;
  Tally tally;
  uint32_t *cell_order; // 0, 1, 2 and so on: the slice of a pass through cells
} CodedSearch;

// The most distinct values in a column that has cells, missing included.
size_t most_cells(const Columns *columns);

CodedSearch new_coded_search(const Training *training, Arena *arena);

void search_coded(CodedSearch *search, Contest *contest,
                  const uint32_t *columns, uint32_t count);

// A factor with too many levels to code is sorted, so its cells are runs.
void search_runs(const CellSearch *search, Contest *contest, uint32_t column);

#endif
