#ifndef BAGWISE_DRAFT_H
#define BAGWISE_DRAFT_H

#include "split.h"
#include "tree.h"

// A tree while it grows, with its nodes in the order that they were made.

typedef struct {
  Span span;
  uint32_t depth;
  uint32_t left;   // its left child, before the right; 0 while it is a leaf
  uint32_t subset; // for a factor split, its offset in the draft's `subsets`
  Split split;     // made, or waiting to be
} DraftNode;

typedef struct {
  Arena *arena; // in which its arrays grow
  DraftNode *nodes;
  int32_t *subsets;
  double *mixtures;
  uint32_t count;
  size_t room, subsets_length, subsets_room, mixtures_room;
} Draft;

// Each returns false if memory runs out. They may move the draft's arrays.
bool add_leaf(Draft *draft, Span span, uint32_t depth);
bool add_subset(Draft *draft, DraftNode *node, const int32_t *subset);

// Writes the draft as a stored tree, in memory from `arena`. `node` is scratch.
Status finish_draft(Draft *draft, const Sample *sample, Node *node,
                    Arena *arena, Tree *tree);

#endif
