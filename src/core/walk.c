#include "portability.h"

#include "walk.h"

enum { STEPS_IN_ROUND = 4, ROWS_IN_GROUP = 8 };

typedef struct {
  const uint64_t *row;
  uint32_t node, place;
} Walking;

// Rows do not wait on one another and nothing branches, so the processor
// overlaps them.
SPECIALISED void walk_group(const Walker *walker, Walking *group,
                            WalkKind kind) {
  uint32_t nodes[ROWS_IN_GROUP];
#pragma GCC unroll 8
  for (int i = 0; i < ROWS_IN_GROUP; i++) {
    nodes[i] = group[i].node;
  }
  for (int step = 0; step < STEPS_IN_ROUND; step++) {
#pragma GCC unroll 8
    for (int i = 0; i < ROWS_IN_GROUP; i++) {
      nodes[i] = next_node(walker, group[i].row, nodes[i], kind);
    }
  }
#pragma GCC unroll 8
  for (int i = 0; i < ROWS_IN_GROUP; i++) {
    group[i].node = nodes[i];
  }
}

// Each round takes every unfinished row a few steps.
SPECIALISED void walk_batch(const Walker *shared, const Keys *keys,
                            const uint32_t *rows, uint32_t *nodes, size_t count,
                            WalkKind kind) {
  const Walker walker = *shared;
  Walking walking[WALK_BATCH + ROWS_IN_GROUP];
  for (size_t i = 0; i < count; i++) {
    walking[i] = (Walking){keys->cells + (size_t)rows[i] * keys->columns,
                           nodes[i], (uint32_t)i};
  }
  while (count > 0) {
    for (size_t i = count; i % ROWS_IN_GROUP != 0; i++) {
      walking[i] = walking[0];
    }
    for (size_t i = 0; i < count; i += ROWS_IN_GROUP) {
      walk_group(&walker, walking + i, kind);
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
