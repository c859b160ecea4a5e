#include "resample.h"

#include <string.h>

enum { DRAWS_BETWEEN_CHECKS = 1 << 22 };

size_t counts_length(const Design *design) {
  return (size_t)design->rows + (design->unit == NULL ? 0 : design->units);
}

double drawing_work(const Bag *bag) {
  double draws = (double)bag->listed_count;
  for (uint32_t stratum = 0; stratum < bag->design->strata; stratum++) {
    draws += bag->design->size[stratum];
  }
  return bag->design->rows + 2 * draws;
}

// A large fraction makes this the one loop that is not bounded by the rows.
static void draw_with_replacement(Stream *stream, uint32_t pool, uint32_t size,
                                  uint32_t *counts, const Worker *worker) {
  for (uint32_t draw = 1; draw <= size; draw++) {
    counts[random_below(stream, pool)]++;
    if (draw % DRAWS_BETWEEN_CHECKS == 0 && worker_cancelled(worker)) {
      return;
    }
  }
}

// Floyd's algorithm: a unit that is drawn twice yields to the newest candidate.
static void draw_without_replacement(Stream *stream, uint32_t pool,
                                     uint32_t size, uint32_t *counts) {
  for (uint32_t newest = pool - size; newest < pool; newest++) {
    const uint32_t unit = random_below(stream, newest + 1);
    counts[newest] = counts[unit];
    counts[unit] = 1;
  }
}

Status draw_counts(const Bag *bag, uint32_t *counts, const Worker *worker) {
  const Design *const design = bag->design;
  memset(counts, 0, counts_length(design) * sizeof *counts);
  if (bag->listed != NULL) {
    for (size_t i = 0; i < bag->listed_count; i++) {
      counts[bag->listed[i] - 1]++;
    }
    return STATUS_OK;
  }

  Stream stream = open_stream(bag->seed, FOR_RESAMPLING);
  uint32_t *const by_unit = counts + (design->unit == NULL ? 0 : design->rows);
  uint32_t *in_stratum = by_unit;
  for (uint32_t stratum = 0; stratum < design->strata; stratum++) {
    const uint32_t pool = (uint32_t)design->pool[stratum];
    const uint32_t size = (uint32_t)design->size[stratum];
    if (design->replace) {
      draw_with_replacement(&stream, pool, size, in_stratum, worker);
    } else {
      draw_without_replacement(&stream, pool, size, in_stratum);
    }
    in_stratum += pool;
  }
  if (design->unit != NULL) {
    for (uint32_t row = 0; row < design->rows; row++) {
      counts[row] = by_unit[design->unit[row] - 1];
    }
  }
  return worker_status(worker);
}

typedef struct {
  const Bag *bags;
  uint32_t *counts;
  uint64_t *flags;
  size_t words;
} Tabulation;

static Status draw_to_scratch(const Bag *bag, Worker *worker) {
  if (worker->scratch == NULL) {
    worker->scratch = arena_take(&worker->arena, counts_length(bag->design),
                                 sizeof(uint32_t));
  }
  return worker->scratch == NULL ? STATUS_NO_MEMORY
                                 : draw_counts(bag, worker->scratch, worker);
}

static Status tabulate_bag(const void *data, size_t task, Worker *worker) {
  const Tabulation *const job = data;
  const size_t rows = job->bags[task].design->rows;
  const Status status = draw_to_scratch(&job->bags[task], worker);
  if (status == STATUS_OK) {
    memcpy(job->counts + task * rows, worker->scratch, rows * sizeof(uint32_t));
  }
  return status;
}

static Status flag_bag(const void *data, size_t task, Worker *worker) {
  const Tabulation *const job = data;
  const size_t rows = job->bags[task].design->rows;
  const Status status = draw_to_scratch(&job->bags[task], worker);
  const uint32_t *const counts = worker->scratch;
  for (size_t word = 0; status == STATUS_OK && word < job->words; word++) {
    uint64_t flags = 0;
    for (size_t row = 64 * word + 64 < rows ? 64 * word + 64 : rows;
         row > 64 * word; row--) {
      flags = 2 * flags + (counts[row - 1] == 0);
    }
    job->flags[task * job->words + word] = flags;
  }
  return status;
}

Status flag_out_of_bag(const Bag *bags, size_t count, size_t words,
                       uint64_t *flags, const Runner *runner) {
  const Tabulation tabulation = {.bags = bags, .flags = flags, .words = words};
  const Job job = {flag_bag, &tabulation, count,
                   (double)count * drawing_work(bags), false};
  return run_job(&job, runner);
}

Status tabulate_bags(const Bag *bags, size_t count, uint32_t *counts,
                     const Runner *runner) {
  if (count == 0) {
    return STATUS_OK;
  }
  // A thread is of use here only to keep a very long draw open to Ctrl-C.
  const double work = (double)count * drawing_work(bags) / 100;
  const Tabulation tabulation = {.bags = bags, .counts = counts};
  const Job job = {tabulate_bag, &tabulation, count, work, false};
  return run_job(&job, runner);
}

void list_rows(const uint32_t *counts, uint32_t rows, int32_t *listed,
               size_t size) {
  // Writing four copies and keeping `count` spares a branch on nearly all rows.
  enum { COPIES = 4 };
  size_t next = 0;
  for (uint32_t row = 0; row < rows; row++) {
    const int32_t number = (int32_t)row + 1;
    if (counts[row] <= COPIES && next + COPIES <= size) {
      const int32_t copies[COPIES] = {number, number, number, number};
      memcpy(listed + next, copies, sizeof copies);
    } else {
      for (uint32_t copy = 0; copy < counts[row]; copy++) {
        listed[next + copy] = number;
      }
    }
    next += counts[row];
  }
}
