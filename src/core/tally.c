#include "portability.h"

#include "tally.h"

#include <string.h>

// Most rows of a flag or a factor often share one code. A large node tallies
// only the others, and gives that code what is left of its totals.
enum { LEAST_ROWS_TO_SKIP = 16 };

// Each row's columns to tally, as bits; NULL if all are. Weights would leave a
// remainder in an empty cell, and drawn columns do not follow the bits.
static const uint64_t *find_unusual(const Tally *tally, const Contest *contest,
                                    bool any_usual) {
  const Training *const training = contest->sample->training;
  const Columns *const columns = &training->columns;
  if (!any_usual || contest->node.span.rows < LEAST_ROWS_TO_SKIP ||
      training->response.weights != NULL ||
      training->settings.mtry < columns->count) {
    return NULL;
  }
  return columns->unusual +
         (size_t)(tally->places[0].index / BATCH) * columns->rows;
}

typedef enum { TERMS, CLASS_WEIGHTS, SIZES } Amount;

SPECIALISED void add_to_cell(double *sums, const uint8_t *codes, Place place,
                             Pair value, Amount amount) {
  const size_t cell = (size_t)place.first_cell + codes[place.index];
  if (amount == TERMS) {
    ((Pair *)sums)[cell] += value;
  } else {
    sums[cell] += value[1];
  }
}

SPECIALISED void add_rows(const Tally *tally, const Contest *contest,
                          const uint64_t *unusual, Amount amount) {
  const Columns *const columns = &contest->sample->training->columns;
  const Node *const node = &contest->node;
  const Place *const end = tally->places + tally->count;
  for (uint32_t i = 0; i < node->span.rows; i++) {
    const size_t row = node->cases[i].row;
    const uint8_t *const codes = columns->codes + row * columns->coded;
    const Pair value = amount == SIZES ? (Pair){0, node->cases[i].count}
                                       : *(const Pair *)&node->terms[i];
    double *const sums =
        amount == SIZES   ? tallied_sizes(tally, node->outputs)
        : amount == TERMS ? tally->sums
                          : tally->sums + (size_t)node->slots[i] * tally->cells;
    if (unusual == NULL) {
      for (const Place *place = tally->places; place < end; place++) {
        add_to_cell(sums, codes, *place, value, amount);
      }
    } else {
      for (uint64_t bits = unusual[row]; bits != 0; bits &= bits - 1) {
        add_to_cell(sums, codes, tally->places[__builtin_ctzll(bits)], value,
                    amount);
      }
    }
  }
}

// Completes one of the cells' sums, which lie `step` apart.
static void fill_usual(const Tally *tally, const Contest *contest, double *sums,
                       size_t step, double total) {
  for (uint32_t j = 0; j < tally->count; j++) {
    const Column *const column = column_of(contest, tally->columns[j]);
    if (column->usual != NO_CODE) {
      double *const cells = sums + tally->places[j].first_cell * step;
      double others = 0;
      for (size_t code = 0; code < column->distinct; code++) {
        others += cells[code * step];
      }
      cells[column->usual * step] = total - others;
    }
  }
}

static void tally_terms(const Tally *tally, const Contest *contest,
                        const uint64_t *unusual) {
  add_rows(tally, contest, unusual, TERMS);
  if (unusual != NULL) {
    fill_usual(tally, contest, tally->sums, 2, 0);
    fill_usual(tally, contest, tally->sums + 1, 2, contest->node.weight);
  }
}

static void tally_classes(const Tally *tally, const Contest *contest,
                          const uint64_t *unusual) {
  const Node *const node = &contest->node;
  const size_t cells = tally->cells;
  Pair *const weights = (Pair *)(tally->sums + node->outputs * cells);
  add_rows(tally, contest, unusual, CLASS_WEIGHTS);
  for (size_t k = 0; k < node->outputs; k++) {
    double *const of_class = tally->sums + k * cells;
    if (unusual != NULL) {
      fill_usual(tally, contest, of_class, 1, node->totals[k]);
    }
    for (size_t pair = 0; pair < cells / 2; pair++) {
      weights[pair] += ((const Pair *)of_class)[pair];
    }
  }
}

void tally_node(Tally *tally, const Contest *contest, const uint32_t *columns,
                uint32_t count) {
  const size_t outputs = contest->node.outputs;
  const bool sized = tracks_size(contest->sample->training);
  uint32_t cells = 0;
  bool any_usual = false;
  for (uint32_t j = 0; j < count; j++) {
    const Column *const column = column_of(contest, columns[j]);
    tally->places[j] = (Place){column->index, cells};
    cells += column->distinct + column->distinct % 2;
    any_usual |= column->usual != NO_CODE;
  }
  tally->columns = columns;
  tally->count = count;
  tally->cells = cells;

  memset(tally->sums, 0, (outputs + 1 + sized) * cells * sizeof(double));
  const uint64_t *const unusual = find_unusual(tally, contest, any_usual);
  if (outputs == 1) {
    tally_terms(tally, contest, unusual);
  } else {
    tally_classes(tally, contest, unusual);
  }
  if (sized) {
    add_rows(tally, contest, NULL, SIZES);
  }
}
