#include "exercises.h"

#include <math.h>
#include <string.h>

#include "core/importance.h"

void digest_integers(Trial *trial, const int32_t *values, size_t count) {
  for (size_t i = 0; i < count; i++) {
    trial->digest = mix_bits(trial->digest + (uint32_t)values[i] + 1);
  }
}

// Processors differ in the bits of a NaN, and in nothing else.
void digest_doubles(Trial *trial, const double *values, size_t count) {
  for (size_t i = 0; i < count; i++) {
    uint64_t bits = 1;
    if (!isnan(values[i])) {
      memcpy(&bits, &values[i], sizeof bits);
    }
    trial->digest = mix_bits(trial->digest + bits + 1);
  }
}

Status exercise_resampling(Trial *trial) {
  const Scenario *const scenario = trial->scenario;
  const uint32_t rows = scenario->table.rows;
  uint32_t *const counts = borrow(rows * scenario->members, sizeof *counts);
  const Status status =
      tabulate_bags(scenario->bags, scenario->members, counts, &trial->runner);
  for (size_t i = 0; status == STATUS_OK && i < scenario->members; i++) {
    size_t size = 0;
    for (uint32_t row = 0; row < rows; row++) {
      size += counts[i * rows + row];
    }
    int32_t *const listed = borrow(size, sizeof *listed);
    list_rows(counts + i * rows, rows, listed, size);
    digest_integers(trial, listed, size);
  }
  return status;
}

static Status exercise_members(Trial *trial, const Prediction *prediction) {
  const size_t rows = prediction->table.rows;
  const size_t cells = rows * prediction->members;
  const size_t outputs = count_outputs(prediction->classes);
  int32_t *const leaves = borrow(cells, sizeof *leaves);
  Status status = predict_leaves(prediction, &trial->runner, leaves);
  if (status != STATUS_OK) {
    return status;
  }
  for (size_t cell = 0; cell < cells; cell++) {
    require(prediction->trees[cell / rows].column[leaves[cell] - 1] == 0,
            "A row came to rest at a split.");
  }
  double *const each = borrow(cells * outputs, sizeof *each);
  status = predict_each(prediction, &trial->runner, each);
  digest_integers(trial, leaves, cells);
  digest_doubles(trial, each, cells * outputs);
  return status;
}

static Status exercise_average(Trial *trial, const Prediction *prediction,
                               const Bag *bags) {
  const size_t rows = prediction->table.rows;
  const size_t cells = rows * count_outputs(prediction->classes);
  const Average average = {borrow(rows, sizeof(int32_t)),
                           borrow(cells, sizeof(double)),
                           borrow(rows, sizeof(double)), NAN};
  const Status status =
      predict_average(prediction, bags, &trial->runner, &average);
  digest_integers(trial, average.count, rows);
  digest_doubles(trial, average.mean, cells);
  digest_doubles(trial, average.spread, rows);
  return status;
}

// Permutes each column alone, and then all together.
static Status exercise_importance(Trial *trial, const Prediction *prediction) {
  const size_t columns = prediction->table.columns;
  const size_t cells = prediction->members * (columns + 1);
  int32_t *const numbers = borrow(columns, sizeof *numbers);
  ColumnSet *const sets = borrow(columns + 1, sizeof *sets);
  for (size_t j = 0; j < columns; j++) {
    numbers[j] = (int32_t)j + 1;
    sets[j] = (ColumnSet){numbers + j, 1};
  }
  sets[columns] = (ColumnSet){numbers, columns};
  const Importance importance = {
      .prediction = *prediction,
      .response = trial->scenario->response,
      .bags = trial->scenario->bags,
      .seeds = borrow(prediction->members, sizeof(uint64_t)),
      .sets = sets,
      .set_count = columns + 1,
      .rises = borrow(cells, sizeof(double)),
      .unknown = NAN};
  const Status status = measure_importance(&importance, &trial->runner);
  digest_doubles(trial, importance.rises, cells);
  return status;
}

Status exercise_predictions(Trial *trial, const Tree *trees) {
  const Scenario *const scenario = trial->scenario;
  const Prediction prediction = {.trees = trees,
                                 .members = scenario->members,
                                 .classes = scenario->response.classes,
                                 .table = scenario->table};
  Status status = exercise_members(trial, &prediction);
  if (status == STATUS_OK) {
    status = exercise_average(trial, &prediction, NULL);
  }
  if (status == STATUS_OK) {
    status = exercise_average(trial, &prediction, scenario->bags);
  }
  return status == STATUS_OK ? exercise_importance(trial, &prediction) : status;
}

Status exercise_trees(Trial *trial) {
  const Scenario *const scenario = trial->scenario;
  TreeSettings settings = scenario->settings;
  settings.portable = trial->portable;
  GrownTree *const grown = borrow(scenario->members, sizeof *grown);
  Tree *const trees = borrow(scenario->members, sizeof *trees);
  Status status =
      grow_forest(&scenario->table, &scenario->response, &settings,
                  scenario->bags, scenario->members, &trial->runner, grown);
  for (size_t i = 0; status == STATUS_OK && i < scenario->members; i++) {
    trees[i] = grown[i].tree;
    digest_integers(trial, trees[i].column, trees[i].nodes);
    digest_doubles(trial, trees[i].value, trees[i].nodes);
    digest_integers(trial, trees[i].levels, trees[i].levels_length);
    digest_doubles(trial, trees[i].mixtures, trees[i].mixtures_length);
  }
  if (status == STATUS_OK) {
    status = exercise_predictions(trial, trees);
  }
  for (size_t i = 0; i < scenario->members; i++) {
    arena_free(&grown[i].arena);
  }
  return status;
}
