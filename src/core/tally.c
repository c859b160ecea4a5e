#include "portability.h"

#include "tally.h"

// Columns that are tallied in one pass over the rows: a cache line of codes.
enum { BATCH = 64 };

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
  tally.sums = arena_take(arena, (size_t)BATCH * (MOST_CODES + 1),
                          (outputs + 2) * sizeof(double));
  return tally;
}

// Where a column's code is within a row, and where its cells start.
typedef struct {
  uint32_t index, first_cell;
} Place;

typedef struct {
  Place places[BATCH];
  uint32_t count, cells;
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

static void search_batch(const Tally *tally, Contest *contest,
                         const uint32_t *numbers, uint32_t count) {
  const Training *const training = contest->sample->training;
  const Node *const node = &contest->node;
  Batch batch;
  batch.count = count;
  batch.cells = 0;
  for (uint32_t j = 0; j < count; j++) {
    const Column *const column = &training->columns.each[numbers[j]];
    batch.places[j] = (Place){column->index, batch.cells};
    batch.cells += column->distinct;
  }
  batch.cells += batch.cells % 2;

  double *const sums = tally->sums;
  double *const sizes = sums + (size_t)(node->outputs + 1) * batch.cells;
  memset(sums, 0,
         (size_t)(node->outputs + 1 + tracks_size(training)) * batch.cells *
             sizeof *sums);
  if (node->outputs == 1) {
    tally_terms(contest, &batch, (Pair *)sums);
  } else {
    tally_classes(contest, &batch, sums);
  }
  for (uint32_t i = 0; tracks_size(training) && i < node->span.rows; i++) {
    add_to_cells(row_codes(contest, i), &batch, node->cases[i].count, sizes);
  }

  uint8_t codes[MOST_CODES + 1] = {0};
  const size_t cell_step = node->outputs == 1 ? 2 : 1;
  const size_t output_step = node->outputs == 1 ? 1 : batch.cells;
  for (uint32_t j = 0; j < count; j++) {
    const Column *const column = &training->columns.each[numbers[j]];
    const size_t first = batch.places[j].first_cell;
    const double *const weights =
        sums + first * cell_step + node->outputs * output_step;
    uint32_t filled = 0;
    for (uint32_t code = 0; code < column->distinct; code++) {
      codes[filled] = (uint8_t)code;
      filled += weights[code * cell_step] > 0;
    }
    if (filled < 2) {
      continue;
    }
    for (uint32_t i = 0; i < filled; i++) {
      const size_t cell = first + codes[i];
      set_cell(&tally->cells, node, i, column->code_values[codes[i]],
               sums + cell * cell_step, output_step,
               tracks_size(training) ? sizes[cell] : 0);
    }
    search_cells(&tally->cells, contest, numbers[j], filled);
  }
}

void search_coded(const Tally *tally, Contest *contest, const uint32_t *columns,
                  uint32_t count) {
  for (uint32_t first = 0; first < count; first += BATCH) {
    search_batch(tally, contest, columns + first,
                 count - first < BATCH ? count - first : BATCH);
  }
}

void search_runs(const Tally *tally, Contest *contest, uint32_t column) {
  const Training *const training = contest->sample->training;
  const Column *const factor = &training->columns.each[column];
  const Node *const node = &contest->node;
  const uint32_t *const slice =
      sample_slice(contest->sample, factor->index, node->span);
  double *const sums = tally->sums;
  uint32_t runs = 0;
  for (uint32_t i = 0; i < node->span.rows; runs++) {
    const double level = factor->values[node->cases[slice[i]].row];
    double size = 0;
    memset(sums, 0, (node->outputs + 1) * sizeof *sums);
    do {
      const Term term = node->terms[slice[i]];
      if (node->outputs == 1) {
        sums[0] += term.sum;
      } else {
        sums[node->slots[slice[i]]] += term.weight;
      }
      sums[node->outputs] += term.weight;
      size += node->cases[slice[i]].count;
    } while (
        ++i < node->span.rows &&
        (isnan(level) || factor->values[node->cases[slice[i]].row] == level));
    set_cell(&tally->cells, node, runs, level, sums, 1, size);
  }
  search_cells(&tally->cells, contest, column, runs);
}
