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
  // Powers of two, which round nothing, that keep squares of sums in range.
  double response_scale, weight_scale;
} Training;

#endif
