#ifndef BAGWISE_KD_TREE_H
#define BAGWISE_KD_TREE_H

#include "smoother.h"

// Bentley's k-d tree over packed blocks. A node is a range of blocks, halved in
// the middle, so its cut is stored at the index of its middle block.
typedef struct {
  size_t rows, columns, blocks;
  size_t leaf_blocks;
  double *packed;
  uint32_t *row; // the row at each place
  struct Cut {
    size_t column;
    double value;
  } * cut;
} KdTree;

// A row and a number to order it by; equal keys go by row.
typedef struct {
  double key;
  uint32_t row;
} KeyedRow;

// Builds a tree of the rows that any member drew, for distances with these
// weights, if so many queries repay it. Its memory comes from `arena`.
Status build_kd_tree(KdTree *tree, const Smoother *smoother,
                     const double *weight, size_t queries, Arena *arena,
                     const Runner *runner);

// Fills `nearest` with the `count` rows nearest to the probe, in order, keyed
// by squared distance. `offset` is room for a number for each column.
void find_nearest(const KdTree *tree, const Probe *probe, size_t count,
                  KeyedRow *nearest, double *offset);

#endif
