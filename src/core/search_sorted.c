#include "portability.h"

#include "search_sorted.h"

#include <string.h>

// With one output, a kernel first finds each pass's highest score as if no two
// values were tied. Only a pass whose bound could win is then scanned with
// care.

SortedSearch new_sorted_search(const Training *training, Arena *arena) {
  const size_t outputs = count_outputs(training->response.classes);
  SortedSearch search;
  search.passes =
      arena_take(arena, 2 * (size_t)training->columns.sorted, sizeof(Pass));
  search.left = arena_take(arena, outputs, sizeof(double));
  return search;
}

static double value_at(const Contest *contest, const Pass *pass,
                       uint32_t place) {
  const Column *const columns = contest->sample->training->columns.each;
  return columns[pass->column]
      .values[contest->node.cases[pass->slice[place]].row];
}

static uint32_t plan_passes(const Contest *contest, uint32_t number,
                            Pass *passes) {
  const Column *const column = &contest->sample->training->columns.each[number];
  const Node *const node = &contest->node;
  Pass pass = {.column = number,
               .slice =
                   sample_slice(contest->sample, column->index, node->span),
               .present = node->span.rows};
  Term missing = {0, 0};
  while (column->has_missing && pass.present > 0 &&
         isnan(value_at(contest, &pass, pass.present - 1))) {
    const Term *const term = &node->terms[pass.slice[--pass.present]];
    missing.sum += node->outputs == 1 ? term->sum : 0;
    missing.weight += term->weight;
  }
  passes[0] = pass;
  if (pass.present == node->span.rows || pass.present < 2) {
    return pass.present > 0;
  }
  pass.missing_left = true;
  pass.start = missing;
  passes[1] = pass;
  return 2;
}

// The numbers of rows below a cut, first to last, that leave min_leaf a side.
typedef struct {
  uint32_t first, last;
} Range;

static Range allowed_cuts(const Contest *contest, const Pass *pass) {
  const Node *const node = &contest->node;
  const uint64_t min_leaf = contest->sample->training->settings.min_leaf;
  uint64_t missing = 0;
  for (uint32_t i = pass->present; i < node->span.rows && missing < min_leaf;
       i++) {
    missing += node->cases[pass->slice[i]].count;
  }
  uint64_t left = pass->missing_left ? missing : 0;
  uint64_t right = pass->missing_left ? 0 : missing;
  Range range = {0, pass->present};
  while (range.first < pass->present && (left < min_leaf || range.first == 0)) {
    left += node->cases[pass->slice[range.first++]].count;
  }
  while (range.last > 0 && right < min_leaf) {
    right += node->cases[pass->slice[--range.last]].count;
  }
  return left < min_leaf ? (Range){1, 0} : range;
}

// Makes the cut the best split, unless it would part equal values.
static bool enter_cut(Contest *contest, const Pass *pass, uint32_t below,
                      double score, double left_weight) {
  double cut = INFINITY;
  if (below < pass->present) {
    const double low = value_at(contest, pass, below - 1);
    const double high = value_at(contest, pass, below);
    if (low == high) {
      return false;
    }
    cut = cut_between(low, high);
  }
  const bool missing_right = pass->present < contest->node.span.rows
                                 ? !pass->missing_left
                                 : heavier_on_right(contest, left_weight);
  contest->best =
      (Split){score, pass->column, cut, missing_right, below, pass->present};
  return true;
}

// Enters the best cut that beats `bar`, or the first that also beats `enough`.
static bool scan_sums(Contest *contest, const Pass *pass, double bar,
                      double enough) {
  const Node *const node = &contest->node;
  const Range range = allowed_cuts(contest, pass);
  const Term *const terms = node->terms;
  const uint32_t *const slice = pass->slice;
  const double total = node->weight;
  Term left = pass->start;
  bool entered = false;
  for (uint32_t below = 1; below <= range.last; below++) {
    left.sum += terms[slice[below - 1]].sum;
    left.weight += terms[slice[below - 1]].weight;
    const double square = left.sum * left.sum;
    const double product = left.weight * (total - left.weight);
    if (RARELY(square > bar * product) && below >= range.first &&
        enter_cut(contest, pass, below, square / product, left.weight)) {
      if (contest->best.score > enough) {
        return true;
      }
      entered = true;
      bar = contest->best.score + node->tolerance;
    }
  }
  return entered;
}

