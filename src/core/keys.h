#ifndef BAGWISE_KEYS_H
#define BAGWISE_KEYS_H

#include "table.h"

// Rows as a walk reads them: an integer key for each cell, row after row. A
// missing value is 0, a number is its sort_key(), and a factor's level is a bit
// of its own or, past the last bit, HIGH_LEVEL plus the level.

enum { FIRST_HIGH_LEVEL = 63 };
static const uint64_t HIGH_LEVEL = UINT64_C(1) << FIRST_HIGH_LEVEL;

typedef struct {
  uint64_t *cells;
  uint32_t columns;
  bool has_missing, has_high_levels;
} Keys;

// Writes the keys of `count` of the table's rows: those from `first` on, or if
// there is a list, those that it names from place `first` on.
void write_keys(Keys *keys, const Table *table, const uint32_t *list,
                uint32_t first, uint32_t count);

#endif
