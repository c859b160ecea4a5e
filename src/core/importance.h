#ifndef BAGWISE_IMPORTANCE_H
#define BAGWISE_IMPORTANCE_H

#include "predict.h"

typedef struct {
  const int32_t *columns; // from 1
  size_t count;
} ColumnSet;

typedef struct {
  Prediction prediction; // on the training table
  Response response;
  const Bag *bags;
  const uint64_t *seeds;
  const ColumnSet *sets;
  size_t set_count;
  // members x sets: the rise in a member's mean out-of-bag loss when the set's
  // columns are permuted together.
  double *rises;
  double unknown; // the rise for a member that left out no row
} Importance;

Status measure_importance(const Importance *importance, const Runner *runner);

#endif
