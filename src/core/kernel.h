#ifndef BAGWISE_KERNEL_H
#define BAGWISE_KERNEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The inner loops that have a version for each kind of processor. All versions
// do the same arithmetic in the same order, so they agree to the last bit.

// gcc on Windows misaligns the stack for AVX (its bug 54412).
#if defined(__x86_64__) && (defined(__clang__) || !defined(_WIN32))
#define HAS_AVX2_KERNEL
#endif

enum {
  LANES = 4,  // columns that are swept side by side
  OVERRUN = 8 // entries past the end of an output that a kernel may write
};

// One row's weight, and its weighted distance from the node's mean.
typedef struct {
  double sum, weight;
} Term;

// Each lane starts from `start`, and adds the node's terms in its own order.
typedef struct {
  const Term *terms;
  uint32_t rows;
  double weight;        // of all the rows
  double least_product; // of the two sides' weights, for a cut to count
  const uint32_t *order[LANES];
  Term start[LANES];
} Sweep;

typedef struct {
  // Each lane's highest sum^2 / (left weight * right weight), blind to ties.
  void (*sweep)(const Sweep *sweep, double *highest);

  // Splits a slice stably, and renumbers it. moves[i] is twice the new number
  // of row i, plus 1 if it goes right.
  void (*partition)(uint32_t *slice, uint32_t rows, const uint32_t *moves,
                    uint32_t *spare);
} Kernel;

const Kernel *choose_kernel(bool portable);

extern const Kernel portable_kernel;
#ifdef HAS_AVX2_KERNEL
extern const Kernel avx2_kernel;
#endif

#endif
