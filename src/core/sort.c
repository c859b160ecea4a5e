#include "sort.h"

enum { FEW_ITEMS = 24, MOST_BITS = 11 };

static void insertion_sort(Keyed *items, size_t count) {
  for (size_t next = 1; next < count; next++) {
    const Keyed item = items[next];
    size_t place = next;
    for (; place > 0 && items[place - 1].key > item.key; place--) {
      items[place] = items[place - 1];
    }
    items[place] = item;
  }
}

static int bit_width(uint64_t number) {
  return 64 - __builtin_clzll(number);
}

static void distribute(const Keyed *from, Keyed *to, size_t count,
                       uint64_t least, int shift, int bits) {
  uint32_t starts[1 << MOST_BITS];
  const uint64_t mask = (UINT64_C(1) << bits) - 1;
  memset(starts, 0, (mask + 1) * sizeof *starts);
  for (size_t i = 0; i < count; i++) {
    starts[(from[i].key - least) >> shift & mask]++;
  }
  uint32_t before = 0;
  for (uint64_t digit = 0; digit <= mask; digit++) {
    const uint32_t size = starts[digit];
    starts[digit] = before;
    before += size;
  }
  for (size_t i = 0; i < count; i++) {
    to[starts[(from[i].key - least) >> shift & mask]++] = from[i];
  }
}

// Radix-sorts on the two leading digits of the keys' range, then sorts each run
// that those leave tied. Each round settles ten bits or more of the 64.
// NOLINTNEXTLINE(misc-no-recursion)
void sort_keyed(Keyed *items, Keyed *spare, size_t count) {
  if (count <= FEW_ITEMS) {
    insertion_sort(items, count);
    return;
  }
  uint64_t least = UINT64_MAX;
  uint64_t most = 0;
  for (size_t i = 0; i < count; i++) {
    least = items[i].key < least ? items[i].key : least;
    most = items[i].key > most ? items[i].key : most;
  }
  if (least == most) {
    return;
  }
  const int bits = bit_width(count) < MOST_BITS ? bit_width(count) : MOST_BITS;
  const int unsorted = bit_width(most - least) - 2 * bits;
  const int shift = unsorted > 0 ? unsorted : 0;
  distribute(items, spare, count, least, shift, bits);
  distribute(spare, items, count, least, shift + bits, bits);

  for (size_t first = 0, end = 1; shift > 0 && first < count; first = end++) {
    const uint64_t digits = (items[first].key - least) >> shift;
    while (end < count && (items[end].key - least) >> shift == digits) {
      end++;
    }
    if (end - first > 1) {
      sort_keyed(items + first, spare, end - first);
    }
  }
}
