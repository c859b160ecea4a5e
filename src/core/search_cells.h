#ifndef BAGWISE_SEARCH_CELLS_H
#define BAGWISE_SEARCH_CELLS_H

#include "sort.h"
#include "split.h"

// The node's rows that share one value of a column.
typedef struct {
  double value; // NaN for the missing rows, whose cell is the last
  double weight;
  double size; // needed only where tracks_size()
} Cell;

typedef struct {
  Cell *cells;
  // For each cell and output, its sum less what the node's mean predicts.
  double *excess;
  Keyed *order, *spare_order;
  bool *on_left;
  double *left, *axis, *next_axis;
} CellSearch;

// Turns a cell's sums for three or more classes into its `excess`.
static inline void centre_cell(const CellSearch *search, const Node *node,
                               size_t cell) {
  for (size_t k = 0; k < node->outputs; k++) {
    search->excess[cell * node->outputs + k] -=
        search->cells[cell].weight * node->means[k];
  }
}

CellSearch new_cell_search(const Training *training, size_t most_cells,
                           Arena *arena);

// Enters the best split of a column's `count` cells, which are ascending.
void search_cells(const CellSearch *search, Contest *contest, uint32_t column,
                  uint32_t count);

#endif
