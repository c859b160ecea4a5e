#include "portability.h"

#include "search_coded.h"

#include "passes.h"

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

CodedSearch new_coded_search(const Training *training, Arena *arena) {
  const size_t outputs = count_outputs(training->response.classes);
  // A pass may run on past the last column's cells.
  const uint32_t cells =
      training->columns.coded == 0 ? 0 : MOST_BATCH_CELLS + MOST_CODES;
  CodedSearch search = {.cells = new_cell_search(
                            training, most_cells(&training->columns), arena)};
  search.tally.sums = arena_take(arena, cells, (outputs + 2) * sizeof(double));
  search.cell_order = arena_take(arena, cells, sizeof(uint32_t));
  for (uint32_t i = 0; !arena->failed && i < cells; i++) {
    search.cell_order[i] = i;
    ((Term *)search.tally.sums)[i] = (Term){0, 0};
  }
  return search;
}

// No split scores more than giving every cell a leaf of its own.
static inline double bound_by_cells(const Node *node, const Tally *tally,
                                    size_t first, size_t count) {
  const Pair *const sums = (const Pair *)tally->sums;
  const size_t step = tally->cells / 2;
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
SPECIALISED uint32_t list_cells(const CodedSearch *coded,
                                const Contest *contest, const Pass *pass,
                                size_t outputs) {
  const CellSearch *const search = &coded->cells;
  const Tally *const tally = &coded->tally;
  const Column *const column = column_of(contest, pass->column);
  const bool sized = tracks_size(contest->sample->training);
  const size_t first = pass->slice[0];
  const size_t cell_step = outputs == 1 ? 2 : 1;
  const size_t output_step = outputs == 1 ? 1 : tally->cells;
  const double *const sums = tally->sums + first * cell_step;
  const double *const sizes = tallied_sizes(tally, outputs) + first;
  uint8_t codes[MOST_CODES + 1] = {0};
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
  const CodedSearch *const search = context;
  const size_t outputs = contest->node.outputs;
  const uint32_t filled = outputs == 1
                              ? list_cells(search, contest, pass, 1)
                              : list_cells(search, contest, pass, outputs);
  search_cells(&search->cells, contest, pass->column, filled);
}

// Weights are never negative, even those that an earlier node left behind. So a
// pass that runs on past its column has all the node's weight on its left, and
// scores nothing there, and one length serves all that the kernel bounds.
static void search_batch(CodedSearch *search, Contest *contest,
                         const uint32_t *numbers, uint32_t count) {
  const Node *const node = &contest->node;
  Tally *const tally = &search->tally;
  const Term *const terms = (const Term *)tally->sums;
  tally_node(tally, contest, numbers, count);

  // Passes for the kernel, up to two a column, are listed from the middle up,
  // and the rest down.
  Pass room[3 * BATCH];
  Pass *const middle = room + BATCH;
  Pass *low = middle;
  Pass *high = middle;
  uint32_t length = 0;
  for (uint32_t j = 0; j < count; j++) {
    const Column *const column = column_of(contest, numbers[j]);
    const uint32_t first = tally->places[j].first_cell;
    const Pass pass = {.slice = search->cell_order + first,
                       .column = numbers[j]};
    if (node->outputs > 1 || column->unordered || column->distinct <= 2) {
      *--low = pass;
      low->bound = bound_by_cells(node, tally, first, column->distinct);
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
  search_passes(contest, low, (uint32_t)(high - low), search_tallied, search);
}

void search_coded(CodedSearch *search, Contest *contest,
                  const uint32_t *columns, uint32_t count) {
  for (uint32_t first = 0; first < count; first += BATCH) {
    search_batch(search, contest, columns + first,
                 count - first < BATCH ? count - first : BATCH);
  }
}

void search_runs(const CellSearch *search, Contest *contest, uint32_t column) {
  const Column *const factor = column_of(contest, column);
  const Node node = contest->node;
  const uint32_t *const slice =
      sample_slice(contest->sample, factor->index, node.span);
  const size_t outputs = node.outputs;
  const size_t most =
      node.span.rows < factor->distinct ? node.span.rows : factor->distinct;
  Cell *const cells = memset(search->cells, 0, most * sizeof *cells);
  double *const excess =
      memset(search->excess, 0, most * outputs * sizeof *excess);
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
    centre_cell(search, &node, cell);
  }
  search_cells(search, contest, column, (uint32_t)run + 1);
}
