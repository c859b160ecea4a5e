#include "portability.h"

#include "search_cells.h"

enum { MOST_CELLS_TO_ENUMERATE = 10, POWER_ITERATIONS = 8 };

CellSearch new_cell_search(const Training *training, size_t most_cells,
                           Arena *arena) {
  const size_t outputs = count_outputs(training->response.classes);
  CellSearch search;
  search.cells = arena_take(arena, most_cells, sizeof(Cell));
  search.excess = arena_take(arena, most_cells, outputs * sizeof(double));
  search.order = arena_take(arena, most_cells, sizeof(Keyed));
  search.spare_order = arena_take(arena, most_cells, sizeof(Keyed));
  search.on_left = arena_take(arena, most_cells, sizeof(bool));
  search.left = arena_take(arena, outputs, sizeof(double));
  search.axis = arena_take(arena, outputs, sizeof(double));
  search.next_axis = arena_take(arena, outputs, sizeof(double));
  return search;
}

static inline double dot(const double *a, const double *b, size_t length) {
  double sum = 0;
  for (size_t k = 0; k < length; k++) {
    sum += a[k] * b[k];
  }
  return sum;
}

// A left side that is built up cell by cell, and the score that it must beat.
typedef struct {
  const CellSearch *search;
  const Node *node;
  size_t outputs;
  double *left; // its excess, for each output
  double weight, size;
  double least_size; // 0 where the node's least_weight stands for min_leaf
  double bar, best_score, best_weight;
} Side;

SPECIALISED Side empty_side(const CellSearch *search, const Contest *contest,
                            uint32_t column, size_t outputs, double *left) {
  const Training *const training = contest->sample->training;
  memset(left, 0, outputs * sizeof *left);
  return (Side){.search = search,
                .node = &contest->node,
                .outputs = outputs,
                .left = left,
                .least_size =
                    tracks_size(training) ? training->settings.min_leaf : 0,
                .bar = score_to_beat(contest, column)};
}

// Adds a cell (sign 1) or removes it (-1), and returns the score's numerator.
SPECIALISED double move_cell(Side *side, size_t cell, double sign) {
  const CellSearch *const search = side->search;
  const size_t outputs = side->outputs;
  const double *const excess = search->excess + cell * outputs;
  double *restrict const left = side->left;
  double squares = 0;
  for (size_t k = 0; k < outputs; k++) {
    left[k] += sign * excess[k];
    squares += left[k] * left[k];
  }
  side->weight += sign * search->cells[cell].weight;
  side->size += sign * search->cells[cell].size;
  return squares;
}

// Is the side allowed, and the best so far? If so it raises the bar.
SPECIALISED bool improves(Side *side, double squares) {
  const Node *const node = side->node;
  const double rest = node->weight - side->weight;
  if (squares <= side->bar * side->weight * rest ||
      side->weight < node->least_weight || rest < node->least_weight ||
      side->size < side->least_size ||
      node->size - side->size < side->least_size) {
    return false;
  }
  side->best_score = squares / (side->weight * rest);
  side->best_weight = side->weight;
  side->bar = side->best_score + node->tolerance;
  return true;
}

SPECIALISED void search_cuts(Side side, Contest *contest, uint32_t column,
                             uint32_t count, bool missing_left) {
  const Cell *const cells = side.search->cells;
  const bool has_missing = isnan(cells[count - 1].value);
  if (missing_left) {
    move_cell(&side, --count, 1);
  }
  uint32_t below = 0;
  for (uint32_t i = 0; i + 1 < count; i++) {
    below = improves(&side, move_cell(&side, i, 1)) ? i + 1 : below;
  }
  if (below > 0) {
    contest->best =
        (Split){.score = side.best_score,
                .column = column,
                .low = cells[below - 1].value,
                .high = cells[below].value,
                .missing_right =
                    has_missing ? !missing_left
                                : heavier_on_right(contest, side.best_weight)};
  }
}

// Tries every subset that leaves out the last cell, changing one cell a step.
SPECIALISED void search_all_subsets(Side *side, uint32_t count) {
  uint32_t best = 0;
  for (uint32_t step = 1; step < 1U << (count - 1); step++) {
    const uint32_t gray_code = step ^ step >> 1;
    const uint32_t cell = (uint32_t)__builtin_ctz(step);
    const double sign = gray_code >> cell & 1 ? 1 : -1;
    best = improves(side, move_cell(side, cell, sign)) ? gray_code : best;
  }
  for (uint32_t i = 0; i < count; i++) {
    side->search->on_left[i] = best >> i & 1;
  }
}

static inline double position_on(const double *axis, const CellSearch *search,
                                 size_t outputs, size_t cell) {
  return dot(axis, search->excess + cell * outputs, outputs) /
         search->cells[cell].weight;
}

