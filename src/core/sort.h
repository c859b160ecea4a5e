#ifndef BAGWISE_SORT_H
#define BAGWISE_SORT_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
  uint64_t key;
  uint32_t item;
} Keyed;

// An integer that sorts as the number does, with every NaN last.
static inline uint64_t sort_key(double number) {
  const double signless_zero = number + 0.0;
  uint64_t bits;
  memcpy(&bits, &signless_zero, sizeof bits);
  const uint64_t flipped = bits ^ ((0 - (bits >> 63)) | UINT64_C(1) << 63);
  return number == number ? flipped : UINT64_MAX;
}

// A stable sort by key. `spare` has room for `count` more.
void sort_keyed(Keyed *items, Keyed *spare, size_t count);

#endif
