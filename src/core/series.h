#ifndef BAGWISE_SERIES_H
#define BAGWISE_SERIES_H

#include <stddef.h>
#include <stdint.h>

// A series is the members' predictions of one output at one row, without those
// that are NaN or hidden. Series are numbered as cells of rows x outputs.
typedef struct {
  const double *values;  // rows x members x outputs
  const uint8_t *hidden; // rows x members, or NULL
  size_t rows, members, outputs;
  double *count, *mean, *variance; // for each series
} Series;

// Sets the counts, means and sample variances, with 0 for those that do not
// exist.
void summarise_series(const Series *series);

// Lists the series (from 1) that have three predictions and vary, with the
// scale that standardises each, and returns their number.
size_t list_varied(const Series *series, int32_t *varied, double *scale);

// Writes `chosen` series (from 1) x members: each prediction's distance from
// its mean times its series' `scale`, or 0 where there is none.
void scale_series(const Series *series, const int32_t *chosen,
                  const double *scale, size_t count, double *deviations);

#endif
