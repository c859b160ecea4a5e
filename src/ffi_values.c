#include "ffi.h"

#include <string.h>

void check_intact(bool condition) {
  if (!condition) {
    stop_on_failure(STATUS_DAMAGED);
  }
}

SEXP list_element(SEXP list, const char *name) {
  check_intact(TYPEOF(list) == VECSXP);
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  for (R_xlen_t i = 0; i < Rf_xlength(names) && i < Rf_xlength(list); i++) {
    if (strcmp(CHAR(STRING_ELT(names, i)), name) == 0) {
      return VECTOR_ELT(list, i);
    }
  }
  return R_NilValue;
}

const int32_t *read_integers(SEXP vector, size_t length) {
  check_intact(TYPEOF(vector) == INTSXP && (size_t)XLENGTH(vector) == length);
  return INTEGER_RO(vector);
}

const double *read_doubles(SEXP vector, size_t length) {
  check_intact(TYPEOF(vector) == REALSXP && (size_t)XLENGTH(vector) == length);
  return REAL_RO(vector);
}

uint32_t read_count(SEXP number, uint32_t min, uint32_t max) {
  check_intact(Rf_isNumeric(number) && XLENGTH(number) == 1);
  const double value = Rf_asReal(number);
  check_intact(value >= min && value <= max && value == (uint32_t)value);
  return (uint32_t)value;
}

const int32_t *read_bounded(SEXP vector, size_t length, int32_t min,
                            int32_t max) {
  const int32_t *const values = read_integers(vector, length);
  bool within = true;
  for (size_t i = 0; i < length; i++) {
    within &= values[i] >= min && values[i] <= max;
  }
  check_intact(within);
  return values;
}

SEXP new_vector(SEXPTYPE type, const void *items, uint32_t count) {
  SEXP vector = Rf_allocVector(type, count);
  if (count > 0 && type == INTSXP) {
    memcpy(INTEGER(vector), items, count * sizeof(int32_t));
  } else if (count > 0) {
    memcpy(REAL(vector), items, count * sizeof(double));
  }
  return vector;
}
