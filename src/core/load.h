#ifndef BAGWISE_LOAD_H
#define BAGWISE_LOAD_H

#include "memory.h"
#include "status.h"
#include "walk.h"

// Validates a stored tree, and lays it out for walking.

uint32_t most_nodes(const Tree *trees, size_t count);

// A walker for any of these trees.
Walker new_walker(const Tree *trees, size_t count, Arena *arena);

// Every index in the tree is checked here, so that no walk can stray.
Status load_tree(Walker *walker, const Tree *tree, const Table *table,
                 uint32_t classes, const Keys *keys);

// The same, but only for the nodes that the first `rows` keys will reach, if
// that is quicker.
Status load_for_rows(Walker *walker, const Tree *tree, const Table *table,
                     uint32_t classes, const Keys *keys, uint32_t rows);

// Rough nanoseconds to load trees of `nodes` in all.
double loading_work(double nodes, size_t rows);

#endif
