#include "portability.h"

#include "node.h"

#include <math.h>

// Rounding moves a score by far less than this share of the node's impurity.
// Without it, the units of the response would decide between equal splits.
static const double TIE_TOLERANCE = 0x1p-40;

// In the search a row weighs at least this share of its node, so that rounding
// cannot hide a side's whole weight.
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

uint32_t count_classes(Node *node, const Sample *sample, Span span) {
  const Case *const cases = sample->cases + span.first;
  uint32_t present = 0;
  for (uint32_t i = 0; i < span.rows; i++) {
    const uint32_t class = (uint32_t)cases[i].y;
    if (node->slot_of_class[class] == ABSENT) {
      node->classes[present] = class;
      node->totals[present] = 0;
      node->slot_of_class[class] = present++;
    }
    node->slots[i] = node->slot_of_class[class];
    node->totals[node->slots[i]] += cases[i].weight;
  }
  for (uint32_t slot = 0; slot < present; slot++) {
    node->slot_of_class[node->classes[slot]] = ABSENT;
  }
  return present;
}

// Distances from the first response lose nothing to a large common offset.
static Term sum_offsets(const Case *cases, uint32_t rows, double least_weight) {
  Term total = {0, 0};
  for (uint32_t i = 0; i < rows; i++) {
    const double weight =
        cases[i].weight > least_weight ? cases[i].weight : least_weight;
    total.sum += weight * (cases[i].y - cases[0].y);
    total.weight += weight;
  }
  return total;
}

double mean_response(const Sample *sample, Span span) {
  const Case *const cases = sample->cases + span.first;
  const Term total = sum_offsets(cases, span.rows, 0);
  return (cases[0].y + total.sum / total.weight) /
         sample->training->response_scale;
}

// Sets the terms, and returns the variance of the response.
static double centre_response(Node *node, double least_weight) {
  const Case *const cases = node->cases;
  const Term total = sum_offsets(cases, node->span.rows, least_weight);
  const double origin = cases[0].y;
  const double mean = total.sum / total.weight;
  double squares = 0;
  for (uint32_t i = 0; i < node->span.rows; i++) {
    const double weight =
        cases[i].weight > least_weight ? cases[i].weight : least_weight;
    const double distance = (cases[i].y - origin) - mean;
    node->terms[i] = (Term){weight * distance, weight};
    squares += weight * distance * distance;
  }
  node->weight = total.weight;
  node->means[0] = 0;
  return squares / total.weight;
}

static void weigh_classes(Node *node, double least_weight) {
  for (uint32_t i = 0; i < node->span.rows; i++) {
    const double weight = node->cases[i].weight;
    node->terms[i].weight = weight > least_weight ? weight : least_weight;
    if (weight < least_weight) {
      node->totals[node->slots[i]] += least_weight - weight;
    }
  }
  node->weight = 0;
  for (uint32_t k = 0; k < node->outputs; k++) {
    node->weight += node->totals[k];
  }
  for (uint32_t k = 0; k < node->outputs; k++) {
    node->means[k] = node->totals[k] / node->weight;
  }
}

void summarise_node(Node *node, const Sample *sample, Span span) {
  const Training *const training = sample->training;
  const bool weighted = training->response.weights != NULL;
  node->span = span;
  node->cases = sample->cases + span.first;

  double least_weight = 0;
  double size = 0;
  for (uint32_t i = 0; weighted && i < span.rows; i++) {
    least_weight += node->cases[i].weight * LEAST_SHARE;
    size += node->cases[i].count;
  }
  const uint32_t present =
      training->response.classes == 0 ? 0 : count_classes(node, sample, span);
  node->outputs = present > 2 ? present : 1;
  if (present > 2) {
    weigh_classes(node, least_weight);
    node->tolerance = TIE_TOLERANCE / 16;
  } else {
    node->tolerance = TIE_TOLERANCE * centre_response(node, least_weight);
  }
  node->gain_per_score = node->weight;
  if (present == 2) {
    // The two classes' numbers stood in for an indicator's 0 and 1.
    const double step = (double)node->classes[1] - node->classes[0];
    node->gain_per_score *= 2 / (step * step);
  }
  node->size = weighted ? size : node->weight;
  node->least_weight =
      weighted ? least_weight / 2 : training->settings.min_leaf - 0.5;
}
