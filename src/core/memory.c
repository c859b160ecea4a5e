#include "memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

// Two doubles wide, so that the block after it keeps malloc's alignment.
typedef union BlockHeader {
  union BlockHeader *older;
  double padding[2];
} BlockHeader;

void *arena_take(Arena *arena, size_t count, size_t item_size) {
  const bool fits = count <= (PTRDIFF_MAX - sizeof(BlockHeader)) / item_size;
  BlockHeader *const block =
      fits ? malloc(sizeof(BlockHeader) + count * item_size) : NULL;
  if (block == NULL) {
    arena->failed = true;
    return NULL;
  }
  block->older = arena->newest;
  arena->newest = block;
  return block + 1;
}

void *arena_take_zeroed(Arena *arena, size_t count, size_t item_size) {
  void *const items = arena_take(arena, count, item_size);
  return items == NULL ? NULL : memset(items, 0, count * item_size);
}

void arena_free(Arena *arena) {
  while (arena->newest != NULL) {
    BlockHeader *const block = arena->newest;
    arena->newest = block->older;
    free(block);
  }
}
