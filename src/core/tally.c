#include "portability.h"

#include "tally.h"

#include "passes.h"

// Columns that are tallied in one pass over the rows: a cache line of codes.
// Each has an even number of cells, which are read in pairs. A pass may run on
// past the last column's.
enum { BATCH = 64, MOST_BATCH_CELLS = (BATCH + 1) * (MOST_CODES + 2) };

size_t most_cells(const Columns *columns) {
  size_t most = MOST_CODES + 1;
  for (uint32_t j = 0; j < columns->count; j++) {
    const Column *const column = &columns->each[j];
    if (column->unordered && column->distinct > most) {
      most = column->distinct;
    }
  }
  return most;
}

Tally new_tally(const Training *training, Arena *arena) {
  const size_t outputs = count_outputs(training->response.classes);
  Tally tally;
  tally.cells =
      new_cell_search(training, most_cells(&training->columns), arena);
  tally.sums = arena_take_zeroed(arena, MOST_BATCH_CELLS,
                                 (outputs + 2) * sizeof(double));
  tally.counting = arena_take(arena, MOST_BATCH_CELLS, sizeof(uint32_t));
  for (uint32_t i = 0; tally.counting != NULL && i < MOST_BATCH_CELLS; i++) {
    tally.counting[i] = i;
  }
  return tally;
}

// Where a column's code is within a row, and where its cells start.
typedef struct {
  uint32_t index, first_cell;
} Place;

typedef struct {
  Place places[BATCH];
  uint32_t count, cells;
  const Tally *tally;
} Batch;

static inline const uint8_t *row_codes(const Contest *contest,
                                       uint32_t number) {
  const Columns *const columns = &contest->sample->training->columns;
  return columns->codes +
         (size_t)contest->node.cases[number].row * columns->coded;
}

static inline size_t cell_of(const uint8_t *codes, Place place) {
  return (size_t)place.first_cell + codes[place.index];
}

// With one output, a cell's sum and weight lie together and are added at once.
static void tally_terms(const Contest *contest, const Batch *batch,
                        Pair *sums) {
  const Place *const end = batch->places + batch->count;
  for (uint32_t i = 0; i < contest->node.span.rows; i++) {
    const uint8_t *const codes = row_codes(contest, i);
    const Pair term = *(const Pair *)&contest->node.terms[i];
    for (const Place *place = batch->places; place < end; place++) {
      sums[cell_of(codes, *place)] += term;
    }
  }
}

static inline void add_to_cells(const uint8_t *codes, const Batch *batch,
                                double amount, double *cells) {
  const Place *const end = batch->places + batch->count;
  for (const Place *place = batch->places; place < end; place++) {
    cells[cell_of(codes, *place)] += amount;
  }
}

// Each class has its own run of cells, and the weights come after the last.
static void tally_classes(const Contest *contest, const Batch *batch,
                          double *sums) {
  const Node *const node = &contest->node;
  const size_t cells = batch->cells;
  for (uint32_t i = 0; i < node->span.rows; i++) {
    add_to_cells(row_codes(contest, i), batch, node->terms[i].weight,
                 sums + node->slots[i] * cells);
  }
  Pair *const weights = (Pair *)(sums + node->outputs * cells);
  for (size_t k = 0; k < node->outputs; k++) {
    const Pair *const of_class = (const Pair *)(sums + k * cells);
    for (size_t pair = 0; pair < cells / 2; pair++) {
      weights[pair] += of_class[pair];
    }
  }
}

static void plan_batch(Batch *batch, const Contest *contest,
                       const uint32_t *numbers) {
  uint32_t cells = 0;
  for (uint32_t j = 0; j < batch->count; j++) {
    const Column *const column = column_of(contest, numbers[j]);
    batch->places[j] = (Place){column->index, cells};
    cells += column->distinct + column->distinct % 2;
  }
  batch->cells = cells;
}

static void tally_batch(const Contest *contest, const Batch *batch) {
  double *const sums = batch->tally->sums;
  const Node *const node = &contest->node;
  const bool sized = tracks_size(contest->sample->training);
  const size_t before_sizes = (size_t)(node->outputs + 1) * batch->cells;
  memset(sums, 0, (before_sizes + (sized ? batch->cells : 0)) * sizeof *sums);
  if (node->outputs == 1) {
    tally_terms(contest, batch, (Pair *)sums);
  } else {
    tally_classes(contest, batch, sums);
  }
  for (uint32_t i = 0; sized && i < node->span.rows; i++) {
    add_to_cells(row_codes(contest, i), batch, node->cases[i].count,
                 sums + before_sizes);
  }
}

// No split scores more than giving every cell a leaf of its own.
static inline double bound_by_cells(const Node *node, const Batch *batch,
                                    size_t first, size_t count) {
  const Pair *const sums = (const Pair *)batch->tally->sums;
  const size_t step = batch->cells / 2;
  Pair gain = {0, 0};
  for (size_t pair = first / 2; 2 * pair < first + count; pair++) {
    Pair squares = {0, 0};
    Pair weight;
    if (node->outputs == 1) {
      const Pair sum = {sums[2 * pair][0], sums[2 * pair + 1][0]};
      weight = (Pair){sums[2 * pair][1], sums[2 * pair + 1][1]};
      squares = sum * sum;
    } else {
      weight = sums[node->outputs * step + pair];
      for (size_t k = 0; k < node->outputs; k++) {
        const Pair excess = sums[k * step + pair] - weight * node->means[k];
        squares += excess * excess;
      }
    }
    gain += zero_unless((PairMask)(weight > 0), squares / weight);
  }
  return (gain[0] + gain[1]) / node->weight;
}

