#include "portability.h"

#include "search_cells.h"

enum { MOST_CELLS_TO_ENUMERATE = 10, POWER_ITERATIONS = 8 };

CellSearch new_cell_search(const Training *training, size_t most_cells,
                           Arena *arena) {
  const size_t width =
      cell_width(training, count_outputs(training->response.classes));
  CellSearch search;
  search.cells = arena_take(arena, most_cells, sizeof(Cell));
  search.order = arena_take(arena, most_cells, sizeof(Keyed));
  search.spare_order = arena_take(arena, most_cells, sizeof(Keyed));
  search.on_left = arena_take(arena, most_cells, sizeof(bool));
  search.left = arena_take(arena, width, sizeof(double));
  search.axis = arena_take(arena, width, sizeof(double));
  search.next_axis = arena_take(arena, width, sizeof(double));
  return search;
}

// How far output k of a set of rows is from what the node's mean predicts.
static inline double excess(const Node *node, const double *sums, uint32_t k) {
  return sums[k] - sums[node->outputs] * node->means[k];
}

static inline double squared_excess(const Node *node, const double *sums) {
  double squares = 0;
  for (uint32_t k = 0; k < node->outputs; k++) {
    squares += excess(node, sums, k) * excess(node, sums, k);
  }
  return squares;
}

// A left side that is built up cell by cell, and the score that it must beat.
typedef struct {
  const Node *node;
  double *sums;
  uint32_t width;
  double min_leaf, bar;
  double best_score, best_weight;
} Side;

static Side empty_side(const CellSearch *search, const Contest *contest,
                       uint32_t column) {
  const Training *const training = contest->sample->training;
  const Side side = {.node = &contest->node,
                     .sums = search->left,
                     .width = cell_width(training, contest->node.outputs),
                     .min_leaf = training->settings.min_leaf,
                     .bar = score_to_beat(contest, column)};
  memset(side.sums, 0, side.width * sizeof *side.sums);
  return side;
}

static inline void add_cell(Side *side, const Cell *cell, double sign) {
  for (uint32_t k = 0; k < side->width; k++) {
    side->sums[k] += sign * cell->sums[k];
  }
}

// Is the side allowed, and the best so far? If so it raises the bar.
static inline bool improves(Side *side) {
  const Node *const node = side->node;
  const double weight = side->sums[node->outputs];
  const double rest = node->weight - weight;
  const double squares = squared_excess(node, side->sums);
  if (squares <= side->bar * weight * rest || weight < node->least_weight ||
      rest < node->least_weight) {
    return false;
  }
  const double size = side->sums[side->width - 1];
  if (side->width > node->outputs + 1 &&
      (size < side->min_leaf || node->size - size < side->min_leaf)) {
    return false;
  }
  side->best_score = squares / (weight * rest);
  side->best_weight = weight;
  side->bar = side->best_score + node->tolerance;
  return true;
}

static void search_cuts(const CellSearch *search, Contest *contest,
                        uint32_t column, uint32_t count, bool missing_left) {
  const Cell *const cells = search->cells;
  const bool has_missing = isnan(cells[count - 1].value);
  Side side = empty_side(search, contest, column);
  if (missing_left) {
    add_cell(&side, &cells[--count], 1);
  }
  uint32_t below = 0;
  for (uint32_t i = 0; i + 1 < count; i++) {
    add_cell(&side, &cells[i], 1);
    below = improves(&side) ? i + 1 : below;
  }
  if (below > 0) {
    const double high = cells[below].value;
    contest->best =
        (Split){.score = side.best_score,
                .column = column,
                .cut = isnan(high) ? INFINITY
                                   : cut_between(cells[below - 1].value, high),
                .missing_right =
                    has_missing ? !missing_left
                                : heavier_on_right(contest, side.best_weight)};
  }
}

// Tries every subset that leaves out the last cell, changing one cell a step.
static void search_all_subsets(const CellSearch *search, Side *side,
                               uint32_t count) {
  uint32_t best = 0;
  for (uint32_t step = 1; step < 1U << (count - 1); step++) {
    const uint32_t gray_code = step ^ step >> 1;
    const int changed = __builtin_ctz(step);
    add_cell(side, &search->cells[changed], gray_code >> changed & 1 ? 1 : -1);
    best = improves(side) ? gray_code : best;
  }
  for (uint32_t i = 0; i < count; i++) {
    search->on_left[i] = best >> i & 1;
  }
}

