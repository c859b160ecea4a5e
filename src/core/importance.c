#include "portability.h"

#include "importance.h"

#include <string.h>

#include "load.h"

// Permuting a column can move only the rows whose path tests it, and only from
// that test down. Those rows alone draw a new value and walk again.

static const uint32_t UNTESTED = UINT32_MAX;

enum { NS_FOR_ROW = 10 };

// Rows are numbered among those that the member left out.
typedef struct {
  const Importance *job;
  Walker walker;
  Stream stream;
  uint32_t rows;
  Keys keys;
  uint64_t *held_keys;  // the keys that are not in the table just now
  bool *used, *in_set;  // for each column
  uint32_t *first_test; // for each node, the first above it that tests the set
  uint32_t *originals;  // for each row, its number in the table
  uint32_t *leaves;     // for each row
  uint32_t *donors;     // the rows, shuffled as they are drawn
  uint32_t *moved, *nodes; // the rows that walk again, and where they are
} Permuter;

static Permuter *new_permuter(const Importance *job, Arena *arena) {
  const Prediction *const prediction = &job->prediction;
  const size_t rows = prediction->table.rows;
  const size_t columns = prediction->table.columns;
  size_t largest_set = 0;
  for (size_t s = 0; s < job->set_count; s++) {
    largest_set =
        job->sets[s].count > largest_set ? job->sets[s].count : largest_set;
  }
  Permuter *const self = arena_take_zeroed(arena, 1, sizeof *self);
  if (self == NULL) {
    return NULL;
  }
  self->job = job;
  self->walker = new_walker(prediction->trees, prediction->members, arena);
  self->keys.cells = arena_take(arena, rows * columns, sizeof(uint64_t));
  self->held_keys = arena_take(arena, rows * largest_set, sizeof(uint64_t));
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
  return arena->failed ? NULL : self;
}

// Takes the rows whose count in `originals` is 0.
static void take_out_of_bag(Permuter *self) {
  const Table *const table = &self->job->prediction.table;
  uint32_t rows = 0;
  for (uint32_t row = 0; row < table->rows; row++) {
    const bool left_out = self->originals[row] == 0;
    self->originals[rows] = row;
    rows += left_out;
  }
  self->rows = rows;
  write_keys(&self->keys, table, self->originals, 0, rows);
}

static void walk_moved(const Permuter *self, uint32_t *nodes, uint32_t count) {
  for (uint32_t first = 0; first < count; first += WALK_BATCH) {
    walk_rows(&self->walker, &self->keys, self->moved + first, nodes + first,
              count - first < WALK_BATCH ? count - first : WALK_BATCH);
  }
}

static void find_leaves(Permuter *self) {
  const Walker *const walker = &self->walker;
  memset(self->used, 0, self->keys.columns * sizeof *self->used);
  for (uint32_t node = 0; node < walker->tree->nodes; node++) {
    self->used[walker->steps[node].column] = true;
  }
  for (uint32_t i = 0; i < self->rows; i++) {
    self->donors[i] = i;
    self->moved[i] = i;
    self->leaves[i] = 0;
  }
  walk_moved(self, self->leaves, self->rows);
}

// Returns whether the tree uses any of the set's columns.
static bool flag_set(Permuter *self, const ColumnSet *set, bool flag) {
  bool any_used = false;
  for (size_t j = 0; j < set->count; j++) {
    self->in_set[set->columns[j] - 1] = flag;
    any_used |= self->used[set->columns[j] - 1];
  }
  return any_used;
}

// Lists the rows whose path tests a flagged column, each at its first such
// test.
static uint32_t list_tested_rows(Permuter *self) {
  const Step *const steps = self->walker.steps;
  const uint32_t nodes = self->walker.tree->nodes;
  const bool *const in_set = self->in_set;
  uint32_t *const first_test = self->first_test;
  first_test[0] = UNTESTED;
  for (uint32_t node = 0; node < nodes; node++) {
    const Step step = steps[node];
    const uint32_t splits = step.left != node;
    const uint32_t here = node | ((in_set[step.column] & splits) - 1);
    const uint32_t first = first_test[node] < here ? first_test[node] : here;
    first_test[step.left] = first;
    first_test[step.left + splits] = first;
  }
  const uint32_t rows = self->rows;
  uint32_t count = 0;
  for (uint32_t i = 0; i < rows; i++) {
    const uint32_t first = first_test[self->leaves[i]];
    self->moved[count] = i;
    self->nodes[count] = first;
    count += first != UNTESTED;
  }
  return count;
}

// Exchanges the moved rows' keys of the set with `held_keys`.
static void swap_keys(const Permuter *self, const ColumnSet *set,
                      uint32_t count) {
  const size_t columns = self->keys.columns;
  for (size_t j = 0; j < set->count; j++) {
    uint64_t *const cells = self->keys.cells + (set->columns[j] - 1);
    uint64_t *const held = self->held_keys + j * count;
    for (uint32_t i = 0; i < count; i++) {
      const uint64_t key = cells[self->moved[i] * columns];
      cells[self->moved[i] * columns] = held[i];
      held[i] = key;
    }
  }
}

static void walk_permuted(Permuter *self, const ColumnSet *set,
                          uint32_t count) {
  const size_t columns = self->keys.columns;
  for (uint32_t i = 0; i < count; i++) {
    shuffle_step(&self->stream, self->donors, i, self->rows);
  }
  for (size_t j = 0; j < set->count; j++) {
    const uint64_t *const cells = self->keys.cells + (set->columns[j] - 1);
    for (uint32_t i = 0; i < count; i++) {
      self->held_keys[j * count + i] = cells[self->donors[i] * columns];
    }
  }
  swap_keys(self, set, count);
  walk_moved(self, self->nodes, count);
  swap_keys(self, set, count);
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
  const uint32_t count = flag_set(self, set, true) ? list_tested_rows(self) : 0;
  flag_set(self, set, false);
  walk_permuted(self, set, count);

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
  Status status = draw_counts(&job->bags[task], self->originals, worker);
  if (status == STATUS_OK) {
    take_out_of_bag(self);
    status = load_tree(&self->walker, &prediction->trees[task],
                       &prediction->table, prediction->classes, &self->keys);
  }
  if (status != STATUS_OK) {
    return status;
  }
  find_leaves(self);
  self->stream = open_stream(job->seeds[task], FOR_PERMUTING);
  double weight = 0;
  for (uint32_t i = 0; i < self->rows; i++) {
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
