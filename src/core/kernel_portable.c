#include "portability.h"

#include "kernel.h"

#include <string.h>

// Two doubles: one register on every 64-bit processor.
typedef double Pair __attribute__((vector_size(16)));
typedef int64_t PairMask __attribute__((vector_size(16)));

typedef struct {
  Pair sum, weight, highest;
} TwoLanes;

static inline TwoLanes start_lanes(const Term *start) {
  return (TwoLanes){
      {start[0].sum, start[1].sum}, {start[0].weight, start[1].weight}, {0, 0}};
}

static inline void advance(TwoLanes *lanes, const Term *a, const Term *b,
                           double total, double least_product) {
  lanes->sum += (Pair){a->sum, b->sum};
  lanes->weight += (Pair){a->weight, b->weight};
  const Pair product = lanes->weight * (total - lanes->weight);
  const Pair score = lanes->sum * lanes->sum / product;
  const PairMask higher =
      (PairMask)(score > lanes->highest) & (PairMask)(product >= least_product);
  lanes->highest =
      (Pair)(((PairMask)score & higher) | ((PairMask)lanes->highest & ~higher));
}

static void sweep_portable(const Sweep *sweep, double *highest) {
  const Term *const terms = sweep->terms;
  const uint32_t *const *const order = sweep->order;
  TwoLanes low = start_lanes(sweep->start);
  TwoLanes high = start_lanes(sweep->start + 2);
  for (size_t i = 0; i + 1 < sweep->rows; i++) {
    advance(&low, &terms[order[0][i]], &terms[order[1][i]], sweep->weight,
            sweep->least_product);
    advance(&high, &terms[order[2][i]], &terms[order[3][i]], sweep->weight,
            sweep->least_product);
  }
  memcpy(highest, &low.highest, sizeof(Pair));
  memcpy(highest + 2, &high.highest, sizeof(Pair));
}

// Writing each row to both sides and keeping one needs no branch.
static void partition_portable(uint32_t *slice, uint32_t rows,
                               const uint32_t *moves, uint32_t *spare) {
  size_t right = 0;
  for (size_t i = 0; i < rows; i++) {
    const uint32_t move = moves[slice[i]];
    slice[i - right] = move >> 1;
    spare[right] = move >> 1;
    right += move & 1;
  }
  memcpy(slice + rows - right, spare, right * sizeof *spare);
}

const Kernel portable_kernel = {sweep_portable, partition_portable};

const Kernel *choose_kernel(bool portable) {
#ifdef HAS_AVX2_KERNEL
  if (!portable && __builtin_cpu_supports("avx2")) {
    return &avx2_kernel;
  }
#endif
  (void)portable;
  return &portable_kernel;
}
