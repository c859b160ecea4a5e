#ifndef BAGWISE_PASSES_H
#define BAGWISE_PASSES_H

#include "portability.h"

#include "split.h"

// Each pass first gets a bound on its score, which is quick to find. Only a
// pass whose bound could win is then searched with care.

// Sets the bounds of passes through `length` terms of a node with one output.
static inline void bound_passes(const Contest *contest, const Term *terms,
                                uint32_t length, Pass *passes, uint32_t count) {
  const Node *const node = &contest->node;
  const double least_product =
      node->least_weight * (node->weight - node->least_weight);
  contest->sample->training->kernel->sweep(
      (Sweep){terms, length, node->weight, least_product}, passes, count);
}

// Must enter the pass's best split, if that beats the contest's.
typedef void (*PassSearch)(const void *context, Contest *contest,
                           const Pass *pass);

SPECIALISED void search_if_promising(Contest *contest, const Pass *pass,
                                     PassSearch search, const void *context) {
  if (pass->bound > score_to_beat(contest, pass->column)) {
    search(context, contest, pass);
  }
}

// Searching the likely winner first leaves the others nothing to beat. There is
// at least one pass.
SPECIALISED void search_passes(Contest *contest, Pass *passes, uint32_t count,
                               PassSearch search, const void *context) {
  const double tolerance = contest->node.tolerance;
  double highest = 0;
  for (uint32_t i = 0; i < count; i++) {
    highest = highest > passes[i].bound ? highest : passes[i].bound;
  }
  // Of those that tie, the first pass of the column of highest rank.
  uint64_t top = UINT32_MAX;
  for (uint32_t i = 0; i < count; i++) {
    const uint64_t entry =
        (uint64_t)column_rank(contest, passes[i].column) << 32 | ~i;
    const uint64_t tied = entry * (passes[i].bound >= highest - tolerance);
    top = tied > top ? tied : top;
  }
  Pass *const favourite = &passes[~(uint32_t)top];
  search_if_promising(contest, favourite, search, context);
  if (contest->best.column == favourite->column &&
      contest->best.score >= highest) {
    return;
  }
  favourite->bound = 0;
  for (uint32_t i = 0; i < count; i++) {
    if (passes[i].bound > contest->best.score - tolerance) {
      search_if_promising(contest, &passes[i], search, context);
    }
  }
}

#endif
