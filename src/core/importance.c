#include "portability.h"

#include "importance.h"

#include <string.h>

#include "walk.h"

// Permuting a column can move only the rows whose path tests it, and only from
// that test down. Those rows alone draw a new value and walk again.

static const uint32_t UNTESTED = UINT32_MAX;

enum { NS_FOR_ROW = 10 };

typedef struct {
  const Importance *job;
  Walker walker;
  Stream stream;
  Table copy;     // the member's out-of-bag rows; only columns that it uses
  double *values; // of the copy
  bool has_missing;
  bool *used, *in_set; // for each column
  uint32_t
      *first_test;     // for each node: its highest ancestor that tests the set
  uint32_t *originals; // for each row of the copy, its row in the table
  uint32_t *leaves;    // for each row of the copy
  uint32_t *donors;    // the originals, shuffled as they are drawn
  uint32_t *moved, *nodes; // the rows that walk again, and where they are
} Permuter;

static Permuter *new_permuter(const Importance *job, Arena *arena) {
  const Prediction *const prediction = &job->prediction;
  const size_t rows = prediction->table.rows;
  const size_t columns = prediction->table.columns;
  Permuter *const self = arena_take_zeroed(arena, 1, sizeof *self);
  if (self == NULL) {
    return NULL;
  }
  self->job = job;
  self->walker = new_walker(prediction->trees, prediction->members, arena);
  self->values = arena_take(arena, rows * columns, sizeof(double));
  self->used = arena_take(arena, columns + 1, sizeof(bool));
  self->in_set = arena_take_zeroed(arena, columns + 1, sizeof(bool));
  self->first_test =
      arena_take(arena, most_nodes(prediction->trees, prediction->members),
                 sizeof(uint32_t));
  self->originals =
      arena_take(arena, counts_length(job->bags->design), sizeof(uint32_t));
  self->leaves = arena_take(arena, rows, sizeof(uint32_t));
  self->donors = arena_take(arena, rows, sizeof(uint32_t));
  self->moved = arena_take(arena, rows, sizeof(uint32_t));
  self->nodes = arena_take(arena, rows, sizeof(uint32_t));
  self->has_missing = any_missing(&prediction->table, 0, (uint32_t)rows);
  return arena->failed ? NULL : self;
}

static void walk_moved(const Permuter *self, uint32_t *nodes, uint32_t count) {
  for (uint32_t first = 0; first < count; first += WALK_BATCH) {
    walk_rows(&self->walker, &self->copy, self->has_missing,
              self->moved + first, nodes + first,
              count - first < WALK_BATCH ? count - first : WALK_BATCH);
  }
}

// Copies the rows whose count in `originals` is 0, and finds their leaves.
static void copy_out_of_bag(Permuter *self) {
  const Table *const table = &self->job->prediction.table;
  const Walker *const walker = &self->walker;
  uint32_t rows = 0;
  for (uint32_t row = 0; row < table->rows; row++) {
    const bool left_out = self->originals[row] == 0;
    self->originals[rows] = row;
    rows += left_out;
  }
  self->copy = (Table){self->values, rows, table->columns, table->unordered};
  memset(self->used, 0, table->columns * sizeof *self->used);
  for (uint32_t node = 0; node < walker->tree->nodes; node++) {
    self->used[walker->steps[node].column] = true;
  }
  for (uint32_t j = 0; j < table->columns; j++) {
    const double *const column = table_column(table, j);
    for (uint32_t i = 0; self->used[j] && i < rows; i++) {
      self->values[(size_t)j * rows + i] = column[self->originals[i]];
    }
  }
  for (uint32_t i = 0; i < rows; i++) {
    self->donors[i] = self->originals[i];
    self->moved[i] = i;
    self->leaves[i] = 0;
  }
  walk_moved(self, self->leaves, rows);
}

