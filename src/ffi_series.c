#include "ffi.h"

#include "core/series.h"

static Series read_series(SEXP values, SEXP hidden) {
  const int32_t *const shape =
      read_bounded(Rf_getAttrib(values, R_DimSymbol), 3, 0, INT32_MAX);
  Series series = {.rows = (size_t)shape[0],
                   .members = (size_t)shape[1],
                   .outputs = (size_t)shape[2]};
  const size_t cells = series.rows * series.members;
  check_intact(series.rows * series.outputs <= INT32_MAX);
  series.values = read_doubles(values, cells * series.outputs);
  if (!Rf_isNull(hidden)) {
    check_intact(TYPEOF(hidden) == RAWSXP && (size_t)XLENGTH(hidden) == cells);
    series.hidden = RAW(hidden);
  }
  return series;
}

static double *add_matrix(SEXP list, R_xlen_t place, size_t rows,
                          size_t columns) {
  SET_VECTOR_ELT(list, place, Rf_allocMatrix(REALSXP, (int)rows, (int)columns));
  return REAL(VECTOR_ELT(list, place));
}

SEXP ffi_centre_series(SEXP values, SEXP hidden) {
  Series series = read_series(values, hidden);
  const char *fields[] = {"mean",   "variance",   "count",
                          "varied", "deviations", ""};
  SEXP result = PROTECT(Rf_mkNamed(VECSXP, fields));
  series.mean = add_matrix(result, 0, series.rows, series.outputs);
  series.variance = add_matrix(result, 1, series.rows, series.outputs);
  series.count = add_matrix(result, 2, series.rows, series.outputs);
  summarise_series(&series);

  const size_t total = series.rows * series.outputs;
  int32_t *const varied = (int32_t *)R_alloc(total, sizeof *varied);
  double *const scale = (double *)R_alloc(total, sizeof *scale);
  const size_t count = list_varied(&series, varied, scale);
  SET_VECTOR_ELT(result, 3, new_vector(INTSXP, varied, (uint32_t)count));
  scale_series(&series, varied, scale, count,
               add_matrix(result, 4, count, series.members));
  UNPROTECT(1);
  return result;
}
