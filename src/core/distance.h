#ifndef BAGWISE_DISTANCE_H
#define BAGWISE_DISTANCE_H

#include "portability.h"

#include <math.h>
#include <stdbool.h>

#include "lanes.h"

// A squared distance adds weight * (difference)^2 over the columns. A missing
// value or a different level adds UNRELATED instead: what a standardised column
// adds, on average, for two unrelated rows.
#define UNRELATED 2.0

// Distances this close, relative to their size, may differ by rounding alone.
#define ROUNDING 1e-9

// A point, and the weights by which distances from it are measured.
typedef struct {
  size_t columns;
  const double *point;
  const double *weight;
  const bool *factor;
  const bool *plain; // neither a factor nor missing anywhere
} Probe;

// A factor has the weight UNRELATED, so any two of its codes reach the cap. A
// missing value fails the comparison.
static inline double capped(double term, double cap) {
  return term < cap ? term : UNRELATED;
}

// A block holds its rows column by column.
SPECIALISED void measure_block(const Probe *probe, const double *block,
                               double *distance) {
  double sum[BLOCK] = {0};
  for (size_t j = 0; j < probe->columns; j++, block += BLOCK) {
    const double at = probe->point[j], weight = probe->weight[j];
    if (probe->plain[j]) {
      EACH_LANE(lane) {
        const double gap = block[lane] - at;
        sum[lane] += gap * gap * weight;
      }
    } else {
      const double cap = probe->factor[j] ? UNRELATED : HUGE_VAL;
      // gcc makes vector code of the comparison only in a loop of its own.
      double term[BLOCK];
      for (int lane = 0; lane < BLOCK; lane++) {
        const double gap = block[lane] - at;
        term[lane] = capped(gap * gap * weight, cap);
      }
      EACH_LANE(lane) {
        sum[lane] += term[lane];
      }
    }
  }
  EACH_LANE(lane) {
    distance[lane] = sum[lane];
  }
}

#endif
