#ifndef BAGWISE_FRONTIER_H
#define BAGWISE_FRONTIER_H

#include <stdint.h>

// The leaves that wait to be split: a binary heap, highest priority first.

typedef struct {
  double priority;
  uint32_t node;
} Waiting;

typedef struct {
  Waiting *heap;
  uint32_t count;
} Frontier;

static inline void frontier_push(Frontier *frontier, Waiting waiting) {
  Waiting *const heap = frontier->heap;
  uint32_t place = frontier->count++;
  while (place > 0 && heap[(place - 1) / 2].priority < waiting.priority) {
    heap[place] = heap[(place - 1) / 2];
    place = (place - 1) / 2;
  }
  heap[place] = waiting;
}

static inline uint32_t frontier_pop(Frontier *frontier) {
  Waiting *const heap = frontier->heap;
  const uint32_t top = heap[0].node;
  const Waiting last = heap[--frontier->count];
  uint32_t place = 0;
  for (uint32_t child = 1; child < frontier->count; child = 2 * place + 1) {
    child += heap[child + 1].priority > heap[child].priority;
    if (heap[child].priority <= last.priority) {
      break;
    }
    heap[place] = heap[child];
    place = child;
  }
  heap[place] = last;
  return top;
}

#endif
