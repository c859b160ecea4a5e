#include "portability.h"

#include "walk.h"

enum { STEPS_IN_ROUND = 4 };

// Each pass takes every unfinished row one step. Rows do not wait on one
// another and nothing branches, so the processor overlaps many of them.
SPECIALISED void walk_batch(const Walker *shared, const Keys *keys,
                            const uint32_t *rows, uint32_t *nodes, size_t count,
                            WalkKind kind) {
  const Walker walker = *shared;
  struct {
    const uint64_t *row;
    uint32_t node, place;
  } walking[WALK_BATCH];
  for (size_t i = 0; i < count; i++) {
    walking[i].row = keys->cells + (size_t)rows[i] * keys->columns;
    walking[i].node = nodes[i];
    walking[i].place = (uint32_t)i;
  }
  while (count > 0) {
    for (int pass = 0; pass < STEPS_IN_ROUND; pass++) {
#pragma GCC unroll 4
      for (size_t i = 0; i < count; i++) {
        walking[i].node =
            next_node(&walker, walking[i].row, walking[i].node, kind);
      }
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
      const uint32_t node = walking[i].node;
      nodes[walking[i].place] = node;
      walking[kept] = walking[i];
      kept += walker.steps[node].left != node;
    }
    count = kept;
  }
}

void walk_rows(const Walker *walker, const Keys *keys, const uint32_t *rows,
               uint32_t *nodes, uint32_t count) {
  if (walker->steps[0].left == 0) {
    return; // the table may have no column to read
  }
  if (!walker->filtered) {
    walk_batch(walker, keys, rows, nodes, count, PLAIN);
  } else if (!keys->has_high_levels) {
    walk_batch(walker, keys, rows, nodes, count, FILTERED);
  } else {
    walk_batch(walker, keys, rows, nodes, count, WITH_HIGH_LEVELS);
  }
}
