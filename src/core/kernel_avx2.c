#include "portability.h"

#include "kernel.h"

#ifdef HAS_AVX2_KERNEL

#include <immintrin.h>
#include <string.h>

#define AVX2 __attribute__((target("avx2,popcnt")))

AVX2 static inline __m256d load_terms(const Term *low, const Term *high) {
  return _mm256_insertf128_pd(_mm256_castpd128_pd256(_mm_loadu_pd(&low->sum)),
                              _mm_loadu_pd(&high->sum), 1);
}

AVX2 static void sweep_avx2(const Sweep *sweep, double *highest) {
  const Term *const terms = sweep->terms;
  const uint32_t *const *const order = sweep->order;
  const __m256d total = _mm256_set1_pd(sweep->weight);
  const __m256d least_product = _mm256_set1_pd(sweep->least_product);
  __m256d even = load_terms(&sweep->start[0], &sweep->start[2]);
  __m256d odd = load_terms(&sweep->start[1], &sweep->start[3]);
  __m256d best = _mm256_setzero_pd();
  for (size_t i = 0; i + 1 < sweep->rows; i++) {
    even += load_terms(&terms[order[0][i]], &terms[order[2][i]]);
    odd += load_terms(&terms[order[1][i]], &terms[order[3][i]]);
    const __m256d sum = _mm256_unpacklo_pd(even, odd);
    const __m256d weight = _mm256_unpackhi_pd(even, odd);
    const __m256d product = weight * (total - weight);
    const __m256d counts = _mm256_cmp_pd(product, least_product, _CMP_GE_OQ);
    best = _mm256_max_pd(best, _mm256_and_pd(sum * sum / product, counts));
  }
  _mm256_storeu_pd(highest, best);
}

static void partition_avx2(uint32_t *slice, uint32_t rows,
                           const uint32_t *moves, uint32_t *spare) {
  portable_kernel.partition(slice, rows, moves, spare);
}

const Kernel avx2_kernel = {sweep_avx2, partition_avx2};

#endif
