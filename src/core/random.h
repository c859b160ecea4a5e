#ifndef BAGWISE_RANDOM_H
#define BAGWISE_RANDOM_H

#include <stdint.h>

// Steele, Lea and Flood's SplitMix64: a counter seen through a mixing function.
typedef struct {
  uint64_t counter;
} Stream;

// One seed gives a member an unrelated stream for each of these.
typedef enum { FOR_RESAMPLING = 1, FOR_GROWING, FOR_PERMUTING } StreamPurpose;

static inline uint64_t mix_bits(uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
  bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
  return bits ^ (bits >> 31);
}

static inline Stream open_stream(uint64_t seed, StreamPurpose purpose) {
  return (Stream){mix_bits(mix_bits(seed) + (uint64_t)purpose)};
}

static inline uint64_t random_bits(Stream *stream) {
  stream->counter += UINT64_C(0x9e3779b97f4a7c15);
  return mix_bits(stream->counter);
}

// Exactly uniform on 0 to bound - 1, by Lemire's multiply and reject.
static inline uint32_t random_below(Stream *stream, uint32_t bound) {
  for (;;) {
    const uint64_t scaled = (random_bits(stream) >> 32) * bound;
    const uint32_t remainder = (uint32_t)scaled;
    if (remainder >= bound || remainder >= (0U - bound) % bound) {
      return (uint32_t)(scaled >> 32);
    }
  }
}

// One step of a Fisher-Yates shuffle: moves a random one of the items from
// `place` on to `place`.
static inline void shuffle_step(Stream *stream, uint32_t *items, uint32_t place,
                                uint32_t count) {
  const uint32_t other = place + random_below(stream, count - place);
  const uint32_t item = items[other];
  items[other] = items[place];
  items[place] = item;
}

#endif
