#ifndef BAGWISE_TREE_H
#define BAGWISE_TREE_H

#include <stdbool.h>
#include <stdint.h>

// A tree as a fit stores it. Nodes are listed level by level, so the children
// of split k (from 0) are nodes 2k + 1 on the left and 2k + 2 on the right.
//
//   node            column                value
//   cut             j, or -j if missing   the cut; larger values go right
//                   values go right
//   factor split    j                     offset in `levels` of a count and
//                                         then the ascending levels that go
//                                         right; all else goes left
//   leaf            0                     the mean, or the only class
//   mixed leaf      0                     -1 - offset in `mixtures` of a count
//                                         and then pairs of class and share
//
// Columns, levels and classes are numbered from 1.
typedef struct {
  const int32_t *column;
  const double *value;
  const int32_t *levels;
  const double *mixtures;
  uint32_t nodes, levels_length, mixtures_length;
} Tree;

// `subset` is a count of at least 1, and then ascending levels.
static inline bool subset_holds(const int32_t *subset, int32_t level) {
  const int32_t *first = subset + 1;
  for (int32_t left = subset[0]; left > 1; left -= left / 2) {
    first += (left / 2) & -(first[left / 2] <= level);
  }
  return *first == level;
}

// A leaf's class probabilities, as `count` pairs of class and share.
typedef struct {
  const double *pairs;
  uint32_t count;
} Mixture;

static inline Mixture leaf_mixture(const Tree *tree, double value) {
  const double *const stored = tree->mixtures + (uint32_t)(-1 - value);
  return (Mixture){stored + 1, (uint32_t)stored[0]};
}

#endif
