#ifndef BAGWISE_PREDICT_H
#define BAGWISE_PREDICT_H

#include "resample.h"
#include "table.h"
#include "tree.h"

// Trees, and the rows to drop down them.
typedef struct {
  const Tree *trees;
  size_t members;
  uint32_t classes; // 0 for regression
  Table table;
} Prediction;

// Fills rows x members with the leaves' node numbers, from 1.
Status predict_leaves(const Prediction *prediction, const Runner *runner,
                      int32_t *leaves);

// Fills rows x members x outputs.
Status predict_each(const Prediction *prediction, const Runner *runner,
                    double *predictions);

typedef struct {
  int32_t *count; // for each row, the members averaged
  double *mean;   // rows x outputs
  double *spread; // for each row, the members' squared distances from the mean
  double unknown; // the mean of no members
} Average;

// With `bags`, one for each tree, a member predicts only the rows it left out.
Status predict_average(const Prediction *prediction, const Bag *bags,
                       const Runner *runner, const Average *average);

#endif
