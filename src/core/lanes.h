#ifndef BAGWISE_LANES_H
#define BAGWISE_LANES_H

#include <stddef.h>

// Loops over a block of this many numbers become vector code, and add in the
// same order on any processor.
enum { BLOCK = 8 };

// Unrolled, so that an array of lanes stays in registers.
// NOLINTBEGIN(bugprone-macro-parentheses): a declared name takes none
#define EACH_LANE(lane)                                                        \
  _Pragma("GCC unroll 8") for (int lane = 0; (lane) < BLOCK; (lane)++)
// NOLINTEND(bugprone-macro-parentheses)

static inline size_t count_blocks(size_t items) {
  return (items + BLOCK - 1) / BLOCK;
}

static inline double add_lanes(const double *lane) {
  return ((lane[0] + lane[4]) + (lane[2] + lane[6])) +
         ((lane[1] + lane[5]) + (lane[3] + lane[7]));
}

#endif
