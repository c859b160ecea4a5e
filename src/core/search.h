#ifndef BAGWISE_SEARCH_H
#define BAGWISE_SEARCH_H

#include "search_coded.h"
#include "search_sorted.h"

// Finds a node's best split, among the columns that it draws.
typedef struct {
  Contest contest;
  SortedSearch sorted;
  CodedSearch by_code;
  Stream stream;
  uint32_t *columns;         // shuffled as they are drawn
  uint32_t *coded, *numeric; // those drawn, by how they are searched
} Search;

Search new_search(const Sample *sample, Arena *arena);

// Forgets the last member, so that a tree depends on its own seed alone.
void restart_search(Search *search, uint64_t seed);

// Leaves the result in search->contest.
void find_split(Search *search, Span span);

#endif
