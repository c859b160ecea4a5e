#include "portability.h"

#include "least_squares.h"

#include <math.h>
#include <string.h>

#include "lanes.h"

enum { TILE_ROWS = 64 };

// Shares of a column's sum of squares that the earlier columns leave over.
#define ALIASED 1e-12
#define TRUSTED 1e-4

typedef struct {
  const Regression *regression;
  const Bag *bags;
  size_t terms; // the constant and the columns
  size_t width; // those and the outputs, padded to whole blocks
  double *coefficients;
  int32_t *solved;
} Problem;

typedef struct {
  uint32_t *counts;
  double *tile;     // some rows of the resample, row by row
  double *products; // terms x width, row by row; the upper triangle is used
  double *squares;  // its diagonal before elimination
} Scratch;

static Scratch *new_scratch(const Problem *problem, Arena *arena) {
  const size_t row_bytes = problem->width * sizeof(double);
  Scratch *const scratch = arena_take(arena, 1, sizeof *scratch);
  if (scratch == NULL) {
    return NULL;
  }
  *scratch = (Scratch){
      arena_take(arena, counts_length(problem->bags->design), sizeof(uint32_t)),
      arena_take_zeroed(arena, TILE_ROWS, row_bytes),
      arena_take(arena, problem->terms + 1, row_bytes),
      arena_take(arena, problem->terms, sizeof(double))};
  return arena->failed ? NULL : scratch;
}

static void fill_tile(const Problem *problem, size_t bag, const size_t *rows,
                      const double *root_mass, size_t size, double *tile) {
  const Regression *const regression = problem->regression;
  const size_t n = problem->bags->design->rows, width = problem->width;
  for (size_t i = 0; i < size; i++) {
    tile[i * width] = regression->intercept ? root_mass[i] : 0;
  }
  for (size_t j = 0; j < regression->columns; j++) {
    const double *const x = regression->x + j * n;
    const double centre = regression->centre[bag * regression->columns + j];
    const double origin = regression->intercept ? centre : 0;
    for (size_t i = 0; i < size; i++) {
      const double value = isnan(x[rows[i]]) ? centre : x[rows[i]];
      tile[i * width + 1 + j] = (value - origin) * root_mass[i];
    }
  }
  for (size_t k = 0; k < regression->outputs; k++) {
    for (size_t i = 0; i < size; i++) {
      tile[i * width + problem->terms + k] =
          regression->y[k * n + rows[i]] * root_mass[i];
    }
  }
}

// Two rows of products at a time, so that each load serves two sums.
static void add_products(const Problem *problem, const double *tile,
                         size_t size, double *products) {
  const size_t width = problem->width;
  for (size_t i = 0; i < problem->terms; i += 2) {
    for (size_t j = i - i % BLOCK; j < width; j += BLOCK) {
      double upper[BLOCK] = {0}, lower[BLOCK] = {0};
      for (const double *row = tile; row < tile + size * width; row += width) {
        EACH_LANE(lane) {
          upper[lane] += row[i] * row[j + lane];
          lower[lane] += row[i + 1] * row[j + lane];
        }
      }
      double *const sums = products + i * width + j;
      EACH_LANE(lane) {
        sums[lane] += upper[lane];
      }
      EACH_LANE(lane) {
        sums[width + lane] += lower[lane];
      }
    }
  }
}

// Returns the mean weight in the resample.
static double sum_products(const Problem *problem, const Scratch *scratch,
                           size_t bag, const Worker *worker) {
  const size_t n = problem->bags->design->rows;
  memset(scratch->products, 0,
         (problem->terms + 1) * problem->width * sizeof(double));
  double draws = 0, total = 0;
  for (size_t row = 0; row < n && !worker_cancelled(worker);) {
    size_t rows[TILE_ROWS], size = 0;
    for (; row < n && size < TILE_ROWS; row++) {
      rows[size] = row;
      size += scratch->counts[row] > 0;
    }
    double root_mass[TILE_ROWS];
    for (size_t i = 0; i < size; i++) {
      const double count = scratch->counts[rows[i]];
      const double mass = count * problem->regression->weight[rows[i]];
      root_mass[i] = sqrt(mass);
      draws += count;
      total += mass;
    }
    fill_tile(problem, bag, rows, root_mass, size, scratch->tile);
    add_products(problem, scratch->tile, size, scratch->products);
  }
  return total / draws;
}

// Gaussian elimination, which leaves a pivot of 0 for an aliased column.
static bool eliminate(const Problem *problem, const Scratch *scratch,
                      const Worker *worker) {
  const size_t width = problem->width;
  for (size_t i = 0; i < problem->terms; i++) {
    double *const row = scratch->products + i * width;
    if (row[i] <= ALIASED * scratch->squares[i]) {
      row[i] = 0;
      continue;
    }
    if (!(row[i] > TRUSTED * scratch->squares[i]) || worker_cancelled(worker)) {
      return false;
    }
    for (size_t below = i + 1; below < problem->terms; below++) {
      double *const other = scratch->products + below * width;
      const double factor = row[below] / row[i];
      for (size_t j = below; j < width; j++) {
        other[j] -= factor * row[j];
      }
    }
  }
  return true;
}

static void substitute_back(const Problem *problem, const double *products,
                            size_t output, double *coefficients) {
  for (size_t i = problem->terms; i-- > 0;) {
    const double *const row = products + i * problem->width;
    double rest = row[problem->terms + output];
    for (size_t j = i + 1; j < problem->terms; j++) {
      rest -= isnan(coefficients[j]) ? 0 : row[j] * coefficients[j];
    }
    coefficients[i] = row[i] > 0 ? rest / row[i] : NAN;
  }
}

static Status solve_bag(const void *data, size_t bag, Worker *worker) {
  const Problem *const problem = data;
  const Regression *const regression = problem->regression;
  if (worker->scratch == NULL) {
    worker->scratch = new_scratch(problem, &worker->arena);
  }
  const Scratch *const scratch = worker->scratch;
  if (scratch == NULL ||
      draw_counts(&problem->bags[bag], scratch->counts, worker) != STATUS_OK) {
    return worker_status(worker);
  }
  const double mean_weight = sum_products(problem, scratch, bag, worker);
  const double *const penalty = regression->penalty + bag * regression->columns;
  for (size_t i = 0; i < problem->terms; i++) {
    double *const square = &scratch->products[i * problem->width + i];
    *square += i > 0 ? penalty[i - 1] * mean_weight : 0;
    scratch->squares[i] = *square;
  }
  problem->solved[bag] = eliminate(problem, scratch, worker);
  for (size_t k = 0; k < regression->outputs; k++) {
    const size_t first = (bag * regression->outputs + k) * problem->terms;
    substitute_back(problem, scratch->products, k,
                    problem->coefficients + first);
  }
  return worker_status(worker);
}

Status solve_regressions(const Regression *regression, const Bag *bags,
                         size_t count, double *coefficients, int32_t *solved,
                         const Runner *runner) {
  const size_t terms = regression->columns + 1;
  const size_t width = count_blocks(terms + regression->outputs) * BLOCK;
  const Problem problem = {regression, bags,         terms,
                           width,      coefficients, solved};
  const double each = (double)bags->design->rows * (double)(terms * width) / 8;
  const Job job = {solve_bag, &problem, count,
                   (drawing_work(bags) + each) * (double)count, true};
  return run_job(&job, runner);
}
