#ifndef BAGWISE_FOREST_H
#define BAGWISE_FOREST_H

#include "resample.h"
#include "training.h"
#include "tree.h"

// A tree that owns its memory. Start from {0}, and free the arena afterwards,
// whatever the status.
typedef struct {
  Tree tree;
  Arena arena;
} GrownTree;

// Prepares the columns once, then grows a tree for each bag.
Status grow_forest(const Table *table, const Response *response,
                   const TreeSettings *settings, const Bag *bags, size_t count,
                   const Runner *runner, GrownTree *trees);

#endif
