#include "ffi.h"

#include "core/importance.h"

// Predictions and importance from stored trees.

static Prediction read_prediction(SEXP members, SEXP x, SEXP unordered,
                                  SEXP classes) {
  const Tree *const trees = read_trees(members);
  return (Prediction){trees, (size_t)XLENGTH(members),
                      read_count(classes, 0, INT32_MAX),
                      read_table(x, unordered)};
}

SEXP ffi_tree_leaves(SEXP x, SEXP unordered, SEXP classes, SEXP members,
                     SEXP threads, SEXP tick) {
  const Prediction job = read_prediction(members, x, unordered, classes);
  const Runner runner = new_runner(threads, tick);
  SEXP leaves =
      PROTECT(Rf_allocMatrix(INTSXP, (int)job.table.rows, (int)job.members));
  stop_on_failure(predict_leaves(&job, &runner, INTEGER(leaves)));
  UNPROTECT(1);
  return leaves;
}

SEXP ffi_tree_predictions(SEXP x, SEXP unordered, SEXP classes, SEXP members,
                          SEXP threads, SEXP tick) {
  const Prediction job = read_prediction(members, x, unordered, classes);
  const Runner runner = new_runner(threads, tick);
  SEXP predictions =
      PROTECT(Rf_alloc3DArray(REALSXP, (int)job.table.rows, (int)job.members,
                              (int)count_outputs(job.classes)));
  stop_on_failure(predict_each(&job, &runner, REAL(predictions)));
  UNPROTECT(1);
  return predictions;
}

SEXP ffi_tree_average(SEXP x, SEXP unordered, SEXP classes, SEXP members,
                      SEXP bags, SEXP threads, SEXP tick) {
  const Prediction job = read_prediction(members, x, unordered, classes);
  const Runner runner = new_runner(threads, tick);
  const uint32_t rows = job.table.rows;
  const Bag *const own_bags =
      Rf_isNull(bags) ? NULL : read_bags_for(bags, job.members, rows);
  const char *fields[] = {"count", "mean", "spread", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, fields));
  SET_VECTOR_ELT(result, 0, Rf_allocVector(INTSXP, rows));
  SET_VECTOR_ELT(
      result, 1,
      Rf_allocMatrix(REALSXP, (int)rows, (int)count_outputs(job.classes)));
  SET_VECTOR_ELT(result, 2, Rf_allocVector(REALSXP, rows));
  const Average average = {INTEGER(VECTOR_ELT(result, 0)),
                           REAL(VECTOR_ELT(result, 1)),
                           REAL(VECTOR_ELT(result, 2)), NA_REAL};
  stop_on_failure(predict_average(&job, own_bags, &runner, &average));
  UNPROTECT(1);
  return result;
}

static const ColumnSet *read_column_sets(SEXP sets, uint32_t columns) {
  check_intact(TYPEOF(sets) == VECSXP);
  ColumnSet *const read = (ColumnSet *)R_alloc(XLENGTH(sets), sizeof *read);
  for (R_xlen_t s = 0; s < XLENGTH(sets); s++) {
    SEXP set = VECTOR_ELT(sets, s);
    read[s].count = (size_t)Rf_xlength(set);
    read[s].columns = read_bounded(set, read[s].count, 1, (int32_t)columns);
  }
  return read;
}

SEXP ffi_tree_importance(SEXP x, SEXP unordered, SEXP classes, SEXP members,
                         SEXP y, SEXP weights, SEXP bags, SEXP seeds, SEXP sets,
                         SEXP threads, SEXP tick) {
  Importance job = {.prediction =
                        read_prediction(members, x, unordered, classes),
                    .unknown = NA_REAL};
  const Runner runner = new_runner(threads, tick);
  const Table *const table = &job.prediction.table;
  job.response = read_response(y, weights, classes, table->rows);
  job.bags = read_bags_for(bags, job.prediction.members, table->rows);
  job.seeds = read_seeds(seeds, job.prediction.members);
  job.sets = read_column_sets(sets, table->columns);
  job.set_count = (size_t)XLENGTH(sets);
  SEXP rises = PROTECT(
      Rf_allocMatrix(REALSXP, (int)job.prediction.members, (int)job.set_count));
  job.rises = REAL(rises);
  stop_on_failure(measure_importance(&job, &runner));
  UNPROTECT(1);
  return rises;
}
