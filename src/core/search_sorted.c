#include "portability.h"

#include "search_sorted.h"

#include "passes.h"

SortedSearch new_sorted_search(const Training *training, Arena *arena) {
  const size_t outputs = count_outputs(training->response.classes);
  SortedSearch search;
  search.passes =
      arena_take(arena, 2 * (size_t)training->columns.sorted, sizeof(Pass));
  search.left = arena_take(arena, outputs, sizeof(double));
  return search;
}

static inline double value_at(const Contest *contest, const Pass *pass,
                              uint32_t place) {
  return column_of(contest, pass->column)
      ->values[contest->node.cases[pass->slice[place]].row];
}

// Sets the missing rows apart, and returns how many passes the column needs.
static uint32_t plan_for_missing(const Contest *contest, Pass *pass) {
  const Node *const node = &contest->node;
  Term missing = {0, 0};
  while (pass->present > 0 &&
         isnan(value_at(contest, pass, pass->present - 1))) {
    const Term *const term = &node->terms[pass->slice[--pass->present]];
    missing.sum += term->sum;
    missing.weight += term->weight;
  }
  if (pass->present == node->span.rows || pass->present < 2) {
    return pass->present > 0;
  }
  pass[1] = pass[0];
  pass[1].missing_left = true;
  pass[1].start = missing;
  return 2;
}

// The numbers of rows below a cut, first to last, that leave min_leaf a side.
typedef struct {
  uint32_t first, last;
} Range;

static inline Range allowed_cuts(const Contest *contest, const Pass *pass) {
  const Node *const node = &contest->node;
  const uint64_t min_leaf = contest->sample->training->settings.min_leaf;
  uint64_t missing = 0;
  for (uint32_t i = pass->present; i < node->span.rows && missing < min_leaf;
       i++) {
    missing += node->cases[pass->slice[i]].count;
  }
  uint64_t left = pass->missing_left ? missing : 0;
  uint64_t right = pass->missing_left ? 0 : missing;
  if (min_leaf == 1) {
    return (Range){1, pass->present - (right == 0)};
  }
  Range range = {0, pass->present};
  while (range.first < pass->present && (left < min_leaf || range.first == 0)) {
    left += node->cases[pass->slice[range.first++]].count;
  }
  while (range.last > 0 && right < min_leaf) {
    right += node->cases[pass->slice[--range.last]].count;
  }
  return left < min_leaf ? (Range){1, 0} : range;
}

// No cut falls between equal values. Nor does one count where the rounding of
// many weights has hidden what is left on the right.
static inline bool may_cut(const Contest *contest, const Pass *pass,
                           uint32_t below, double left_weight) {
  const Node *const node = &contest->node;
  return node->weight - left_weight >= node->least_weight &&
         (column_of(contest, pass->column)->distinct ==
              contest->sample->training->columns.rows ||
          value_at(contest, pass, below - 1) != value_at(contest, pass, below));
}

typedef struct {
  uint32_t below; // 0 if there is none
  double score, left_weight;
} Cut;

static inline void enter_cut(Contest *contest, const Pass *pass, Cut cut) {
  if (cut.below == 0) {
    return;
  }
  const bool missing_right = pass->present < contest->node.span.rows
                                 ? !pass->missing_left
                                 : heavier_on_right(contest, cut.left_weight);
  contest->best = (Split){.score = cut.score,
                          .column = pass->column,
                          .low = value_at(contest, pass, cut.below - 1),
                          .high = value_at(contest, pass, cut.below),
                          .missing_right = missing_right,
                          .rows_below = cut.below,
                          .rows_present = pass->present};
}

// The best cut that beats `bar`, or the first that also beats `enough`.
static inline Cut scan_sums(const Contest *contest, const Pass *pass,
                            double bar, double enough) {
  const Node *const node = &contest->node;
  const Range range = allowed_cuts(contest, pass);
  Term left = pass->start;
  Cut best = {0};
  for (uint32_t below = 1; below <= range.last; below++) {
    left.sum += node->terms[pass->slice[below - 1]].sum;
    left.weight += node->terms[pass->slice[below - 1]].weight;
    const double square = left.sum * left.sum;
    const double product = left.weight * (node->weight - left.weight);
    if (RARELY(square > bar * product) && below >= range.first &&
        may_cut(contest, pass, below, left.weight)) {
      best = (Cut){below, square / product, left.weight};
      if (bar >= enough || best.score > enough) {
        break;
      }
      bar = best.score + node->tolerance;
    }
  }
  return best;
}

