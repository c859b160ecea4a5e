#include "portability.h"

#include "series.h"

#include <float.h>
#include <math.h>
#include <string.h>

// Which members count is random, so these choose by masks and never branch.
static inline double zero_unless_given(double value, uint64_t flag) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  bits &= 0 - flag;
  memcpy(&value, &bits, sizeof bits);
  return value;
}

static inline uint64_t is_given(const Series *series, size_t cell,
                                double value) {
  return (value == value) &
         (series->hidden == NULL || series->hidden[cell] == 0);
}

static void summarise_output(const Series *shared, size_t output) {
  const Series series = *shared;
  const size_t rows = series.rows;
  const size_t cells = rows * series.members;
  const double *const values = series.values + output * cells;
  double *const count = series.count + output * rows;
  double *const mean = series.mean + output * rows;
  double *const variance = series.variance + output * rows;
  // Sums start from a row's first prediction, so that an offset costs nothing.
  for (size_t row = 0; row < rows; row++) {
    size_t cell = row;
    while (cell < cells && !is_given(&series, cell, values[cell])) {
      cell += rows;
    }
    mean[row] = cell < cells ? values[cell] : 0;
    count[row] = variance[row] = 0;
  }
  double *const offsets = variance;
  for (size_t first = 0; first < cells; first += rows) {
    for (size_t row = 0; row < rows; row++) {
      const uint64_t given =
          is_given(&series, first + row, values[first + row]);
      count[row] += zero_unless_given(1, given);
      offsets[row] += zero_unless_given(values[first + row] - mean[row], given);
    }
  }
  for (size_t row = 0; row < rows; row++) {
    mean[row] += offsets[row] / (count[row] > 1 ? count[row] : 1);
    variance[row] = 0;
  }
  for (size_t first = 0; first < cells; first += rows) {
    for (size_t row = 0; row < rows; row++) {
      const double distance = values[first + row] - mean[row];
      variance[row] +=
          zero_unless_given(distance * distance, is_given(&series, first + row,
                                                          values[first + row]));
    }
  }
  for (size_t row = 0; row < rows; row++) {
    variance[row] /= count[row] > 2 ? count[row] - 1 : 1;
    // Members that agree may still differ in their last bits.
    if (sqrt(variance[row]) <= 2 * DBL_EPSILON * fabs(mean[row])) {
      variance[row] = 0;
    }
  }
}

void summarise_series(const Series *series) {
  for (size_t output = 0; output < series->outputs; output++) {
    summarise_output(series, output);
  }
}

size_t list_varied(const Series *series, int32_t *varied, double *scale) {
  size_t count = 0;
  for (size_t i = 0; i < series->rows * series->outputs; i++) {
    if (series->variance[i] > 0 && series->count[i] > 2) {
      varied[count] = (int32_t)i + 1;
      scale[count++] = 1 / sqrt(series->variance[i]);
    }
  }
  return count;
}

void scale_series(const Series *shared, const int32_t *chosen,
                  const double *scale, size_t count, double *deviations) {
  const Series series = *shared;
  const uint32_t rows = (uint32_t)series.rows;
  for (size_t member = 0; member < series.members; member++) {
    for (size_t i = 0; i < count; i++) {
      const uint32_t number = (uint32_t)chosen[i] - 1;
      const size_t cell = member * rows + number % rows;
      const double value =
          series.values[number / rows * series.members * rows + cell];
      *deviations++ =
          zero_unless_given((value - series.mean[number]) * scale[i],
                            is_given(&series, cell, value));
    }
  }
}
