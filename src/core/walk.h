#ifndef BAGWISE_WALK_H
#define BAGWISE_WALK_H

#include "portability.h"

#include "keys.h"
#include "tree.h"

// Drops rows down a stored tree.

// A key above the cut goes right. A leaf is its own left child and has the
// highest cut, so a step too many does no harm.
typedef struct {
  uint64_t cut;
  uint32_t column; // from 0
  uint32_t left;
} Step;

// What is done to a key before it meets the cut, if there are factors or
// missing values. Adding -1 wraps a missing value round to the top, and a mask
// picks the levels that go right.
typedef struct {
  uint64_t added, mask;
} Filter;

// A tree that has been validated, and laid out for walking.
typedef struct {
  const Tree *tree;
  Step *steps;
  Filter *filters;
  bool filtered;
} Walker;

typedef enum { PLAIN, FILTERED, WITH_HIGH_LEVELS } WalkKind;

SPECIALISED uint32_t next_node(const Walker *walker, const uint64_t *row,
                               uint32_t node, WalkKind kind) {
  const Step *const step = &walker->steps[node];
  const uint64_t key = row[step->column];
  if (kind == PLAIN) {
    return step->left + (key > step->cut);
  }
  const Filter *const filter = &walker->filters[node];
  if (kind == WITH_HIGH_LEVELS &&
      (key >= HIGH_LEVEL) & (filter->mask != UINT64_MAX)) {
    const Tree *const tree = walker->tree;
    return step->left + subset_holds(tree->levels + (uint32_t)tree->value[node],
                                     (int32_t)(key - HIGH_LEVEL));
  }
  return step->left + (((key + filter->added) & filter->mask) > step->cut);
}

enum { WALK_BATCH = 256 };

// Moves up to WALK_BATCH rows from their `nodes` to their leaves.
void walk_rows(const Walker *walker, const Keys *keys, const uint32_t *rows,
               uint32_t *nodes, uint32_t count);

#endif
