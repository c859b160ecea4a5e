#ifndef BAGWISE_FFI_H
#define BAGWISE_FFI_H

#define R_NO_REMAP
#define STRICT_R_HEADERS
#include <R.h>
#include <Rinternals.h>

#include "core/resample.h"
#include "core/table.h"
#include "core/tree.h"

// Entry points. Each allocates its results and reads its arguments before it
// calls the core, so that R never jumps over memory that the core holds.

SEXP ffi_grow_trees(SEXP x, SEXP unordered, SEXP classes, SEXP y, SEXP weights,
                    SEXP settings, SEXP bag_sets, SEXP threads, SEXP tick);
SEXP ffi_tree_leaves(SEXP x, SEXP unordered, SEXP classes, SEXP members,
                     SEXP threads, SEXP tick);
SEXP ffi_tree_predictions(SEXP x, SEXP unordered, SEXP classes, SEXP members,
                          SEXP threads, SEXP tick);
SEXP ffi_tree_average(SEXP x, SEXP unordered, SEXP classes, SEXP members,
                      SEXP bags, SEXP threads, SEXP tick);
SEXP ffi_tree_importance(SEXP x, SEXP unordered, SEXP classes, SEXP members,
                         SEXP y, SEXP weights, SEXP bags, SEXP seeds, SEXP sets,
                         SEXP threads, SEXP tick);
SEXP ffi_column_moments(SEXP x, SEXP bags, SEXP threads);
SEXP ffi_solve_regressions(SEXP problem, SEXP bags, SEXP threads, SEXP tick);
SEXP ffi_smooth(SEXP method, SEXP table, SEXP counts, SEXP metric, SEXP asked,
                SEXP sums, SEXP threads, SEXP tick);

SEXP ffi_centre_series(SEXP values, SEXP hidden);
SEXP ffi_checksum(SEXP value);
SEXP ffi_resample_counts(SEXP bags);
SEXP ffi_resample_rows(SEXP bags, SEXP first, SEXP count);

// ffi_run.c: running the core from R

void init_runs(void);

// `tick` is NULL, or an R function of the share of the job that is done.
Runner new_runner(SEXP threads, SEXP tick);

// Raises the R error for a status, or resumes the interrupt behind it.
void stop_on_failure(Status status);

// ffi_values.c: reading R values, which may come from a damaged fit

void check_intact(bool condition);

// The element of a list with this name, or R's NULL.
SEXP list_element(SEXP list, const char *name);

// The contents of a vector, which must have this type and length.
const int32_t *read_integers(SEXP vector, size_t length);
const double *read_doubles(SEXP vector, size_t length);

// A single number, which must be whole and from `min` to `max`.
uint32_t read_count(SEXP number, uint32_t min, uint32_t max);

// Integers that must each be from `min` to `max`.
const int32_t *read_bounded(SEXP vector, size_t length, int32_t min,
                            int32_t max);

// An integer or double vector with a copy of these items.
SEXP new_vector(SEXPTYPE type, const void *items, uint32_t count);

// ffi_resample.c: bags, in memory that R frees when the call ends

size_t count_bags(SEXP bags);
const uint64_t *read_seeds(SEXP seeds, size_t length);

// Reads `count` members' bags, from member `first` (numbered from 0).
const Bag *read_bags(SEXP bags, size_t first, size_t count);

// All the bags, which must be for this many members and rows.
const Bag *read_bags_for(SEXP bags, size_t members, uint32_t rows);

// ffi_trees.c: tables and trees, which point into R's own vectors

Table read_table(SEXP x, SEXP unordered);
Response read_response(SEXP y, SEXP weights, SEXP classes, uint32_t rows);
const Tree *read_trees(SEXP members);

#endif
