#ifndef BAGWISE_GROW_H
#define BAGWISE_GROW_H

#include "resample.h"
#include "training.h"
#include "tree.h"

// Grows the CART tree of one resample, and stores it in memory from `arena`.
// `counts_length` is the most that any of the worker's bags needs.
Status grow_tree(const Training *training, const Bag *bag, size_t counts_length,
                 Worker *worker, Arena *arena, Tree *tree);

#endif
