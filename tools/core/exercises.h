#ifndef BAGWISE_EXERCISES_H
#define BAGWISE_EXERCISES_H

#include "core/predict.h"
#include "scenario.h"

// Between them, the exercises call every entry point of the core. Each folds
// all its results into the digest, and stops at the first failure.
typedef struct {
  const Scenario *scenario;
  Runner runner;
  bool portable;
  uint64_t digest;
} Trial;

Status exercise_resampling(Trial *trial);
Status exercise_trees(Trial *trial);
Status exercise_regressions(Trial *trial);
Status exercise_smoothers(Trial *trial);

// The part of exercise_trees() that uses trees, whatever their origin.
Status exercise_predictions(Trial *trial, const Tree *trees);

void digest_integers(Trial *trial, const int32_t *values, size_t count);
void digest_doubles(Trial *trial, const double *values, size_t count);

#endif
