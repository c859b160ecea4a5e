#ifndef BAGWISE_SPLIT_H
#define BAGWISE_SPLIT_H

#include <math.h>

#include "node.h"

typedef struct {
  double score; // 0 if there is no split
  uint32_t column;
  double low, high; // the values on each side of a cut; high may be missing
  bool missing_right;
  // For a cut in a sorted column, where the slice divides.
  uint32_t rows_below, rows_present;
} Split;

// The best split of a node so far, and the rule by which another replaces it.
typedef struct {
  const Sample *sample;
  Node node;
  Split best;
  int32_t
      *subset; // if `best` splits a factor: a count, then levels going right
  uint64_t salt;
} Contest;

static inline const Column *column_of(const Contest *contest, uint32_t number) {
  return &contest->sample->training->columns.each[number];
}

// A tie goes to the column of higher rank, which each node draws afresh.
static inline uint32_t column_rank(const Contest *contest, uint32_t column) {
  return (uint32_t)mix_bits(contest->salt + column);
}

// The score that a split of this column must exceed.
static inline double score_to_beat(const Contest *contest, uint32_t column) {
  const Split *const best = &contest->best;
  const double tolerance = contest->node.tolerance;
  const bool wins_tie =
      best->score > 2 * tolerance &&
      column_rank(contest, column) > column_rank(contest, best->column);
  return best->score + (wins_tie ? -tolerance : tolerance);
}

// Values that the node never saw follow the heavier side; the left, if level.
static inline bool heavier_on_right(const Contest *contest,
                                    double left_weight) {
  return left_weight < contest->node.weight * (0.5 - 0x1p-40);
}

// A cut c with low <= c < high: halfway, where doubles allow it.
static inline double split_cut(const Split *split) {
  const double middle = split->low / 2 + split->high / 2;
  if (middle >= split->low && middle < split->high) {
    return middle;
  }
  return isnan(split->high) ? INFINITY : split->low;
}

#endif
