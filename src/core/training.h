#ifndef BAGWISE_TRAINING_H
#define BAGWISE_TRAINING_H

#include "columns.h"
#include "kernel.h"

// Sizes count a repeated row each time.
typedef struct {
  uint32_t max_leaves, max_depth, min_leaf, min_split, mtry;
  bool portable; // use no vector instructions that a processor might lack
} TreeSettings;

// All that the members share. Nothing changes it while they grow.
typedef struct {
  Columns columns;
  Response response;
  TreeSettings settings;
  const Kernel *kernel;
  // Responses and weights are scaled by powers of two, which round nothing, so
  // that squares of their sums stay in range. `response` has the scaled
  // weights.
  double response_scale;
} Training;

// Must a cell's size be summed? Without weights it is the cell's weight, and
// any cell that has rows meets a min_leaf of 1.
static inline bool tracks_size(const Training *training) {
  return training->response.weights != NULL && training->settings.min_leaf > 1;
}

#endif
