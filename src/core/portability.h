#ifndef BAGWISE_PORTABILITY_H
#define BAGWISE_PORTABILITY_H

// Include this first wherever floating-point results must not depend on the
// processor: a fused multiply-add rounds once where the source rounds twice.
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(__GNUC__)
#pragma GCC optimize("fp-contract=off")
#endif

#include <stdint.h>

// For a loop that is compiled once for each value of a constant argument.
#define SPECIALISED static inline __attribute__((always_inline))

#define RARELY(condition) __builtin_expect(!!(condition), 0)

// Two doubles: one register on every 64-bit processor. A Pair may lie wherever
// two doubles do.
typedef double Pair __attribute__((vector_size(16), aligned(8), may_alias));
typedef int64_t PairMask __attribute__((vector_size(16)));

static inline Pair zero_unless(PairMask condition, Pair values) {
  return (Pair)((PairMask)values & condition);
}

#endif
