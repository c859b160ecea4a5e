#ifndef BAGWISE_NODE_H
#define BAGWISE_NODE_H

#include "sample.h"

// The node whose split is being sought, reduced to what scoring a split needs.
//
// Squared error and Gini impurity fall by the same formula. If a side of weight
// W, out of T, has sums L[k] of the response (or of class k's indicator), whose
// means over the node are m[k], the gain is T times the "score"
//
//   sum over k of (L[k] - W m[k])^2 / (W (T - W)).
//
// A node with two classes needs only one indicator, at half the gain, so it is
// treated as regression. With one output the sums are centred, and m is 0.
typedef struct {
  Span span;
  const Case *cases;
  uint32_t outputs; // 1, or the classes present if three or more
  double weight, size;
  double least_weight; // a side that is lighter is empty or below min_leaf
  double tolerance;    // scores this close are tied
  double gain_per_score;
  Term *terms; // for each case; with classes, `sum` is twice its weight times
               // its class's
  uint32_t *slots; // for each case, its class's place among those present
  double *totals;  // for each class present, its weight
  double *means;   // for each output
  uint32_t *classes, *slot_of_class; // the classes present, and back
} Node;

Node new_node(const Training *training, Arena *arena);

void summarise_node(Node *node, const Sample *sample, Span span);

// The weighted mean of a span's responses.
double mean_response(const Sample *sample, Span span);

// Returns the number of classes in a span, and lists them in `classes`. If
// there are several, `means` has their shares.
uint32_t share_classes(Node *node, const Sample *sample, Span span);

#endif
