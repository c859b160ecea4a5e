#ifndef BAGWISE_SEARCH_CELLS_H
#define BAGWISE_SEARCH_CELLS_H

#include "sort.h"
#include "split.h"

// The node's rows that share one value of a column. `sums` holds a sum for each
// output, then their weight, and then their size if weights make it another
// number and min_leaf asks for it.
typedef struct {
  double value; // NaN for the missing rows, whose cell is the last
  const double *sums;
} Cell;

static inline bool tracks_size(const Training *training) {
  return training->response.weights != NULL && training->settings.min_leaf > 1;
}

static inline uint32_t cell_width(const Training *training, uint32_t outputs) {
  return outputs + 1 + tracks_size(training);
}

typedef struct {
  Cell *cells;
  Keyed *order, *spare_order;
  bool *on_left;
  double *left, *axis, *next_axis;
} CellSearch;

CellSearch new_cell_search(const Training *training, size_t most_cells,
                           Arena *arena);

// Enters the best split of a column's `count` cells, which are ascending.
void search_cells(const CellSearch *search, Contest *contest, uint32_t column,
                  uint32_t count);

#endif
