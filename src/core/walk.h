#ifndef BAGWISE_WALK_H
#define BAGWISE_WALK_H

#include "memory.h"
#include "status.h"
#include "table.h"
#include "tree.h"

// Drops rows down a stored tree.

// A leaf is its own child, so a step too many does no harm.
typedef struct {
  double cut;
  uint32_t column; // from 0
  uint32_t left;
} Step;

// A tree that has been validated, and laid out for walking.
typedef struct {
  const Tree *tree;
  Step *steps;
  // For each node, what else goes right: bit 0 for a missing value, bits 1 to
  // 62 for those levels, and bit 63 if a higher level may.
  uint64_t *extras;
  bool splits_factors;
} Walker;

uint32_t most_nodes(const Tree *trees, size_t count);

// A walker for any of these trees.
Walker new_walker(const Tree *trees, size_t count, Arena *arena);

// Every index in the tree is checked here, so that no walk can stray.
Status load_tree(Walker *walker, const Tree *tree, const Table *table,
                 uint32_t classes);

// Whether any of `count` rows from `first` has a missing value.
bool any_missing(const Table *table, uint32_t first, uint32_t count);

enum { WALK_BATCH = 256 };

// Moves up to WALK_BATCH rows from their `nodes` to their leaves.
void walk_rows(const Walker *walker, const Table *table, bool has_missing,
               const uint32_t *rows, uint32_t *nodes, uint32_t count);

#endif
