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
  const size_t cells = most_cells(&training->columns);
  const size_t in_batch = (size_t)BATCH * (MOST_CODES + 1);
  const size_t width =
      cell_width(training, count_outputs(training->response.classes));
  Tally tally;
  tally.cells = new_cell_search(training, cells, arena);
  tally.sums = arena_take(arena, cells > in_batch ? cells : in_batch,
                          width * sizeof(double));
  return tally;
}

typedef struct {
  uint32_t count, width;
  uint32_t index[BATCH];  // of each column's code within a row
  uint32_t offset[BATCH]; // of each column's first cell within the sums
} Batch;

typedef enum { TERMS, CLASSES, SIZES } Summand;

static inline void add_case(double *sums, const Node *node, uint32_t number,
                            Summand summand) {
  const Term *const term = &node->terms[number];
  if (summand == TERMS) {
    sums[0] += term->sum;
    sums[1] += term->weight;
  } else if (summand == CLASSES) {
    sums[node->slots[number]] += term->weight;
  } else {
    sums[node->outputs + 1] += node->cases[number].count;
  }
}

SPECIALISED void tally_batch(const Contest *contest, const Batch *batch,
                             double *restrict sums, Summand summand) {
  const Columns *const columns = &contest->sample->training->columns;
  const Node node = contest->node;
  for (uint32_t i = 0; i < node.span.rows; i++) {
    const uint8_t *const codes =
        columns->codes + (size_t)node.cases[i].row * columns->coded;
    for (uint32_t j = 0; j < batch->count; j++) {
      const size_t cell =
          batch->offset[j] + codes[batch->index[j]] * batch->width;
      add_case(sums + cell, &node, i, summand);
    }
  }
}

// Completes a cell, and returns whether any row fell in it.
static inline bool weigh_cell(double *sums, uint32_t outputs) {
  if (outputs > 1) {
    double weight = 0;
    for (uint32_t k = 0; k < outputs; k++) {
      weight += sums[k];
    }
    sums[outputs] = weight;
  }
  return sums[outputs] > 0;
}

static void search_batch(const Tally *tally, Contest *contest,
                         const uint32_t *numbers, uint32_t count) {
  const Training *const training = contest->sample->training;
  const uint32_t outputs = contest->node.outputs;
  Batch batch;
  batch.count = count;
  batch.width = cell_width(training, outputs);
  uint32_t length = 0;
  for (uint32_t j = 0; j < count; j++) {
    const Column *const column = &training->columns.each[numbers[j]];
    batch.index[j] = column->index;
    batch.offset[j] = length;
    length += column->distinct * batch.width;
  }
  memset(tally->sums, 0, length * sizeof *tally->sums);
  if (outputs == 1) {
    tally_batch(contest, &batch, tally->sums, TERMS);
  } else {
    tally_batch(contest, &batch, tally->sums, CLASSES);
  }
  if (tracks_size(training)) {
    tally_batch(contest, &batch, tally->sums, SIZES);
  }

  for (uint32_t j = 0; j < count; j++) {
    const Column *const column = &training->columns.each[numbers[j]];
    double *sums = tally->sums + batch.offset[j];
    uint32_t filled = 0;
    for (uint32_t code = 0; code < column->distinct; code++) {
      tally->cells.cells[filled] = (Cell){column->code_values[code], sums};
      filled += weigh_cell(sums, outputs);
      sums += batch.width;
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
  const size_t width = cell_width(training, node->outputs);
  uint32_t runs = 0;
  for (uint32_t i = 0; i < node->span.rows; runs++) {
    const double level = factor->values[node->cases[slice[i]].row];
    double *const sums = tally->sums + runs * width;
    memset(sums, 0, width * sizeof *sums);
    do {
      add_case(sums, node, slice[i], node->outputs == 1 ? TERMS : CLASSES);
      if (tracks_size(training)) {
        add_case(sums, node, slice[i], SIZES);
      }
    } while (
        ++i < node->span.rows &&
        (isnan(level) || factor->values[node->cases[slice[i]].row] == level));
    weigh_cell(sums, node->outputs);
    tally->cells.cells[runs] = (Cell){level, sums};
  }
  search_cells(&tally->cells, contest, column, runs);
}
