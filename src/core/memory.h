#ifndef BAGWISE_MEMORY_H
#define BAGWISE_MEMORY_H

#include <stdbool.h>
#include <stddef.h>

// Owns blocks that are freed together. Start from {0}, take several blocks,
// then look at `failed` once. One thread uses an arena at a time.
typedef struct {
  union BlockHeader *newest;
  bool failed;
} Arena;

// Room for `count` items, or NULL. All of the core's memory comes from here.
void *arena_take(Arena *arena, size_t count, size_t item_size);
void *arena_take_zeroed(Arena *arena, size_t count, size_t item_size);

void arena_free(Arena *arena);

#endif
