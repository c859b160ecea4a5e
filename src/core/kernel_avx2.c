#include "portability.h"

#include "kernel.h"

#ifdef HAS_AVX2_KERNEL

#include <immintrin.h>
#include <pthread.h>

#define AVX2 __attribute__((target("avx2,popcnt")))

AVX2 static inline __m256d load_terms(const Term *low, const Term *high) {
  return _mm256_insertf128_pd(_mm256_castpd128_pd256(_mm_loadu_pd(&low->sum)),
                              _mm_loadu_pd(&high->sum), 1);
}

AVX2 static void sweep_avx2(Sweep sweep, Pass *passes, uint32_t count) {
  const Term *const terms = sweep.terms;
  const __m256d least_product = _mm256_set1_pd(sweep.least_product);
  const Pass *const last = passes + count - 1;
  for (uint32_t first = 0; first < count; first += 4) {
    Pass *const a = &passes[first];
    Pass *const b = a + (a < last);
    Pass *const c = b + (b < last);
    Pass *const d = c + (c < last);
    __m256d even = load_terms(&a->start, &c->start);
    __m256d odd = load_terms(&b->start, &d->start);
    __m256d best = _mm256_setzero_pd();
    for (size_t i = 0; i + 1 < sweep.rows; i++) {
      even += load_terms(&terms[a->slice[i]], &terms[c->slice[i]]);
      odd += load_terms(&terms[b->slice[i]], &terms[d->slice[i]]);
      const __m256d sum = _mm256_unpacklo_pd(even, odd);
      const __m256d weight = _mm256_unpackhi_pd(even, odd);
      const __m256d product = weight * (sweep.weight - weight);
      const __m256d counts = _mm256_cmp_pd(product, least_product, _CMP_GE_OQ);
      best = _mm256_max_pd(best, _mm256_and_pd(sum * sum / product, counts));
    }
    a->bound = best[0];
    b->bound = best[1];
    c->bound = best[2];
    d->bound = best[3];
  }
}

// For each mask of eight lanes: the lanes whose bit is clear, then the others.
static uint8_t clear_lanes_first[256][8];

AVX2 static inline __m256i load_eight(const uint32_t *from) {
  return _mm256_loadu_si256((const __m256i *)from);
}

AVX2 static inline void store_eight(uint32_t *to, __m256i values) {
  _mm256_storeu_si256((__m256i *)to, values);
}

AVX2 static inline unsigned going_right(__m256i moves) {
  return (unsigned)_mm256_movemask_ps(_mm256_castsi256_ps(moves));
}

// The new numbers, with those first whose bit in the mask is clear.
AVX2 static inline __m256i arrange(__m256i moves, unsigned mask) {
  const __m128i lanes =
      _mm_loadl_epi64((const __m128i *)clear_lanes_first[mask]);
  return _mm256_permutevar8x32_epi32(moves & _mm256_set1_epi32(INT32_MAX),
                                     _mm256_cvtepu8_epi32(lanes));
}

AVX2 static inline __m256i look_up_two(const uint32_t *table,
                                       const uint32_t *places) {
  return _mm256_blend_epi32(_mm256_set1_epi32((int)table[places[0]]),
                            _mm256_set1_epi32((int)table[places[1]]), 0xaa);
}

// On many processors this is twice as fast as the gather instruction.
AVX2 static inline __m256i look_up(const uint32_t *table,
                                   const uint32_t *places) {
  const __m256i low = _mm256_blend_epi32(look_up_two(table, places),
                                         look_up_two(table, places + 2), 0xcc);
  const __m256i high = _mm256_blend_epi32(look_up_two(table, places + 4),
                                          look_up_two(table, places + 6), 0xcc);
  return _mm256_blend_epi32(low, high, 0xf0);
}

// Half of a deep tree's nodes are this small, and their moves fit a register.
AVX2 static void partition_eight(Slices slices) {
  const __m256i moves = load_eight(slices.moves);
  const __m256i beyond =
      _mm256_cmpgt_epi32(_mm256_setr_epi32(1, 2, 3, 4, 5, 6, 7, 8),
                         _mm256_set1_epi32((int)slices.rows));
  for (uint32_t j = 0; j < slices.count; j++) {
    uint32_t *const slice = slices.first + j * slices.stride;
    const __m256i old = load_eight(slice);
    const __m256i moved = _mm256_permutevar8x32_epi32(moves, old);
    const __m256i arranged = arrange(moved, going_right(moved | beyond));
    store_eight(slice, _mm256_blendv_epi8(arranged, old, beyond));
  }
}

AVX2 static void partition_avx2(Slices slices) {
  if (slices.rows <= 8) {
    partition_eight(slices);
    return;
  }
  const size_t rows = slices.rows;
  const unsigned last_lanes = 0xffU >> (7 - (rows - 1) % 8);
  for (uint32_t j = 0; j < slices.count; j++) {
    uint32_t *const slice = slices.first + j * slices.stride;
    const __m256i neighbours = load_eight(slice + rows);
    size_t right = 0;
    for (size_t i = 0; i < rows; i += 8) {
      const __m256i moved = look_up(slices.moves, slice + i);
      const unsigned mask =
          going_right(moved) & (i + 8 < rows ? 0xffU : last_lanes);
      store_eight(slice + i - right, arrange(moved, mask));
      store_eight(slices.spare + right, arrange(moved, mask ^ 0xffU));
      right += (size_t)__builtin_popcount(mask);
    }
    for (size_t i = 0; i < right; i += 8) {
      store_eight(slice + rows - right + i, load_eight(slices.spare + i));
    }
    store_eight(slice + rows, neighbours);
  }
}

AVX2 static void filter_avx2(const uint32_t *order, size_t rows,
                             const uint32_t *moves, uint32_t *slice) {
  for (; rows >= 8; rows -= 8, order += 8) {
    const __m256i moved = look_up(moves, order);
    const unsigned mask = going_right(moved);
    store_eight(slice, arrange(moved, mask));
    slice += 8 - __builtin_popcount(mask);
  }
  filter_portable(order, rows, moves, slice);
}

static void list_lanes(void) {
  for (unsigned mask = 0; mask < 256; mask++) {
    int clear = 0;
    int set = 8 - __builtin_popcount(mask);
    for (uint8_t lane = 0; lane < 8; lane++) {
      clear_lanes_first[mask][mask >> lane & 1 ? set++ : clear++] = lane;
    }
  }
}

const Kernel *avx2_kernel(void) {
  static const Kernel kernel = {sweep_avx2, partition_avx2, filter_avx2};
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, list_lanes);
  return &kernel;
}

#endif