static void bound_passes(const Contest *contest, Pass *passes, uint32_t count) {
  const Node *const node = &contest->node;
  Sweep sweep = {.terms = node->terms,
                 .rows = node->span.rows,
                 .weight = node->weight,
                 .least_product =
                     node->least_weight * (node->weight - node->least_weight)};
  for (uint32_t first = 0; first < count; first += LANES) {
    const uint32_t used = count - first < LANES ? count - first : LANES;
    for (uint32_t lane = 0; lane < LANES; lane++) {
      const Pass *const pass = &passes[first + (lane < used ? lane : 0)];
      sweep.order[lane] = pass->slice;
      sweep.start[lane] = pass->start;
    }
    double highest[LANES];
    contest->sample->training->kernel->sweep(&sweep, highest);
    for (uint32_t lane = 0; lane < used; lane++) {
      passes[first + lane].bound = highest[lane];
    }
  }
}

static void scan_if_promising(Contest *contest, const Pass *pass) {
  const double bar = score_to_beat(contest, pass->column);
  if (pass->bound <= bar) {
    return;
  }
  // Unless ties are in the way, some cut reaches the bound.
  const double near_bound = pass->bound - contest->node.tolerance;
  if (near_bound <= bar || !scan_sums(contest, pass, near_bound, near_bound)) {
    scan_sums(contest, pass, bar, near_bound);
  }
}

static void search_sums(Contest *contest, Pass *passes, uint32_t count) {
  const double tolerance = contest->node.tolerance;
  bound_passes(contest, passes, count);
  double highest = 0;
  for (uint32_t i = 0; i < count; i++) {
    highest = passes[i].bound > highest ? passes[i].bound : highest;
  }
  // Scanning the likely winner first leaves the others nothing to beat.
  uint32_t favourite = 0;
  uint64_t top_rank = 0;
  for (uint32_t i = 0; i < count; i++) {
    const uint64_t rank = column_rank(contest, passes[i].column) *
                          (passes[i].bound >= highest - tolerance);
    favourite = rank > top_rank ? i : favourite;
    top_rank = rank > top_rank ? rank : top_rank;
  }
  scan_if_promising(contest, &passes[favourite]);
  for (uint32_t i = 0; i < count; i++) {
    if (i != favourite && passes[i].bound > contest->best.score - tolerance) {
      scan_if_promising(contest, &passes[i]);
    }
  }
}

// Each side's sum of squared class weights, which one row changes in one term.
typedef struct {
  double weight, left, right;
} Squares;

static inline void move_left(Squares *squares, double *left, const Node *node,
                             uint32_t number) {
  const uint32_t slot = node->slots[number];
  const double weight = node->terms[number].weight;
  const double change = weight * (2 * left[slot] + weight);
  left[slot] += weight;
  squares->weight += weight;
  squares->left += change;
  squares->right += change - 2 * weight * node->totals[slot];
}

static void scan_classes(Contest *contest, const Pass *pass, double *left) {
  const Node node = contest->node;
  const Range range = allowed_cuts(contest, pass);
  Squares squares = {0, 0, 0};
  for (uint32_t k = 0; k < node.outputs; k++) {
    left[k] = 0;
    squares.right += node.totals[k] * node.totals[k];
  }
  const double unsplit = squares.right / node.weight;
  for (uint32_t i = pass->present; pass->missing_left && i < node.span.rows;
       i++) {
    move_left(&squares, left, &node, pass->slice[i]);
  }

  double bar = unsplit + score_to_beat(contest, pass->column) * node.weight;
  for (uint32_t below = 1; below <= range.last; below++) {
    move_left(&squares, left, &node, pass->slice[below - 1]);
    const double rest = node.weight - squares.weight;
    if (RARELY(squares.left * rest + squares.right * squares.weight >
               bar * squares.weight * rest) &&
        below >= range.first) {
      // Rounding must not make a very light side look purer than pure.
      const double on_right = squares.right / rest;
      const double purity =
          squares.left / squares.weight + (on_right < rest ? on_right : rest);
      if (purity > bar &&
          enter_cut(contest, pass, below, (purity - unsplit) / node.weight,
                    squares.weight)) {
        bar = purity + node.tolerance * node.weight;
      }
    }
  }
}

void search_sorted(const SortedSearch *search, Contest *contest,
                   const uint32_t *columns, uint32_t count) {
  uint32_t passes = 0;
  for (uint32_t i = 0; i < count; i++) {
    passes += plan_passes(contest, columns[i], search->passes + passes);
  }
  if (contest->node.outputs > 1) {
    for (uint32_t i = 0; i < passes; i++) {
      scan_classes(contest, &search->passes[i], search->left);
    }
  } else if (passes > 0) {
    search_sums(contest, search->passes, passes);
  }
}
