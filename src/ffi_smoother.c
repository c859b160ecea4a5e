#include "ffi.h"

#include "core/smoother.h"

static Points read_points(SEXP x) {
  check_intact(Rf_isMatrix(x));
  const size_t rows = (size_t)Rf_nrows(x), columns = (size_t)Rf_ncols(x);
  return (Points){rows, columns, read_doubles(x, rows * columns)};
}

static const bool *read_flags(SEXP vector, size_t length) {
  const int32_t *const given = read_bounded(vector, length, 0, 1);
  bool *const flags = (bool *)R_alloc(length + 1, sizeof *flags);
  for (size_t i = 0; i < length; i++) {
    flags[i] = given[i];
  }
  return flags;
}

static const int32_t *read_order(SEXP order, size_t rows) {
  return read_bounded(order, rows, 1, (int32_t)rows);
}

static Smoother read_smoother(SEXP table, SEXP counts, SEXP metric) {
  const Points training = read_points(list_element(table, "x"));
  const size_t rows = training.rows;
  const uint32_t outputs =
      read_count(list_element(table, "outputs"), 1, INT32_MAX);
  const size_t members = (size_t)Rf_nrows(counts);
  check_intact(rows > 0 && members > 0);
  const Smoother smoother = {
      .training = training,
      .factor = read_flags(list_element(table, "factor"), training.columns),
      .value = read_doubles(list_element(table, "value"), rows),
      .output = read_bounded(list_element(table, "output"), rows, 1,
                             (int32_t)outputs),
      .weight = read_doubles(list_element(table, "weight"), rows),
      .order = read_order(list_element(table, "order"), rows),
      .outputs = outputs,
      .members = members,
      .counts = read_integers(counts, members * rows),
      .metric = read_doubles(metric, training.columns * members),
  };
  for (size_t i = 1; i < rows; i++) {
    check_intact(smoother.output[smoother.order[i - 1] - 1] <=
                 smoother.output[smoother.order[i] - 1]);
  }
  return smoother;
}

static double *writable(SEXP vector, size_t length) {
  read_doubles(vector, length);
  return REAL(vector);
}

// Returns the sums with these members added or, if `sums` is NULL, an array of
// every member's answers.
static SEXP allocate_answers(const Smoother *smoother, Queries *queries,
                             SEXP sums) {
  const size_t rows = queries->points.rows;
  if (Rf_isNull(sums)) {
    SEXP each = Rf_alloc3DArray(REALSXP, (int)rows, (int)smoother->members,
                                (int)smoother->outputs);
    queries->each = REAL(each);
    return each;
  }
  sums = PROTECT(Rf_duplicate(sums));
  read_integers(list_element(sums, "count"), rows);
  queries->count = INTEGER(list_element(sums, "count"));
  queries->mean =
      writable(list_element(sums, "mean"), rows * smoother->outputs);
  queries->spread = writable(list_element(sums, "spread"), rows);
  UNPROTECT(1);
  return sums;
}

SEXP ffi_smooth(SEXP method, SEXP table, SEXP counts, SEXP metric, SEXP asked,
                SEXP sums, SEXP threads, SEXP tick) {
  const Smoother smoother = read_smoother(table, counts, metric);
  Queries queries = {.points = read_points(list_element(asked, "x")),
                     .out_of_bag =
                         read_count(list_element(asked, "out_of_bag"), 0, 1)};
  const size_t rows = queries.points.rows;
  queries.order = read_order(list_element(asked, "order"), rows);
  check_intact(queries.points.columns == smoother.training.columns);
  check_intact(!queries.out_of_bag ||
               (rows == smoother.training.rows && !Rf_isNull(sums)));
  const Runner runner = new_runner(threads, tick);
  SEXP answers = PROTECT(allocate_answers(&smoother, &queries, sums));

  SEXP k = list_element(method, "k");
  if (!Rf_isNull(k)) {
    stop_on_failure(average_neighbours(&smoother, &queries,
                                       read_count(k, 1, INT32_MAX), &runner));
  } else {
    const double bandwidth =
        *read_doubles(list_element(method, "bandwidth"), 1);
    const bool portable = read_count(list_element(method, "portable"), 0, 1);
    stop_on_failure(
        average_by_kernel(&smoother, &queries, bandwidth, portable, &runner));
  }
  UNPROTECT(1);
  return answers;
}