// Lists a column's cells that have rows, and returns how many there are.
SPECIALISED uint32_t list_cells(const Batch *batch, const Contest *contest,
                                const Pass *pass, size_t outputs) {
  const CellSearch *const search = &batch->tally->cells;
  const Column *const column = column_of(contest, pass->column);
  const bool sized = tracks_size(contest->sample->training);
  const size_t first = pass->slice[0];
  const size_t cell_step = outputs == 1 ? 2 : 1;
  const size_t output_step = outputs == 1 ? 1 : batch->cells;
  const double *const sums = batch->tally->sums + first * cell_step;
  const double *const sizes =
      batch->tally->sums + (outputs + 1) * batch->cells + first;
  uint8_t codes[MOST_CODES + 1];
  uint32_t filled = 0;
  for (size_t code = 0; code < column->distinct; code++) {
    codes[filled] = (uint8_t)code;
    filled += sums[code * cell_step + outputs * output_step] > 0;
  }
  for (size_t i = 0; i < filled; i++) {
    const double *const own = sums + codes[i] * cell_step;
    search->cells[i] =
        (Cell){column->code_values[codes[i]], own[outputs * output_step],
               sized ? sizes[codes[i]] : 0};
    for (size_t k = 0; k < outputs; k++) {
      search->excess[i * outputs + k] = own[k * output_step];
    }
    if (outputs > 1) {
      centre_cell(search, &contest->node, i);
    }
  }
  return filled;
}

static void search_tallied(const void *context, Contest *contest,
                           const Pass *pass) {
  const Batch *const batch = context;
  const size_t outputs = contest->node.outputs;
  const uint32_t filled = outputs == 1
                              ? list_cells(batch, contest, pass, 1)
                              : list_cells(batch, contest, pass, outputs);
  search_cells(&batch->tally->cells, contest, pass->column, filled);
}

// A pass that runs past its column has more than the node's weight on its left,
// and scores nothing there. So one length serves all that the kernel bounds.
static void search_batch(const Tally *tally, Contest *contest,
                         const uint32_t *numbers, uint32_t count) {
  const Node *const node = &contest->node;
  const Term *const terms = (const Term *)tally->sums;
  Batch batch;
  batch.tally = tally;
  batch.count = count;
  plan_batch(&batch, contest, numbers);
  tally_batch(contest, &batch);

  // Passes for the kernel are listed from the middle up, and the rest down.
  Pass room[3 * BATCH];
  Pass *const middle = room + BATCH;
  Pass *low = middle;
  Pass *high = middle;
  uint32_t length = 0;
  for (uint32_t j = 0; j < count; j++) {
    const Column *const column = column_of(contest, numbers[j]);
    const uint32_t first = batch.places[j].first_cell;
    const Pass pass = {.slice = tally->counting + first, .column = numbers[j]};
    if (node->outputs > 1 || column->unordered || column->distinct <= 2) {
      *--low = pass;
      low->bound = bound_by_cells(node, &batch, first, column->distinct);
      continue;
    }
    length = length > column->distinct ? length : column->distinct;
    *high++ = pass;
    if (column->has_missing) {
      *high = pass;
      high++->start = terms[first + column->distinct - 1];
    }
  }
  bound_passes(contest, terms, length, middle, (uint32_t)(high - middle));
  search_passes(contest, low, (uint32_t)(high - low), search_tallied, &batch);
}

void search_coded(const Tally *tally, Contest *contest, const uint32_t *columns,
                  uint32_t count) {
  for (uint32_t first = 0; first < count; first += BATCH) {
    search_batch(tally, contest, columns + first,
                 count - first < BATCH ? count - first : BATCH);
  }
}

void search_runs(const Tally *tally, Contest *contest, uint32_t column) {
  const Column *const factor = column_of(contest, column);
  const Node node = contest->node;
  const uint32_t *const slice =
      sample_slice(contest->sample, factor->index, node.span);
  const size_t outputs = node.outputs;
  const size_t most =
      node.span.rows < factor->distinct ? node.span.rows : factor->distinct;
  Cell *const cells = memset(tally->cells.cells, 0, most * sizeof *cells);
  double *const excess =
      memset(tally->cells.excess, 0, most * outputs * sizeof *excess);
  size_t run = 0;
  double previous = factor->values[node.cases[slice[0]].row];
  for (uint32_t i = 0; i < node.span.rows; i++) {
    const Case *const one = &node.cases[slice[i]];
    const Term term = node.terms[slice[i]];
    const double level = factor->values[one->row];
    run += (level != previous) & (previous == previous);
    previous = level;
    cells[run].value = level;
    cells[run].weight += term.weight;
    cells[run].size += one->count;
    if (outputs == 1) {
      excess[run] += term.sum;
    } else {
      excess[run * outputs + node.slots[slice[i]]] += term.weight;
    }
  }
  for (size_t cell = 0; outputs > 1 && cell <= run; cell++) {
    centre_cell(&tally->cells, &node, cell);
  }
  search_cells(&tally->cells, contest, column, (uint32_t)run + 1);
}
