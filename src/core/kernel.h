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

// Entries past the end of a slice that a kernel may use, if it restores them.
enum { OVERRUN = 8 };

// One row's weight, and its weighted distance from the node's mean.
typedef struct {
  double sum, weight;
} Term;

// One way through a node's rows, in the order of a sorted column. A column with
// missing values in the node gets two: they count as above all others, or
// below. A pass through a coded column goes through its cells instead, and has
// no use for `present` or `missing_left`.
typedef struct {
  Term start; // what is on the left before the first row
  const uint32_t *slice;
  double bound; // no cut scores higher
  uint32_t column;
  uint32_t present; // rows with a value, which come first in the slice
  bool missing_left;
} Pass;

typedef struct {
  const Term *terms;
  uint32_t rows;
  double weight;        // of all the rows
  double least_product; // of the two sides' weights, for a cut to count
} Sweep;

// A node's slices, `stride` apart. moves[i] is the new number of row i, plus
// GOES_RIGHT if it does.
typedef struct {
  uint32_t *first, *spare;
  size_t stride;
  uint32_t count, rows;
  const uint32_t *moves;
} Slices;

static const uint32_t GOES_RIGHT = UINT32_C(1) << 31;

typedef struct {
  // Sets each bound to the pass's highest sum^2 / (left weight * right weight),
  // blind to ties. Passes run side by side, since each is a chain of additions.
  void (*sweep)(Sweep sweep, Pass *passes, uint32_t count);

  // Splits each slice stably, and renumbers it.
  void (*partition)(Slices slices);

  // Lists the new numbers of the rows in `order` that do not go right.
  void (*filter)(const uint32_t *order, size_t rows, const uint32_t *moves,
                 uint32_t *slice);
} Kernel;

// The vector kernels leave their last few rows to this.
void filter_portable(const uint32_t *order, size_t rows, const uint32_t *moves,
                     uint32_t *slice);

const Kernel *choose_kernel(bool portable);

#ifdef HAS_AVX2_KERNEL
const Kernel *avx2_kernel(void);
#endif

#endif
