#ifndef BAGWISE_SEARCH_SORTED_H
#define BAGWISE_SEARCH_SORTED_H

#include "split.h"

typedef struct {
  Pass *passes;
  double *left; // the weight of each class on the left of the cut
} SortedSearch;

SortedSearch new_sorted_search(const Training *training, Arena *arena);

// Enters the best cut of these sorted numeric columns in the contest.
void search_sorted(const SortedSearch *search, Contest *contest,
                   const uint32_t *columns, uint32_t count);

#endif
