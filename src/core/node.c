#include "portability.h"

#include "node.h"

#include <string.h>

// Rounding moves a score by far less than this share of the node's impurity.
// Without it, the units of the response would decide between equal splits.
static const double TIE_TOLERANCE = 0x1p-40;

// In the search a row weighs at least this share of its node, so that rounding
// seldom hides a side's whole weight.
static const double LEAST_SHARE = 0x1p-36;

static const uint32_t ABSENT = UINT32_MAX;

Node new_node(const Training *training, Arena *arena) {
  const size_t rows = training->columns.rows;
  const size_t classes = (size_t)training->response.classes + 1;
  Node node = {0};
  node.terms = arena_take(arena, rows, sizeof(Term));
  node.slots = arena_take(arena, rows, sizeof(uint32_t));
  node.totals = arena_take(arena, classes, sizeof(double));
  node.means = arena_take(arena, classes, sizeof(double));
  node.classes = arena_take(arena, classes, sizeof(uint32_t));
  node.slot_of_class = arena_take(arena, classes, sizeof(uint32_t));
  for (size_t k = 0; node.slot_of_class != NULL && k < classes; k++) {
    node.slot_of_class[k] = ABSENT;
  }
  return node;
}

// How a case is weighed: by its count, times its row's weight if there is one.
typedef struct {
  const double *weights;
  double least;
} Scales;

static inline double weigh(Scales scales, const Case *one) {
  if (scales.weights == NULL) {
    return one->count;
  }
  const double weight = scales.weights[one->row] * one->count;
  return weight > scales.least ? weight : scales.least;
}

static Scales true_scales(const Sample *sample) {
  return (Scales){sample->training->response.weights, 0};
}

static uint32_t list_classes(Node *node, const Case *cases, uint32_t rows) {
  uint32_t *const slot_of_class = node->slot_of_class;
  uint32_t present = 0;
  for (uint32_t i = 0; i < rows; i++) {
    const uint32_t class = (uint32_t)cases[i].y;
    if (slot_of_class[class] == ABSENT) {
      node->classes[present] = class;
      slot_of_class[class] = present++;
    }
    node->slots[i] = slot_of_class[class];
  }
  for (uint32_t slot = 0; slot < present; slot++) {
    slot_of_class[node->classes[slot]] = ABSENT;
  }
  return present;
}

// Sets `totals`, `means` and the terms' weights.
static void weigh_classes(Node *node, const Case *cases, uint32_t rows,
                          uint32_t present, Scales scales) {
  double *const totals = node->totals;
  memset(totals, 0, present * sizeof *totals);
  for (uint32_t i = 0; i < rows; i++) {
    const double weight = weigh(scales, &cases[i]);
    node->terms[i].weight = weight;
    totals[node->slots[i]] += weight;
  }
  double weight = 0;
  for (uint32_t k = 0; k < present; k++) {
    weight += totals[k];
  }
  for (uint32_t k = 0; k < present; k++) {
    node->means[k] = totals[k] / weight;
  }
  node->weight = weight;
}

uint32_t share_classes(Node *node, const Sample *sample, Span span) {
  const Case *const cases = sample->cases + span.first;
  const uint32_t present = list_classes(node, cases, span.rows);
  if (present > 1) {
    weigh_classes(node, cases, span.rows, present, true_scales(sample));
  }
  return present;
}

// Distances from the first response lose nothing to a large common offset.
SPECIALISED Term sum_offsets(const Case *cases, uint32_t rows, Scales scales) {
  Term total = {0, 0};
  for (uint32_t i = 0; i < rows; i++) {
    const double weight = weigh(scales, &cases[i]);
    total.sum += weight * (cases[i].y - cases[0].y);
    total.weight += weight;
  }
  return total;
}

double mean_response(const Sample *sample, Span span) {
  const Case *const cases = sample->cases + span.first;
  const Term total = sum_offsets(cases, span.rows, true_scales(sample));
  return (cases[0].y + total.sum / total.weight) /
         sample->training->response_scale;
}

// Sets the terms, and returns the variance of the response.
SPECIALISED double centre_response(Node *node, Scales scales) {
  const Case *const cases = node->cases;
  const uint32_t rows = node->span.rows;
  const Term total = sum_offsets(cases, rows, scales);
  const double origin = cases[0].y;
  const double mean = total.sum / total.weight;
  Term *const terms = node->terms;
  double squares = 0;
  for (uint32_t i = 0; i < rows; i++) {
    const double weight = weigh(scales, &cases[i]);
    const double distance = (cases[i].y - origin) - mean;
    terms[i] = (Term){weight * distance, weight};
    squares += weight * distance * distance;
  }
  node->weight = total.weight;
  node->means[0] = 0;
  return squares / total.weight;
}

void summarise_node(Node *node, const Sample *sample, Span span) {
  const Training *const training = sample->training;
  const Case *const cases = sample->cases + span.first;
  Scales scales = true_scales(sample);
  const bool weighted = scales.weights != NULL;
  node->span = span;
  node->cases = cases;

  double weight = 0;
  double size = 0;
  for (uint32_t i = 0; weighted && i < span.rows; i++) {
    weight += weigh(scales, &cases[i]);
    size += cases[i].count;
  }
  scales.least = weight * LEAST_SHARE;
  const uint32_t present = training->response.classes == 0
                               ? 0
                               : list_classes(node, cases, span.rows);
  node->outputs = present > 2 ? present : 1;
  if (present > 2) {
    weigh_classes(node, cases, span.rows, present, scales);
    for (uint32_t i = 0; i < span.rows; i++) {
      node->terms[i].sum =
          2 * node->terms[i].weight * node->totals[node->slots[i]];
    }
    node->tolerance = TIE_TOLERANCE / 16;
  } else {
    const double variance = weighted ? centre_response(node, scales)
                                     : centre_response(node, (Scales){NULL, 0});
    node->tolerance = TIE_TOLERANCE * variance;
  }
  node->gain_per_score = node->weight;
  if (present == 2) {
    // The two classes' numbers stood in for an indicator's 0 and 1.
    const double step = (double)node->classes[1] - node->classes[0];
    node->gain_per_score *= 2 / (step * step);
  }
  node->size = weighted ? size : node->weight;
  node->least_weight =
      weighted ? scales.least / 2 : training->settings.min_leaf - 0.5;
}
