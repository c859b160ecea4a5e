#include "portability.h"

#include "series.h"

#include <float.h>
#include <math.h>
#include <string.h>

// Which members count is random, so these choose by masks and never branch.
static inline double times_flag(double value, uint64_t flag) {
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
  for (size_t row = 0; row < rows; row++) {
    count[row] = mean[row] = variance[row] = 0;
  }
  for (size_t first = 0; first < cells; first += rows) {
    for (size_t row = 0; row < rows; row++) {
      const uint64_t given =
          is_given(&series, first + row, values[first + row]);
      count[row] += times_flag(1, given);
      mean[row] += times_flag(values[first + row], given);
    }
  }
  for (size_t row = 0; row < rows; row++) {
    mean[row] /= count[row] > 1 ? count[row] : 1;
  }
  for (size_t first = 0; first < cells; first += rows) {
    for (size_t row = 0; row < rows; row++) {
      const double distance = values[first + row] - mean[row];
      variance[row] +=
          times_flag(distance * distance,
                     is_given(&series, first + row, values[first + row]));
    }
  }
  for (size_t row = 0; row < rows; row++) {
    variance[row] /= count[row] > 2 ? count[row] - 1 : 1;
    // Members that agree may still differ from their rounded mean.
    if (sqrt(variance[row]) <= count[row] * DBL_EPSILON * fabs(mean[row])) {
      variance[row] = 0;
    }
  }
}

void summarise_series(const Series *series) {
  for (size_t output = 0; output < series->outputs; output++) {
    summarise_output(series, output);
  }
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
      *deviations++ = times_flag((value - series.mean[number]) * scale[i],
                                 is_given(&series, cell, value));
    }
  }
}