static double position_on(const double *axis, const Node *node,
                          const Cell *cell) {
  double along = 0;
  for (uint32_t k = 0; k < node->outputs; k++) {
    along += axis[k] * excess(node, cell->sums, k);
  }
  return along / cell->sums[node->outputs];
}

// The direction in which the cells' class shares vary most (Coppersmith, Hong
// and Hosking, 1999), by power iteration from the cell that differs most.
static void find_principal_axis(const CellSearch *search, const Node *node,
                                uint32_t count) {
  const Cell *const cells = search->cells;
  double *const next = search->next_axis;
  double most = -1;
  for (uint32_t i = 0; i < count; i++) {
    const double *const sums = cells[i].sums;
    const double differs = squared_excess(node, sums) / sums[node->outputs];
    for (uint32_t k = 0; differs > most && k < node->outputs; k++) {
      search->axis[k] = excess(node, sums, k) / sums[node->outputs];
    }
    most = differs > most ? differs : most;
  }
  for (int round = 0; round < POWER_ITERATIONS; round++) {
    memset(next, 0, node->outputs * sizeof *next);
    for (uint32_t i = 0; i < count; i++) {
      const double along = position_on(search->axis, node, &cells[i]);
      for (uint32_t k = 0; k < node->outputs; k++) {
        next[k] += along * excess(node, cells[i].sums, k);
      }
    }
    // The eigenvalue is from `most` to `count` times that, so this stays
    // finite.
    for (uint32_t k = 0; k < node->outputs; k++) {
      search->axis[k] = next[k] / most;
    }
  }
}

// With one output, the best subset is a cut in the order of the cells' means.
static void search_ordered_subsets(const CellSearch *search, Side *side,
                                   uint32_t count) {
  Keyed *const order = search->order;
  search->axis[0] = 1;
  if (side->node->outputs > 1) {
    find_principal_axis(search, side->node, count);
  }
  for (uint32_t i = 0; i < count; i++) {
    const double along =
        position_on(search->axis, side->node, &search->cells[i]);
    order[i] = (Keyed){sort_key(along), i};
  }
  sort_keyed(order, search->spare_order, count);
  uint32_t below = 0;
  for (uint32_t i = 0; i + 1 < count; i++) {
    add_cell(side, &search->cells[order[i].item], 1);
    below = improves(side) ? i + 1 : below;
  }
  for (uint32_t i = 0; i < count; i++) {
    search->on_left[order[i].item] = i < below;
  }
}

static void search_subsets(const CellSearch *search, Contest *contest,
                           uint32_t column, uint32_t count) {
  const Cell *const cells = search->cells;
  Side side = empty_side(search, contest, column);
  if (contest->node.outputs > 1 && count <= MOST_CELLS_TO_ENUMERATE) {
    search_all_subsets(search, &side, count);
  } else {
    search_ordered_subsets(search, &side, count);
  }
  if (side.best_score == 0) {
    return;
  }
  // Levels that are not listed go where missing values go.
  const bool even =
      !heavier_on_right(contest, side.best_weight) &&
      !heavier_on_right(contest, contest->node.weight - side.best_weight);
  const bool unlisted = isnan(cells[count - 1].value)
                            ? search->on_left[count - 1]
                        : even ? search->on_left[0]
                               : !heavier_on_right(contest, side.best_weight);
  int32_t listed = 0;
  for (uint32_t i = 0; i < count; i++) {
    if (search->on_left[i] != unlisted) {
      contest->subset[++listed] = (int32_t)cells[i].value;
    }
  }
  contest->subset[0] = listed;
  contest->best = (Split){.score = side.best_score, .column = column};
}

// No split gains more than giving every cell a leaf of its own.
static bool could_win(const CellSearch *search, const Contest *contest,
                      uint32_t count) {
  const Node *const node = &contest->node;
  double gain = 0;
  for (uint32_t i = 0; i < count; i++) {
    const double *const sums = search->cells[i].sums;
    gain += squared_excess(node, sums) / sums[node->outputs];
  }
  const double bar = contest->best.score - 2 * node->tolerance;
  return gain > (bar > 0 ? bar : node->tolerance / 2) * node->weight;
}

void search_cells(const CellSearch *search, Contest *contest, uint32_t column,
                  uint32_t count) {
  if (count < 2 || !could_win(search, contest, count)) {
    return;
  }
  if (contest->sample->training->columns.each[column].unordered) {
    search_subsets(search, contest, column, count);
    return;
  }
  search_cuts(search, contest, column, count, false);
  if (isnan(search->cells[count - 1].value)) {
    search_cuts(search, contest, column, count, true);
  }
}