static void search_sums(const void *context, Contest *contest,
                        const Pass *pass) {
  (void)context;
  const double bar = score_to_beat(contest, pass->column);
  // Unless ties are in the way, some cut reaches the bound.
  const double near_bound = pass->bound - contest->node.tolerance;
  Cut cut = {0};
  if (near_bound > bar) {
    cut = scan_sums(contest, pass, near_bound, near_bound);
  }
  if (cut.below == 0) {
    cut = scan_sums(contest, pass, bar, near_bound);
  }
  enter_cut(contest, pass, cut);
}

// With class weights L on the left and totals T, one row changes one term of
// each of these. The right side's squares are squares - cross.
typedef struct {
  double weight;
  double squares; // sum of L^2
  double cross;   // sum of 2 L T - T^2
} ClassSums;

static inline void move_left(ClassSums *sums, double *left, const Node *node,
                             uint32_t number) {
  const uint32_t slot = node->slots[number];
  const Term term = node->terms[number];
  const double before = left[slot];
  left[slot] = before + term.weight;
  sums->weight += term.weight;
  sums->squares += term.weight * (before + left[slot]);
  sums->cross += term.sum;
}

static double class_score(const Node *node, const double *left, double weight) {
  double squares = 0;
  for (uint32_t k = 0; k < node->outputs; k++) {
    const double excess = left[k] - weight * node->means[k];
    squares += excess * excess;
  }
  return squares / (weight * (node->weight - weight));
}

// The running sums find, in constant time, the cuts that may beat the bar. They
// cancel when a side is very light, so those cuts are scored afresh.
static Cut scan_classes(const Contest *contest, const Pass *pass,
                        double *left) {
  const Node node = contest->node;
  const Range range = allowed_cuts(contest, pass);
  ClassSums sums = {0, 0, 0};
  for (uint32_t k = 0; k < node.outputs; k++) {
    left[k] = 0;
    sums.cross -= node.totals[k] * node.totals[k];
  }
  const double unsplit = -sums.cross / node.weight;
  for (uint32_t i = pass->present; pass->missing_left && i < node.span.rows;
       i++) {
    move_left(&sums, left, &node, pass->slice[i]);
  }

  double bar = score_to_beat(contest, pass->column);
  double purity = unsplit + bar * node.weight;
  const double generous_weight = node.weight * (1 + 0x1p-40);
  Cut best = {0};
  for (uint32_t below = 1; below <= range.last; below++) {
    move_left(&sums, left, &node, pass->slice[below - 1]);
    const double rest = node.weight - sums.weight;
    if (RARELY(sums.squares * generous_weight >
               sums.weight * (sums.cross + purity * rest)) &&
        below >= range.first && may_cut(contest, pass, below, sums.weight)) {
      const double score = class_score(&node, left, sums.weight);
      if (score > bar) {
        best = (Cut){below, score, sums.weight};
        bar = score + node.tolerance;
        purity = unsplit + bar * node.weight;
      }
    }
  }
  return best;
}

void search_sorted(const SortedSearch *search, Contest *contest,
                   const uint32_t *columns, uint32_t count) {
  const Node *const node = &contest->node;
  Pass *const passes = search->passes;
  uint32_t planned = 0;
  for (uint32_t i = 0; i < count; i++) {
    const Column *const column = column_of(contest, columns[i]);
    passes[planned] = (Pass){
        .slice = sample_slice(contest->sample, column->index, node->span),
        .column = columns[i],
        .present = node->span.rows};
    planned +=
        column->has_missing ? plan_for_missing(contest, &passes[planned]) : 1;
  }
  if (node->outputs > 1) {
    for (uint32_t i = 0; i < planned; i++) {
      enter_cut(contest, &passes[i],
                scan_classes(contest, &passes[i], search->left));
    }
  } else if (planned > 0) {
    bound_passes(contest, node->terms, node->span.rows, passes, planned);
    search_passes(contest, passes, planned, search_sums, NULL);
  }
}
