#include "portability.h"

#include "forest.h"

#include <math.h>

#include "grow.h"

// Responses are scaled to just under 2^400: squares of their sums stay finite,
// and far smaller responses beside them keep squares above 0.
enum { RESPONSE_EXPONENT = 400, LARGEST_SHIFT = 1000, NS_FOR_CELL = 10 };

// The power of two that brings the largest magnitude just under 2^exponent.
static double scale_to(int exponent, const double *values, uint32_t count) {
  double largest = 0;
  for (uint32_t i = 0; i < count; i++) {
    largest = fabs(values[i]) > largest ? fabs(values[i]) : largest;
  }
  int actual = 0;
  (void)frexp(largest, &actual);
  const int shift = exponent - actual;
  return ldexp(1, shift < LARGEST_SHIFT ? shift : LARGEST_SHIFT);
}

static const double *scale_weights(const double *weights, uint32_t count,
                                   Arena *arena) {
  // No weight is so small beside the largest that its square vanishes.
  const double least = 0x1p-200;
  const double scale = scale_to(0, weights, count);
  double *const scaled = arena_take(arena, count, sizeof *scaled);
  for (uint32_t i = 0; scaled != NULL && i < count; i++) {
    scaled[i] = weights[i] * scale > least ? weights[i] * scale : least;
  }
  return scaled;
}

typedef struct {
  Training training;
  const Bag *bags;
  size_t counts_length;
  GrownTree *trees;
} Forest;

static Status grow_member(const void *data, size_t task, Worker *worker) {
  const Forest *const forest = data;
  GrownTree *const grown = &forest->trees[task];
  return grow_tree(&forest->training, &forest->bags[task],
                   forest->counts_length, worker, &grown->arena, &grown->tree);
}

Status grow_forest(const Table *table, const Response *response,
                   const TreeSettings *settings, const Bag *bags, size_t count,
                   const Runner *runner, GrownTree *trees) {
  Forest forest = {.training = {.response = *response,
                                .settings = *settings,
                                .kernel = choose_kernel(settings->portable),
                                .response_scale = 1},
                   .bags = bags,
                   .trees = trees};
  Training *const training = &forest.training;
  if (response->classes == 0) {
    training->response_scale =
        scale_to(RESPONSE_EXPONENT, response->values, table->rows);
  }
  double work = 0;
  for (size_t i = 0; i < count; i++) {
    const size_t length = counts_length(bags[i].design);
    forest.counts_length =
        length > forest.counts_length ? length : forest.counts_length;
    work += drawing_work(&bags[i]) +
            (double)table->rows * table->columns * NS_FOR_CELL;
  }

  Arena arena = {0};
  if (response->weights != NULL) {
    training->response.weights =
        scale_weights(response->weights, table->rows, &arena);
  }
  Status status = prepare_columns(table, runner, &arena, &training->columns);
  if (status == STATUS_OK) {
    const Job job = {grow_member, &forest, count, work, true};
    status = run_job(&job, runner);
  }
  arena_free(&arena);
  return status;
}
