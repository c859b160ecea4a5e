#include "portability.h"

#include "predict.h"

#include <string.h>

#include "load.h"

// A task takes a block of rows through the trees in member order, so no sum
// depends on the threads.

enum { MOST_KEYS_IN_BLOCK = 1 << 21, NS_FOR_ROW = 10 };

// Out-of-bag flags are made for as many members as fit in this many bytes.
static const size_t MOST_FLAG_BYTES = (size_t)1 << 25;

// Rows that have reached their leaves in one member.
typedef struct {
  size_t member;
  size_t first; // of the block, from which `rows` count
  uint32_t count;
  uint32_t rows[WALK_BATCH], leaves[WALK_BATCH];
} Arrivals;

typedef struct Tour {
  Prediction prediction;
  void (*record)(const struct Tour *tour, const Arrivals *arrivals);
  void *results;
  const uint64_t *out_of_bag; // a bit for each row of each member, or NULL
  size_t block;
} Tour;

static size_t flag_words(const Table *table) {
  return ((size_t)table->rows + 63) / 64;
}

// Lists the rows to predict from `*next` on, until the batch is nearly full.
static void list_batch(const Tour *tour, Arrivals *arrivals, uint32_t *next,
                       uint32_t end) {
  uint32_t count = 0;
  uint32_t row = *next;
  if (tour->out_of_bag == NULL) {
    while (count < WALK_BATCH && row < end) {
      arrivals->rows[count++] = row++;
    }
  } else {
    const uint64_t *const flags =
        tour->out_of_bag +
        arrivals->member * flag_words(&tour->prediction.table) +
        arrivals->first / 64;
    for (; count + 64 <= WALK_BATCH && row < end; row += 64) {
      for (uint64_t word = flags[row / 64]; word != 0; word &= word - 1) {
        arrivals->rows[count++] = row + (uint32_t)__builtin_ctzll(word);
      }
    }
  }
  memset(arrivals->leaves, 0, count * sizeof *arrivals->leaves);
  arrivals->count = count;
  *next = row;
}

typedef struct {
  Walker walker;
  Keys keys;
} Workspace;

static Workspace *new_workspace(const Tour *tour, Arena *arena) {
  const Prediction *const prediction = &tour->prediction;
  Workspace *const space = arena_take(arena, 1, sizeof *space);
  if (space != NULL) {
    const size_t rows = prediction->table.rows < tour->block
                            ? prediction->table.rows
                            : tour->block;
    space->walker = new_walker(prediction->trees, prediction->members, arena);
    space->keys.cells =
        arena_take(arena, rows * prediction->table.columns, sizeof(uint64_t));
  }
  return arena->failed ? NULL : space;
}

static Status tour_block(const void *data, size_t task, Worker *worker) {
  const Tour *const tour = data;
  const Prediction *const prediction = &tour->prediction;
  const Table *const table = &prediction->table;
  if (worker->scratch == NULL) {
    worker->scratch = new_workspace(tour, &worker->arena);
  }
  Workspace *const space = worker->scratch;
  if (space == NULL) {
    return STATUS_NO_MEMORY;
  }
  Arrivals arrivals;
  arrivals.first = task * tour->block;
  const size_t rest = table->rows - arrivals.first;
  const uint32_t rows = (uint32_t)(rest < tour->block ? rest : tour->block);
  write_keys(&space->keys, table, NULL, (uint32_t)arrivals.first, rows);

  Status status = STATUS_OK;
  for (size_t i = 0; i < prediction->members && status == STATUS_OK; i++) {
    status = load_for_rows(&space->walker, &prediction->trees[i], table,
                           prediction->classes, &space->keys, rows);
    arrivals.member = i;
    for (uint32_t next = 0; next < rows && status == STATUS_OK;) {
      list_batch(tour, &arrivals, &next, rows);
      walk_rows(&space->walker, &space->keys, arrivals.rows, arrivals.leaves,
                arrivals.count);
      tour->record(tour, &arrivals);
      status = worker_status(worker);
    }
  }
  return status;
}

// Each block loads every tree, so large trees get large blocks.
static Status run_tour(Tour tour, const Runner *runner) {
  const Prediction *const prediction = &tour.prediction;
  const size_t rows = prediction->table.rows;
  double nodes = 0;
  for (size_t i = 0; i < prediction->members; i++) {
    nodes += prediction->trees[i].nodes;
  }
  const double members = (double)prediction->members;
  const size_t most = MOST_KEYS_IN_BLOCK / (prediction->table.columns + 1) + 1;
  const size_t wanted = (size_t)(WALK_BATCH + 2 * nodes / (members + 1)) *
                        (tour.out_of_bag == NULL ? 1 : 3);
  const size_t ideal = wanted < most ? wanted : most;
  const size_t blocks = (rows / ideal / runner->threads + 1) * runner->threads;
  tour.block = (rows / blocks / 64 + 1) * 64;
  const Job job = {
      tour_block, &tour, (rows + tour.block - 1) / tour.block,
      (double)rows * members * NS_FOR_ROW + loading_work(nodes, rows), true};
  return run_job(&job, runner);
}

static void record_leaves(const Tour *tour, const Arrivals *arrivals) {
  int32_t *const leaves = (int32_t *)tour->results +
                          arrivals->member * tour->prediction.table.rows +
                          arrivals->first;
  for (uint32_t i = 0; i < arrivals->count; i++) {
    leaves[arrivals->rows[i]] = (int32_t)arrivals->leaves[i] + 1;
  }
}

Status predict_leaves(const Prediction *prediction, const Runner *runner,
                      int32_t *leaves) {
  return run_tour((Tour){*prediction, record_leaves, leaves, NULL, 0}, runner);
}

