#include "portability.h"

#include "kernel.h"

#include <string.h>

static void sweep_portable(Sweep sweep, Pass *passes, uint32_t count) {
  for (uint32_t first = 0; first < count; first += 2) {
    Pass *const a = &passes[first];
    Pass *const b = &passes[first + 1 < count ? first + 1 : first];
    Pair left_a = {a->start.sum, a->start.weight};
    Pair left_b = {b->start.sum, b->start.weight};
    double bound_a = 0;
    double bound_b = 0;
    for (size_t i = 0; i + 1 < sweep.rows; i++) {
      left_a += *(const Pair *)&sweep.terms[a->slice[i]];
      left_b += *(const Pair *)&sweep.terms[b->slice[i]];
      const Pair sum = {left_a[0], left_b[0]};
      const Pair weight = {left_a[1], left_b[1]};
      const Pair product = weight * (sweep.weight - weight);
      const Pair score = zero_unless((PairMask)(product >= sweep.least_product),
                                     sum * sum / product);
      bound_a = bound_a > score[0] ? bound_a : score[0];
      bound_b = bound_b > score[1] ? bound_b : score[1];
    }
    a->bound = bound_a;
    b->bound = bound_b;
  }
}

// Writing each row to both sides and keeping one needs no branch.
static void partition_portable(Slices slices) {
  for (uint32_t j = 0; j < slices.count; j++) {
    uint32_t *const slice = slices.first + j * slices.stride;
    size_t right = 0;
    for (size_t i = 0; i < slices.rows; i++) {
      const uint32_t move = slices.moves[slice[i]];
      slice[i - right] = move;
      slices.spare[right] = move - GOES_RIGHT;
      right += move / GOES_RIGHT;
    }
    memcpy(slice + slices.rows - right, slices.spare, right * sizeof *slice);
  }
}

void filter_portable(const uint32_t *order, size_t rows, const uint32_t *moves,
                     uint32_t *slice) {
  for (size_t i = 0; i < rows; i++) {
    const uint32_t move = moves[order[i]];
    *slice = move;
    slice += move < GOES_RIGHT;
  }
}

const Kernel *choose_kernel(bool portable) {
  static const Kernel kernel = {sweep_portable, partition_portable,
                                filter_portable};
#ifdef HAS_AVX2_KERNEL
  if (!portable && __builtin_cpu_supports("avx2")) {
    return avx2_kernel();
  }
#endif
  (void)portable;
  return &kernel;
}
