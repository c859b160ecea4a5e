#include "core/portability.h"

#include "scenario.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// No expression here draws twice, as compilers order operands differently.

void require(bool condition, const char *message) {
  if (!condition) {
    (void)fprintf(stderr, "%s\n", message);
    abort();
  }
}

static void **borrowed;
static size_t borrowed_count;

void *borrow(size_t count, size_t item_size) {
  borrowed = realloc(borrowed, (borrowed_count + 1) * sizeof *borrowed);
  void *const items = calloc(count * item_size + (count == 0), 1);
  require(borrowed != NULL && items != NULL, "The driver ran out of memory.");
  borrowed[borrowed_count++] = items;
  return items;
}

void return_borrowed(void) {
  while (borrowed_count > 0) {
    free(borrowed[--borrowed_count]);
  }
}

static bool one_in(Stream *stream, uint32_t count) {
  return random_below(stream, count) == 0;
}

static uint32_t up_to(Stream *stream, uint32_t most) {
  return 1 + random_below(stream, most);
}

static double uniform(Stream *stream) {
  return (double)(random_bits(stream) >> 11) * 0x1p-53;
}

static double extreme_number(Stream *stream) {
  static const double numbers[] = {-INFINITY, -DBL_MAX, -1,      -0.0,
                                   0,         DBL_MIN,  1,       1 + 0x1p-52,
                                   1e308,     DBL_MAX,  INFINITY};
  return numbers[random_below(stream, sizeof numbers / sizeof *numbers)];
}

// Returns whether the column is a factor.
static bool draw_column(Stream *stream, double *values, uint32_t rows,
                        bool extreme) {
  static const uint32_t distinct_counts[] = {1, 2, 5, 32, 33, 70, 400};
  const uint32_t distinct = distinct_counts[random_below(stream, 7)];
  const bool continuous = one_in(stream, 2);
  const bool factor = !continuous && one_in(stream, 2);
  const bool has_missing = one_in(stream, 5);
  for (uint32_t row = 0; row < rows; row++) {
    values[row] = continuous ? uniform(stream) : up_to(stream, distinct);
    if (extreme && !factor && one_in(stream, 4)) {
      values[row] = extreme_number(stream);
    }
    if (has_missing && one_in(stream, 4)) {
      values[row] = NAN;
    }
  }
  return factor;
}

static Table draw_table(Stream *stream, uint32_t most_rows, bool extreme) {
  const uint32_t rows = up_to(stream, one_in(stream, 5) ? 10 : most_rows);
  const uint32_t columns = random_below(stream, one_in(stream, 4) ? 24 : 7);
  double *const values = borrow((size_t)rows * columns, sizeof *values);
  int32_t *const unordered = borrow(columns, sizeof *unordered);
  for (size_t j = 0; j < columns; j++) {
    unordered[j] = draw_column(stream, values + j * rows, rows, extreme);
  }
  return (Table){values, rows, columns, unordered};
}

static Response draw_response(Stream *stream, const Table *table,
                              bool extreme) {
  static const uint32_t class_counts[] = {0, 0, 0, 0, 1, 2, 2, 3, 7, 70};
  const uint32_t classes = class_counts[random_below(stream, 10)];
  const bool weighted = one_in(stream, 3);
  double *const values = borrow(table->rows, sizeof *values);
  double *const weights = borrow(table->rows, sizeof *weights);
  for (uint32_t row = 0; row < table->rows; row++) {
    const bool high = table->columns > 0 && table->values[row] > 0.5;
    const double value = (high + 2 * uniform(stream)) / 3;
    values[row] = classes == 0 ? value : floor(value * classes) + 1;
    weights[row] = 0.1 + uniform(stream);
    if (extreme && one_in(stream, 50)) {
      values[row] *= classes == 0 ? 1e150 : 1;
      weights[row] *= one_in(stream, 2) ? 1e-30 : 1e30;
    }
  }
  return (Response){values, weighted ? weights : NULL, classes};
}

static TreeSettings draw_settings(Stream *stream, uint32_t columns) {
  TreeSettings settings = {0};
  settings.max_leaves = one_in(stream, 3) ? up_to(stream, 60) : INT32_MAX;
  settings.max_depth = one_in(stream, 5) ? random_below(stream, 6) : INT32_MAX;
  settings.min_leaf = one_in(stream, 3) ? up_to(stream, 12) : 1;
  settings.min_split = up_to(stream, 8);
  settings.mtry = columns + (columns == 0);
  if (one_in(stream, 3)) {
    settings.mtry = up_to(stream, settings.mtry);
  }
  return settings;
}

// Rows, or groups of them, in one stratum or two.
static const Design *draw_design(Stream *stream, uint32_t rows) {
  Design *const design = borrow(1, sizeof *design);
  design->rows = design->units = rows;
  design->replace = one_in(stream, 2);
  if (one_in(stream, 4)) {
    design->units = up_to(stream, rows);
    int32_t *const unit = borrow(rows, sizeof *unit);
    for (uint32_t row = 0; row < rows; row++) {
      unit[row] = (int32_t)(row % design->units) + 1;
    }
    design->unit = unit;
  }
  design->strata = design->units > 1 && one_in(stream, 4) ? 2 : 1;
  int32_t *const pool = borrow(design->strata, sizeof *pool);
  int32_t *const size = borrow(design->strata, sizeof *size);
  for (uint32_t s = 0; s < design->strata; s++) {
    const uint32_t units = (design->units + s) / design->strata;
    pool[s] = (int32_t)units;
    size[s] = (int32_t)up_to(stream, design->replace ? 3 * units : units);
  }
  design->pool = pool;
  design->size = size;
  return design;
}

static const Bag *draw_bags(Stream *stream, uint32_t rows, size_t members) {
  const Design *const design = draw_design(stream, rows);
  const bool listed = one_in(stream, 8);
  Bag *const bags = borrow(members, sizeof *bags);
  for (size_t i = 0; i < members; i++) {
    bags[i] = (Bag){.design = design, .seed = random_bits(stream) >> 12};
    if (listed) {
      bags[i].listed_count = up_to(stream, 2 * rows);
      int32_t *const numbers = borrow(bags[i].listed_count, sizeof *numbers);
      for (size_t k = 0; k < bags[i].listed_count; k++) {
        numbers[k] = (int32_t)up_to(stream, rows);
      }
      bags[i].listed = numbers;
    }
  }
  return bags;
}

Scenario new_scenario(uint64_t seed, uint32_t most_rows) {
  Stream stream = {mix_bits(seed)};
  const bool extreme = one_in(&stream, 5); // infinite, huge or tiny numbers
  Scenario made = {0};
  made.table = draw_table(&stream, most_rows, extreme);
  made.response = draw_response(&stream, &made.table, extreme);
  made.settings = draw_settings(&stream, made.table.columns);
  made.members = up_to(&stream, 9);
  made.bags = draw_bags(&stream, made.table.rows, made.members);
  return made;
}
