#include "exercises.h"

#include "core/least_squares.h"
#include "core/moments.h"
#include "core/smoother.h"

static double *repeated(double value, size_t count) {
  double *const values = borrow(count, sizeof *values);
  for (size_t i = 0; i < count; i++) {
    values[i] = value;
  }
  return values;
}

static const double *case_weights(const Scenario *scenario) {
  const double *const weights = scenario->response.weights;
  return weights == NULL ? repeated(1, scenario->table.rows) : weights;
}

Status exercise_regressions(Trial *trial) {
  const Scenario *const scenario = trial->scenario;
  const Table *const table = &scenario->table;
  const size_t members = scenario->members, cells = table->columns * members;
  double *const means = repeated(0, cells);
  double *const variances = repeated(0, cells);
  Status status =
      column_moments(table->values, table->columns, scenario->bags, members,
                     means, variances, repeated(0, members), &trial->runner);
  if (status != STATUS_OK) {
    return status;
  }
  digest_doubles(trial, variances, cells);

  const size_t outputs = count_outputs(scenario->response.classes);
  double *const y = repeated(0, table->rows * outputs);
  for (size_t cell = 0; cell < table->rows * outputs; cell++) {
    const double value = scenario->response.values[cell % table->rows];
    const size_t output = cell / table->rows + 1;
    y[cell] = outputs == 1 ? value : value == (double)output;
  }
  const Regression regression = {.columns = table->columns,
                                 .outputs = outputs,
                                 .x = table->values,
                                 .y = y,
                                 .weight = case_weights(scenario),
                                 .centre = means,
                                 .penalty = repeated(table->rows % 2, cells),
                                 .intercept = table->rows % 3 != 0};
  const size_t results = (cells + members) * outputs;
  double *const coefficients = repeated(0, results);
  int32_t *const solved = borrow(members, sizeof *solved);
  status = solve_regressions(&regression, scenario->bags, members, coefficients,
                             solved, &trial->runner);
  digest_doubles(trial, coefficients, results);
  digest_integers(trial, solved, members);
  return status;
}

// `counts` is rows x members.
static Smoother new_smoother(const Scenario *scenario, const uint32_t *counts) {
  const Table *const table = &scenario->table;
  const Response *const response = &scenario->response;
  const size_t rows = table->rows, members = scenario->members;
  const uint32_t outputs = count_outputs(response->classes);
  bool *const factor = borrow(table->columns, sizeof *factor);
  double *const metric = repeated(0, table->columns * members);
  for (size_t cell = 0; cell < table->columns * members; cell++) {
    factor[cell / members] = table->unordered[cell / members];
    metric[cell] = 1 + (double)(cell % 7) / 16;
  }
  int32_t *const output = borrow(rows, sizeof *output);
  int32_t *const by_member = borrow(rows * members, sizeof *by_member);
  for (size_t row = 0; row < rows; row++) {
    output[row] = response->classes == 0 ? 1 : (int32_t)response->values[row];
    for (size_t i = 0; i < members; i++) {
      by_member[row * members + i] = (int32_t)counts[i * rows + row];
    }
  }
  int32_t *const order = borrow(rows, sizeof *order);
  size_t place = 0;
  for (size_t cell = 0; cell < outputs * rows; cell++) {
    if ((size_t)output[cell % rows] == cell / rows + 1) {
      order[place++] = (int32_t)(cell % rows) + 1;
    }
  }
  return (Smoother){.training = {rows, table->columns, table->values},
                    .factor = factor,
                    .value = response->classes == 0 ? response->values
                                                    : repeated(1, rows),
                    .output = output,
                    .weight = case_weights(scenario),
                    .order = order,
                    .outputs = outputs,
                    .members = members,
                    .counts = by_member,
                    .metric = metric};
}

// Asks for out-of-bag averages, or else for each member's answers.
static Status smooth(Trial *trial, const Smoother *smoother, bool by_kernel,
                     bool out_of_bag) {
  const size_t rows = smoother->training.rows;
  const size_t cells =
      rows * smoother->outputs * (out_of_bag ? 1 : smoother->members);
  double *const answers = repeated(0, cells);
  const Queries queries = {.points = smoother->training,
                           .order = smoother->order,
                           .out_of_bag = out_of_bag,
                           .each = out_of_bag ? NULL : answers,
                           .count = borrow(rows, sizeof(int32_t)),
                           .mean = answers,
                           .spread = repeated(0, rows)};
  const double reach = (double)(rows % 13 + 1);
  const Status status =
      by_kernel ? average_by_kernel(smoother, &queries, reach / 8,
                                    trial->portable, &trial->runner)
                : average_neighbours(smoother, &queries, reach, &trial->runner);
  digest_doubles(trial, answers, cells);
  digest_doubles(trial, queries.spread, rows);
  return status;
}

Status exercise_smoothers(Trial *trial) {
  const Scenario *const scenario = trial->scenario;
  uint32_t *const counts =
      borrow(scenario->table.rows * scenario->members, sizeof *counts);
  Status status =
      tabulate_bags(scenario->bags, scenario->members, counts, &trial->runner);
  const Smoother smoother = new_smoother(scenario, counts);
  for (int way = 0; way < 4 && status == STATUS_OK; way++) {
    status = smooth(trial, &smoother, way / 2, way % 2);
  }
  return status;
}
