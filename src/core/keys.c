#include "keys.h"

#include <math.h>

#include "sort.h"

// The table is read by column and written by row, a cached tile at a time.
enum { ROWS_IN_TILE = 64 };

static inline uint64_t level_key(double level) {
  if (level >= FIRST_HIGH_LEVEL) {
    return level <= INT32_MAX ? HIGH_LEVEL + (uint32_t)level : 0;
  }
  return level >= 1 ? UINT64_C(1) << (uint32_t)level : 0;
}

void write_keys(Keys *keys, const Table *table, const uint32_t *list,
                uint32_t first, uint32_t count) {
  const size_t columns = table->columns;
  bool has_missing = false;
  uint64_t levels = 0;
  for (size_t tile = 0; tile < count; tile += ROWS_IN_TILE) {
    const size_t end =
        count - tile < ROWS_IN_TILE ? count : tile + ROWS_IN_TILE;
    for (uint32_t j = 0; j < columns; j++) {
      const double *const values = table_column(table, j);
      const bool unordered = table->unordered[j];
      uint64_t *const cells = keys->cells + j;
      for (size_t i = tile; i < end; i++) {
        const double value = values[list == NULL ? first + i : list[first + i]];
        if (unordered) {
          cells[i * columns] = level_key(value);
          levels |= cells[i * columns];
        } else {
          const bool missing = isnan(value);
          cells[i * columns] = sort_key(value) + missing; // wraps round to 0
          has_missing |= missing;
        }
      }
    }
  }
  keys->columns = table->columns;
  keys->has_missing = has_missing;
  keys->has_high_levels = levels >= HIGH_LEVEL;
}