// Lists the rows whose path tests the set, each at its first such test.
static uint32_t list_tested_rows(Permuter *self, const ColumnSet *set) {
  const Walker *const walker = &self->walker;
  bool any_used = false;
  for (size_t j = 0; j < set->count; j++) {
    any_used |= self->used[set->columns[j] - 1];
  }
  if (!any_used) {
    return 0;
  }
  for (size_t j = 0; j < set->count; j++) {
    self->in_set[set->columns[j] - 1] = true;
  }
  uint32_t *const first_test = self->first_test;
  first_test[0] = UNTESTED;
  for (uint32_t node = 0; node < walker->tree->nodes; node++) {
    const Step *const step = &walker->steps[node];
    const uint32_t splits = step->left != node;
    const uint32_t here = node | ((self->in_set[step->column] & splits) - 1);
    const uint32_t first = first_test[node] < here ? first_test[node] : here;
    first_test[step->left] = first;
    first_test[step->left + splits] = first;
  }
  for (size_t j = 0; j < set->count; j++) {
    self->in_set[set->columns[j] - 1] = false;
  }
  uint32_t count = 0;
  for (uint32_t i = 0; i < self->copy.rows; i++) {
    self->moved[count] = i;
    self->nodes[count] = first_test[self->leaves[i]];
    count += self->nodes[count] != UNTESTED;
  }
  return count;
}

// Gives the moved rows their donors' values of the set, or their own back.
static void set_values(const Permuter *self, const ColumnSet *set,
                       uint32_t count, bool from_donors) {
  for (size_t j = 0; j < set->count; j++) {
    const uint32_t column = (uint32_t)set->columns[j] - 1;
    const double *const from =
        table_column(&self->job->prediction.table, column);
    double *const to = self->values + (size_t)column * self->copy.rows;
    for (uint32_t i = 0; i < count; i++) {
      const uint32_t row = self->moved[i];
      to[row] = from[from_donors ? self->donors[i] : self->originals[row]];
    }
  }
}

// Squared error, which for classes is the Brier score.
static inline double loss(const Tree *tree, uint32_t leaf, double y,
                          uint32_t classes) {
  const double value = tree->value[leaf];
  if (classes == 0) {
    return (value - y) * (value - y);
  }
  if (value > 0) {
    return 2 * (value != y);
  }
  const Mixture mixture = leaf_mixture(tree, value);
  double score = 1;
  for (size_t k = 0; k < mixture.count; k++) {
    const double share = mixture.pairs[2 * k + 1];
    score += share * (share - 2 * (mixture.pairs[2 * k] == y));
  }
  return score;
}

static double row_weight(const Response *response, uint32_t row) {
  return response->weights == NULL ? 1 : response->weights[row];
}

static double total_rise(Permuter *self, const ColumnSet *set) {
  const Response *const response = &self->job->response;
  const Tree *const tree = self->walker.tree;
  const uint32_t count = list_tested_rows(self, set);
  for (uint32_t i = 0; i < count; i++) {
    shuffle_step(&self->stream, self->donors, i, self->copy.rows);
  }
  set_values(self, set, count, true);
  walk_moved(self, self->nodes, count);
  set_values(self, set, count, false);

  double rise = 0;
  for (uint32_t i = 0; i < count; i++) {
    const uint32_t row = self->originals[self->moved[i]];
    const double y = response->values[row];
    rise += row_weight(response, row) *
            (loss(tree, self->nodes[i], y, response->classes) -
             loss(tree, self->leaves[self->moved[i]], y, response->classes));
  }
  return rise;
}

static Status permute_member(const void *data, size_t task, Worker *worker) {
  const Importance *const job = data;
  const Prediction *const prediction = &job->prediction;
  if (worker->scratch == NULL) {
    worker->scratch = new_permuter(job, &worker->arena);
  }
  Permuter *const self = worker->scratch;
  if (self == NULL) {
    return STATUS_NO_MEMORY;
  }
  Status status = load_tree(&self->walker, &prediction->trees[task],
                            &prediction->table, prediction->classes);
  if (status == STATUS_OK) {
    status = draw_counts(&job->bags[task], self->originals, worker);
  }
  if (status != STATUS_OK) {
    return status;
  }
  copy_out_of_bag(self);
  self->stream = open_stream(job->seeds[task], FOR_PERMUTING);
  double weight = 0;
  for (uint32_t i = 0; i < self->copy.rows; i++) {
    weight += row_weight(&job->response, self->originals[i]);
  }
  for (size_t s = 0; s < job->set_count && !worker_cancelled(worker); s++) {
    job->rises[s * prediction->members + task] =
        weight > 0 ? total_rise(self, &job->sets[s]) / weight : job->unknown;
  }
  return worker_status(worker);
}

Status measure_importance(const Importance *importance, const Runner *runner) {
  const Prediction *const prediction = &importance->prediction;
  const double work = (double)prediction->members * prediction->table.rows *
                      (double)(importance->set_count + 1) * NS_FOR_ROW;
  const Job job = {permute_member, importance, prediction->members, work, true};
  return run_job(&job, runner);
}
