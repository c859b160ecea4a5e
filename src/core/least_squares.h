#ifndef BAGWISE_LEAST_SQUARES_H
#define BAGWISE_LEAST_SQUARES_H

#include "resample.h"

// Matrices are stored column by column.
typedef struct {
  size_t columns, outputs;
  const double *x, *y, *weight;
  const double *centre;  // columns x bags: what stands in for a missing value
  const double *penalty; // columns x bags: the ridge on each coefficient
  bool intercept;        // if so, columns are taken from their centres
} Regression;

// Solves each bag's normal equations, with its weights scaled to a mean of 1.
// `coefficients` is (1 + columns) x outputs x bags, with NaN for a column that
// adds nothing to those before it. `solved` is 0 for a bag whose equations are
// too near to singular to trust.
Status solve_regressions(const Regression *regression, const Bag *bags,
                         size_t count, double *coefficients, int32_t *solved,
                         const Runner *runner);

#endif
