#ifndef BAGWISE_COLUMNS_H
#define BAGWISE_COLUMNS_H

#include "pool.h"
#include "table.h"

// The predictors, prepared once for all members. A column with few distinct
// values is "coded": a node tallies its rows by code. Any other is "sorted": a
// node reads its rows in order.

enum { MOST_CODES = 32, NO_CODE = UINT8_MAX, COLUMNS_IN_WORD = 64 };

typedef struct {
  const double *values;
  bool unordered, coded, has_missing;
  uint8_t usual;     // a code that most rows have, or NO_CODE
  uint32_t index;    // its place among the coded columns, or among the sorted
  uint32_t distinct; // values, counting NaN as one
  double code_values[MOST_CODES + 1]; // ascending, NaN last
} Column;

typedef struct {
  Column *each;
  uint32_t rows, count, coded, sorted;
  uint8_t *codes; // row after row, a code for each coded column
  // For each 64 coded columns and then each row, those whose code is not usual.
  uint64_t *unusual;
  uint32_t *orders; // for each sorted column, the rows ascending, NaN last
} Columns;

Status prepare_columns(const Table *table, const Runner *runner, Arena *arena,
                       Columns *columns);

#endif
