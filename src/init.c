#include "ffi.h"

#include <R_ext/Rdynload.h>
#include <R_ext/Visibility.h>

// Going through void (*)(void) tells the compiler that the cast is meant.
#define ENTRY(name, arguments)                                                 \
  { #name, (DL_FUNC)(void (*)(void))(name), arguments }

static const R_CallMethodDef entries[] = {
    ENTRY(ffi_grow_trees, 9),
    ENTRY(ffi_tree_leaves, 6),
    ENTRY(ffi_tree_predictions, 6),
    ENTRY(ffi_tree_average, 7),
    ENTRY(ffi_tree_importance, 11),
    ENTRY(ffi_column_moments, 3),
    ENTRY(ffi_solve_regressions, 4),
    ENTRY(ffi_smooth, 8),
    ENTRY(ffi_checksum, 1),
    ENTRY(ffi_resample_counts, 1),
    ENTRY(ffi_resample_rows, 3),
    ENTRY(ffi_centre_series, 2),
    {NULL, NULL, 0},
};

attribute_visible void R_init_bagwise(DllInfo *library);

void R_init_bagwise(DllInfo *library) {
  R_registerRoutines(library, NULL, entries, NULL, NULL);
  R_useDynamicSymbols(library, FALSE);
  R_forceSymbols(library, TRUE);
  init_runs();
}
