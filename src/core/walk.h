#ifndef BAGWISE_WALK_H
#define BAGWISE_WALK_H

#include "keys.h"
#include "memory.h"
#include "status.h"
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

uint32_t most_nodes(const Tree *trees, size_t count);

// A walker for any of these trees.
Walker new_walker(const Tree *trees, size_t count, Arena *arena);

// Every index in the tree is checked here, so that no walk can stray.
Status load_tree(Walker *walker, const Tree *tree, const Table *table,
                 uint32_t classes, const Keys *keys);

enum { WALK_BATCH = 256 };

// Moves up to WALK_BATCH rows from their `nodes` to their leaves.
void walk_rows(const Walker *walker, const Keys *keys, const uint32_t *rows,
               uint32_t *nodes, uint32_t count);

#endif
