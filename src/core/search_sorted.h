#ifndef BAGWISE_SEARCH_SORTED_H
#define BAGWISE_SEARCH_SORTED_H

#include "split.h"

// One way through a sorted column's slice. A column that has missing values in
// the node gets two: they count as above all others, or as below.
typedef struct {
  uint32_t column;
  const uint32_t *slice;
  uint32_t present; // rows with a value, which come first in the slice
  bool missing_left;
  Term start;   // what is on the left before the first row
  double bound; // no cut scores higher
} Pass;

typedef struct {
  Pass *passes;
  double *left; // the weight of each class on the left of the cut
} SortedSearch;

SortedSearch new_sorted_search(const Training *training, Arena *arena);

// Enters the best cut of these sorted numeric columns in the contest.
void search_sorted(const SortedSearch *search, Contest *contest,
                   const uint32_t *columns, uint32_t count);

#endif
