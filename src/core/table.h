#ifndef BAGWISE_TABLE_H
#define BAGWISE_TABLE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Predictors, column after column. A missing value is NaN, and a factor's
// levels are 1, 2, 3 and so on.
typedef struct {
  const double *values;
  uint32_t rows, columns;
  const int32_t *unordered; // for each column, whether it is a plain factor
} Table;

typedef struct {
  const double *values;  // numbers, or classes from 1
  const double *weights; // positive, or NULL
  uint32_t classes;      // 0 for regression
} Response;

static inline const double *table_column(const Table *table, uint32_t column) {
  return table->values + (size_t)column * table->rows;
}

// The numbers in one prediction.
static inline uint32_t count_outputs(uint32_t classes) {
  return classes == 0 ? 1 : classes;
}

#endif