// Adds a leaf's class probabilities to sums that lie `stride` apart, and
// returns the sum of their squares.
static inline double add_shares(const Tree *tree, double value, double *sums,
                                size_t stride) {
  if (value > 0) {
    sums[((size_t)(uint32_t)value - 1) * stride] += 1;
    return 1;
  }
  const Mixture mixture = leaf_mixture(tree, value);
  double squares = 0;
  for (size_t k = 0; k < mixture.count; k++) {
    const double share = mixture.pairs[2 * k + 1];
    sums[((size_t)(uint32_t)mixture.pairs[2 * k] - 1) * stride] += share;
    squares += share * share;
  }
  return squares;
}

static void record_each(const Tour *tour, const Arrivals *arrivals) {
  const Prediction *const prediction = &tour->prediction;
  const Tree *const tree = &prediction->trees[arrivals->member];
  const size_t rows = prediction->table.rows;
  double *const results =
      (double *)tour->results + arrivals->member * rows + arrivals->first;
  for (uint32_t i = 0; i < arrivals->count; i++) {
    const double value = tree->value[arrivals->leaves[i]];
    if (prediction->classes == 0) {
      results[arrivals->rows[i]] = value;
    } else {
      add_shares(tree, value, results + arrivals->rows[i],
                 rows * prediction->members);
    }
  }
}

static void set_zero(double *values, size_t count) {
  for (size_t i = 0; i < count; i++) {
    values[i] = 0;
  }
}

Status predict_each(const Prediction *prediction, const Runner *runner,
                    double *predictions) {
  set_zero(predictions,
           prediction->members * prediction->table.rows * prediction->classes);
  return run_tour((Tour){*prediction, record_each, predictions, NULL, 0},
                  runner);
}

// Until the end, `mean` holds sums and `spread` sums of squares. Numbers are
// measured from a row's first prediction, so that an offset cancels nothing.
typedef struct {
  Average average;
  double *origin;
} Sums;

static void record_numbers(const Tour *tour, const Arrivals *arrivals) {
  const Sums sums = *(const Sums *)tour->results;
  const double *const values = tour->prediction.trees[arrivals->member].value;
  for (uint32_t i = 0; i < arrivals->count; i++) {
    const size_t row = arrivals->first + arrivals->rows[i];
    const double value = values[arrivals->leaves[i]];
    if (RARELY(sums.average.count[row]++ == 0)) {
      sums.origin[row] = value;
    }
    const double distance = value - sums.origin[row];
    sums.average.mean[row] += distance;
    sums.average.spread[row] += distance * distance;
  }
}

static void record_shares(const Tour *tour, const Arrivals *arrivals) {
  const Average sums = ((const Sums *)tour->results)->average;
  const Tree *const tree = &tour->prediction.trees[arrivals->member];
  for (uint32_t i = 0; i < arrivals->count; i++) {
    const size_t row = arrivals->first + arrivals->rows[i];
    sums.count[row]++;
    sums.spread[row] +=
        add_shares(tree, tree->value[arrivals->leaves[i]], sums.mean + row,
                   tour->prediction.table.rows);
  }
}

static void finish_average(const Sums *sums, size_t rows, uint32_t classes) {
  const Average *const average = &sums->average;
  for (size_t k = 0; k < count_outputs(classes); k++) {
    double *const mean = average->mean + k * rows;
    for (size_t row = 0; row < rows; row++) {
      if (average->count[row] > 0) {
        const double offset = mean[row] / average->count[row];
        const double spread = average->spread[row] - offset * mean[row];
        average->spread[row] = spread < 0 ? 0 : spread;
        mean[row] = classes == 0 ? sums->origin[row] + offset : offset;
      } else {
        mean[row] = average->unknown;
      }
    }
  }
}

static Status tour_out_of_bag(Tour tour, const Bag *bags, const Runner *runner,
                              Arena *arena) {
  const size_t members = tour.prediction.members;
  const size_t words = flag_words(&tour.prediction.table);
  const size_t at_once = MOST_FLAG_BYTES / sizeof(uint64_t) / words + 1;
  uint64_t *const flags = arena_take(
      arena, (members < at_once ? members : at_once) * words, sizeof *flags);
  Status status = flags == NULL ? STATUS_NO_MEMORY : STATUS_OK;
  tour.out_of_bag = flags;
  for (size_t done = 0; done < members && status == STATUS_OK;) {
    const size_t count = members - done < at_once ? members - done : at_once;
    tour.prediction.members = count;
    status = flag_out_of_bag(bags + done, count, words, flags, runner);
    status = status == STATUS_OK ? run_tour(tour, runner) : status;
    tour.prediction.trees += count;
    done += count;
  }
  return status;
}

Status predict_average(const Prediction *prediction, const Bag *bags,
                       const Runner *runner, const Average *average) {
  const size_t rows = prediction->table.rows;
  const uint32_t classes = prediction->classes;
  if (rows == 0) {
    return STATUS_OK;
  }
  memset(average->count, 0, rows * sizeof *average->count);
  set_zero(average->mean, rows * count_outputs(classes));
  set_zero(average->spread, rows);
  Arena arena = {0};
  Sums sums = {*average, arena_take(&arena, rows, sizeof(double))};
  const Tour tour = {*prediction, classes == 0 ? record_numbers : record_shares,
                     &sums, NULL, 0};
  Status status = STATUS_NO_MEMORY;
  if (!arena.failed) {
    status = bags == NULL ? run_tour(tour, runner)
                          : tour_out_of_bag(tour, bags, runner, &arena);
  }
  if (status == STATUS_OK) {
    finish_average(&sums, rows, classes);
  }
  arena_free(&arena);
  return status;
}
