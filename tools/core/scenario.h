#ifndef BAGWISE_SCENARIO_H
#define BAGWISE_SCENARIO_H

#include "core/forest.h"

// A random table with a response, bags and tree settings: the same on every
// processor for one seed.
typedef struct {
  Table table;
  Response response;
  TreeSettings settings;
  const Bag *bags;
  size_t members;
} Scenario;

Scenario new_scenario(uint64_t seed, uint32_t most_rows);

// Zeroed memory of exactly this size, so that a sanitizer sees any overrun. It
// does not come from the allocator that is made to fail.
void *borrow(size_t count, size_t item_size);

// Frees all that was borrowed, scenarios included.
void return_borrowed(void);

// Ends the program with this message, unless the condition holds.
void require(bool condition, const char *message);

#endif
