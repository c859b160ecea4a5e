#include "ffi.h"

#include "core/least_squares.h"
#include "core/moments.h"

// The bags of a matrix's rows, of which there must be at least one.
static const Bag *read_bags_of(SEXP x, SEXP bags) {
  const size_t members = count_bags(bags);
  const Bag *const read = read_bags(bags, 0, members);
  check_intact(members > 0 && Rf_isMatrix(x) &&
               read->design->rows == (uint32_t)Rf_nrows(x));
  return read;
}

SEXP ffi_column_moments(SEXP x, SEXP bags, SEXP threads) {
  const Bag *const read = read_bags_of(x, bags);
  const size_t members = count_bags(bags), columns = (size_t)Rf_ncols(x);
  const double *const values = read_doubles(x, read->design->rows * columns);
  const Runner runner = new_runner(threads, R_NilValue);
  const char *names[] = {"mean", "variance", "size", ""};
  SEXP moments = PROTECT(Rf_mkNamed(VECSXP, names));
  for (int i = 0; i < 2; i++) {
    SET_VECTOR_ELT(moments, i,
                   Rf_allocMatrix(REALSXP, (int)columns, (int)members));
  }
  SET_VECTOR_ELT(moments, 2, Rf_allocVector(REALSXP, (R_xlen_t)members));
  stop_on_failure(column_moments(
      values, columns, read, members, REAL(VECTOR_ELT(moments, 0)),
      REAL(VECTOR_ELT(moments, 1)), REAL(VECTOR_ELT(moments, 2)), &runner));
  UNPROTECT(1);
  return moments;
}

SEXP ffi_solve_regressions(SEXP problem, SEXP bags, SEXP threads, SEXP tick) {
  SEXP x = list_element(problem, "x"), y = list_element(problem, "y");
  const Bag *const read = read_bags_of(x, bags);
  const size_t members = count_bags(bags), rows = read->design->rows;
  const size_t columns = (size_t)Rf_ncols(x), outputs = (size_t)Rf_ncols(y);
  const size_t cells = columns * members;
  const Regression regression = {
      .columns = columns,
      .outputs = outputs,
      .x = read_doubles(x, rows * columns),
      .y = read_doubles(y, rows * outputs),
      .weight = read_doubles(list_element(problem, "weights"), rows),
      .centre = read_doubles(list_element(problem, "centre"), cells),
      .penalty = read_doubles(list_element(problem, "penalty"), cells),
      .intercept = read_count(list_element(problem, "intercept"), 0, 1)};
  const Runner runner = new_runner(threads, tick);
  const char *names[] = {"coefficients", "solved", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, names));
  SET_VECTOR_ELT(
      result, 0,
      Rf_alloc3DArray(REALSXP, (int)columns + 1, (int)outputs, (int)members));
  SET_VECTOR_ELT(result, 1, Rf_allocVector(LGLSXP, (R_xlen_t)members));
  stop_on_failure(solve_regressions(&regression, read, members,
                                    REAL(VECTOR_ELT(result, 0)),
                                    LOGICAL(VECTOR_ELT(result, 1)), &runner));
  UNPROTECT(1);
  return result;
}
