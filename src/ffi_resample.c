#include "ffi.h"

static const Design *read_design(SEXP bags) {
  Design *const design = (Design *)R_alloc(1, sizeof *design);
  design->rows = read_count(list_element(bags, "n"), 1, INT32_MAX);
  design->replace = read_count(list_element(bags, "replace"), 0, 1);
  SEXP pool = list_element(bags, "pool");
  design->strata = (uint32_t)Rf_xlength(pool);
  design->pool = read_bounded(pool, design->strata, 1, INT32_MAX);
  design->size =
      read_bounded(list_element(bags, "size"), design->strata, 0, INT32_MAX);

  uint64_t units = 0;
  for (uint32_t i = 0; i < design->strata; i++) {
    check_intact(design->replace || design->size[i] <= design->pool[i]);
    units += (uint64_t)design->pool[i];
  }
  SEXP unit = list_element(bags, "unit");
  check_intact(Rf_isNull(unit) ? units == design->rows : units <= design->rows);
  design->units = (uint32_t)units;
  design->unit = Rf_isNull(unit)
                     ? NULL
                     : read_bounded(unit, design->rows, 1, (int32_t)units);
  return design;
}

static uint64_t as_seed(double seed) {
  check_intact(seed >= 0 && seed < 0x1p53);
  return (uint64_t)seed;
}

const uint64_t *read_seeds(SEXP seeds, size_t length) {
  const double *const given = read_doubles(seeds, length);
  uint64_t *const read = (uint64_t *)R_alloc(length, sizeof *read);
  for (size_t i = 0; i < length; i++) {
    read[i] = as_seed(given[i]);
  }
  return read;
}

size_t count_bags(SEXP bags) {
  return (size_t)Rf_xlength(list_element(bags, "seeds"));
}

const Bag *read_bags(SEXP bags, size_t first, size_t count) {
  const size_t members = count_bags(bags);
  const Design *const design = read_design(bags);
  const double *const seeds =
      read_doubles(list_element(bags, "seeds"), members);
  SEXP resamples = list_element(bags, "resamples");
  check_intact(first + count <= members);
  check_intact(Rf_isNull(resamples) || (TYPEOF(resamples) == VECSXP &&
                                        (size_t)XLENGTH(resamples) == members));

  Bag *const read = (Bag *)R_alloc(count, sizeof *read);
  for (size_t i = 0; i < count; i++) {
    read[i] = (Bag){.design = design, .seed = as_seed(seeds[first + i])};
    if (!Rf_isNull(resamples)) {
      SEXP rows = VECTOR_ELT(resamples, (R_xlen_t)(first + i));
      read[i].listed_count = (size_t)Rf_xlength(rows);
      read[i].listed =
          read_bounded(rows, read[i].listed_count, 1, (int32_t)design->rows);
    }
  }
  return read;
}

const Bag *read_bags_for(SEXP bags, size_t members, uint32_t rows) {
  check_intact(members > 0 && count_bags(bags) == members);
  const Bag *const read = read_bags(bags, 0, members);
  check_intact(read->design->rows == rows);
  return read;
}

static void count_rows(const Bag *bags, size_t count, uint32_t *counts) {
  const Runner runner =
      new_runner(PROTECT(Rf_ScalarInteger(1)), /*tick=*/R_NilValue);
  UNPROTECT(1);
  stop_on_failure(tabulate_bags(bags, count, counts, &runner));
}

SEXP ffi_resample_counts(SEXP bags) {
  const size_t members = count_bags(bags);
  const Bag *const read = read_bags(bags, 0, members);
  const uint32_t rows = read_design(bags)->rows;
  SEXP counts = PROTECT(Rf_allocMatrix(INTSXP, (int)rows, (int)members));
  count_rows(read, members, (uint32_t *)INTEGER(counts));
  UNPROTECT(1);
  return counts;
}

SEXP ffi_resample_rows(SEXP bags, SEXP first, SEXP count) {
  const size_t members = read_count(count, 1, INT32_MAX);
  const Bag *const read =
      read_bags(bags, read_count(first, 1, INT32_MAX) - 1, members);
  const uint32_t rows = read->design->rows;
  uint32_t *const counts = (uint32_t *)R_alloc(rows, sizeof *counts);
  SEXP resamples = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)members));
  for (size_t i = 0; i < members; i++) {
    count_rows(&read[i], 1, counts);
    R_xlen_t size = 0;
    for (uint32_t row = 0; row < rows; row++) {
      size += counts[row];
    }
    SEXP drawn = Rf_allocVector(INTSXP, size);
    SET_VECTOR_ELT(resamples, (R_xlen_t)i, drawn);
    list_rows(counts, rows, INTEGER(drawn), (size_t)size);
  }
  UNPROTECT(1);
  return resamples;
}
