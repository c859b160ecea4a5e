#ifndef BAGWISE_SAMPLE_H
#define BAGWISE_SAMPLE_H

#include "resample.h"
#include "training.h"

// One distinct row of a resample.
typedef struct {
  double y; // scaled, or a class from 1
  uint32_t row, count;
} Case;

// A node is a span of the cases, and the same span of each sorted column's
// slice. A slice numbers the cases from the node's first, so that a small node
// touches little memory however large the table is.
typedef struct {
  uint32_t first, rows;
} Span;

// One member's resample, rearranged as its tree grows.
typedef struct {
  const Training *training;
  uint32_t rows;
  Case *cases, *spare_cases;
  uint32_t *slices, *spare_slice;
  size_t stride;
  uint32_t *counts; // for each row; then its case's number
  uint32_t *moves;  // for each case of the node being split: does it go right?
                    // Then its new number, as the kernel takes it.
} Sample;

Sample new_sample(const Training *training, size_t counts_length, Arena *arena);

Status draw_sample(Sample *sample, const Bag *bag, const Worker *worker);

static inline uint32_t *sample_slice(const Sample *sample, uint32_t index,
                                     Span span) {
  return sample->slices + index * sample->stride + span.first;
}

// Moves the cases as `moves` says, and returns how many stay on the left.
uint32_t partition_cases(Sample *sample, Span span);

// Makes the slices follow the cases, which only a further split needs.
void partition_slices(Sample *sample, Span span);

#endif