// The gain from giving a cell a leaf of its own, as part of giving each one.
static inline double own_gain(const CellSearch *search, size_t outputs,
                              size_t cell) {
  return position_on(search->excess + cell * outputs, search, outputs, cell);
}

// The direction in which the cells' class shares vary most (Coppersmith, Hong
// and Hosking, 1999), by power iteration from the cell that differs most.
static void find_principal_axis(const CellSearch *search, size_t outputs,
                                uint32_t count) {
  double *const next = search->next_axis;
  double most = 0;
  size_t farthest = 0;
  for (size_t cell = 0; cell < count; cell++) {
    const double gain = own_gain(search, outputs, cell);
    farthest = gain > most ? cell : farthest;
    most = gain > most ? gain : most;
  }
  memcpy(search->axis, search->excess + farthest * outputs,
         outputs * sizeof *next);
  for (int round = 0; round < POWER_ITERATIONS; round++) {
    memset(next, 0, outputs * sizeof *next);
    for (size_t cell = 0; cell < count; cell++) {
      const double along = position_on(search->axis, search, outputs, cell);
      for (size_t k = 0; k < outputs; k++) {
        next[k] += along * search->excess[cell * outputs + k];
      }
    }
    // The eigenvalue is from `most` to `count` times that, so this stays
    // finite.
    for (size_t k = 0; k < outputs; k++) {
      search->axis[k] = next[k] / most;
    }
  }
}

// With one output, the best subset is a cut in the order of the cells' means.
SPECIALISED void search_ordered_subsets(Side *side, uint32_t count) {
  const CellSearch *const search = side->search;
  const size_t outputs = side->outputs;
  Keyed *const order = search->order;
  const double one = 1;
  if (outputs > 1) {
    find_principal_axis(search, outputs, count);
  }
  const double *const axis = outputs > 1 ? search->axis : &one;
  for (uint32_t i = 0; i < count; i++) {
    order[i] = (Keyed){sort_key(position_on(axis, search, outputs, i)), i};
  }
  sort_keyed(order, search->spare_order, count);
  uint32_t below = 0;
  for (uint32_t i = 0; i + 1 < count; i++) {
    below = improves(side, move_cell(side, order[i].item, 1)) ? i + 1 : below;
  }
  for (uint32_t i = 0; below > 0 && i < count; i++) {
    search->on_left[order[i].item] = i < below;
  }
}

// Which side takes missing values, and with them the levels that the node
// lacks.
static inline bool rest_is_on_left(const Side *side, const Contest *contest,
                                   uint32_t count) {
  const CellSearch *const search = side->search;
  if (isnan(search->cells[count - 1].value)) {
    return search->on_left[count - 1];
  }
  const double first_weight = search->on_left[0]
                                  ? side->best_weight
                                  : contest->node.weight - side->best_weight;
  return search->on_left[0] != heavier_on_right(contest, first_weight);
}

SPECIALISED void search_subsets(Side side, Contest *contest, uint32_t column,
                                uint32_t count) {
  const CellSearch *const search = side.search;
  if (count == 2 || (side.outputs > 1 && count <= MOST_CELLS_TO_ENUMERATE)) {
    search_all_subsets(&side, count);
  } else {
    search_ordered_subsets(&side, count);
  }
  if (side.best_score == 0) {
    return;
  }
  const bool unlisted = rest_is_on_left(&side, contest, count);
  const uint32_t levels = count - (isnan(search->cells[count - 1].value) != 0);
  int32_t listed = 0;
  for (uint32_t i = 0; i < levels; i++) {
    contest->subset[listed + 1] = (int32_t)search->cells[i].value;
    listed += search->on_left[i] != unlisted;
  }
  contest->subset[0] = listed;
  contest->best = (Split){.score = side.best_score, .column = column};
}

SPECIALISED void search_outputs(const CellSearch *search, Contest *contest,
                                uint32_t column, uint32_t count, size_t outputs,
                                double *left) {
  if (column_of(contest, column)->unordered) {
    search_subsets(empty_side(search, contest, column, outputs, left), contest,
                   column, count);
    return;
  }
  const int passes = isnan(search->cells[count - 1].value) ? 2 : 1;
  for (int pass = 0; pass < passes; pass++) {
    search_cuts(empty_side(search, contest, column, outputs, left), contest,
                column, count, pass == 1);
  }
}

void search_cells(const CellSearch *search, Contest *contest, uint32_t column,
                  uint32_t count) {
  if (count < 2) {
    return;
  }
  if (contest->node.outputs == 1) {
    double left; // stays in a register
    search_outputs(search, contest, column, count, 1, &left);
  } else {
    search_outputs(search, contest, column, count, contest->node.outputs,
                   search->left);
  }
}
