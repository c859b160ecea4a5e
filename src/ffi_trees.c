#include "ffi.h"

#include <math.h>

#include "core/forest.h"

// Growing trees, and carrying trees and tables between R and the core.

Table read_table(SEXP x, SEXP unordered) {
  check_intact(Rf_isMatrix(x));
  const uint32_t rows = (uint32_t)Rf_nrows(x);
  const uint32_t columns = (uint32_t)Rf_ncols(x);
  return (Table){read_doubles(x, (size_t)rows * columns), rows, columns,
                 read_integers(unordered, columns)};
}

Response read_response(SEXP y, SEXP weights, SEXP classes, uint32_t rows) {
  const Response response = {read_doubles(y, rows),
                             Rf_isNull(weights) ? NULL
                                                : read_doubles(weights, rows),
                             read_count(classes, 0, INT32_MAX)};
  bool valid = true;
  for (uint32_t row = 0; row < rows; row++) {
    const double value = response.values[row];
    valid &= response.classes == 0 ? isfinite(value) != 0
                                   : value >= 1 && value <= response.classes &&
                                         value == (uint32_t)value;
    valid &= response.weights == NULL ||
             (response.weights[row] > 0 && isfinite(response.weights[row]));
  }
  check_intact(valid);
  return response;
}

static uint32_t length_of(SEXP vector) {
  check_intact(Rf_xlength(vector) <= INT32_MAX);
  return (uint32_t)Rf_xlength(vector);
}

static const char *tree_fields[] = {"column", "value", "levels", "mixtures",
                                    ""};

const Tree *read_trees(SEXP members) {
  check_intact(TYPEOF(members) == VECSXP);
  Tree *const trees = (Tree *)R_alloc(length_of(members), sizeof *trees);
  for (R_xlen_t i = 0; i < XLENGTH(members); i++) {
    SEXP member = VECTOR_ELT(members, i);
    check_intact(TYPEOF(member) == VECSXP && XLENGTH(member) == 4);
    Tree *const tree = &trees[i];
    tree->nodes = length_of(VECTOR_ELT(member, 0));
    tree->levels_length = length_of(VECTOR_ELT(member, 2));
    tree->mixtures_length = length_of(VECTOR_ELT(member, 3));
    tree->column = read_integers(VECTOR_ELT(member, 0), tree->nodes);
    tree->value = read_doubles(VECTOR_ELT(member, 1), tree->nodes);
    tree->levels = read_integers(VECTOR_ELT(member, 2), tree->levels_length);
    tree->mixtures = read_doubles(VECTOR_ELT(member, 3), tree->mixtures_length);
  }
  return trees;
}

typedef struct {
  GrownTree *trees;
  size_t count;
  Status status;
} Harvest;

static SEXP write_trees(void *data) {
  const Harvest *const harvest = data;
  stop_on_failure(harvest->status);
  SEXP members = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)harvest->count));
  for (size_t i = 0; i < harvest->count; i++) {
    const Tree *const tree = &harvest->trees[i].tree;
    SEXP member = Rf_mkNamed(VECSXP, tree_fields);
    SET_VECTOR_ELT(members, (R_xlen_t)i, member);
    SET_VECTOR_ELT(member, 0, new_vector(INTSXP, tree->column, tree->nodes));
    SET_VECTOR_ELT(member, 1, new_vector(REALSXP, tree->value, tree->nodes));
    SET_VECTOR_ELT(member, 2,
                   new_vector(INTSXP, tree->levels, tree->levels_length));
    SET_VECTOR_ELT(member, 3,
                   new_vector(REALSXP, tree->mixtures, tree->mixtures_length));
    arena_free(&harvest->trees[i].arena);
  }
  UNPROTECT(1);
  return members;
}

static void free_trees(void *data) {
  const Harvest *const harvest = data;
  for (size_t i = 0; i < harvest->count; i++) {
    arena_free(&harvest->trees[i].arena);
  }
}

static TreeSettings read_settings(SEXP settings) {
  return (TreeSettings){
      read_count(list_element(settings, "max_leaves"), 1, INT32_MAX),
      read_count(list_element(settings, "max_depth"), 0, INT32_MAX),
      read_count(list_element(settings, "min_leaf"), 1, INT32_MAX),
      read_count(list_element(settings, "min_split"), 1, INT32_MAX),
      read_count(list_element(settings, "mtry"), 1, INT32_MAX),
      read_count(list_element(settings, "portable"), 0, 1)};
}

// The bags of all the sets, one set after another.
static const Bag *read_bag_sets(SEXP sets, uint32_t rows, size_t *count) {
  check_intact(TYPEOF(sets) == VECSXP);
  *count = 0;
  for (R_xlen_t s = 0; s < XLENGTH(sets); s++) {
    *count += count_bags(VECTOR_ELT(sets, s));
  }
  Bag *const all = (Bag *)R_alloc(*count, sizeof *all);
  Bag *next = all;
  for (R_xlen_t s = 0; s < XLENGTH(sets); s++) {
    const size_t members = count_bags(VECTOR_ELT(sets, s));
    const Bag *const bags = read_bags_for(VECTOR_ELT(sets, s), members, rows);
    for (size_t i = 0; i < members; i++) {
      *next++ = bags[i];
    }
  }
  return all;
}

SEXP ffi_grow_trees(SEXP x, SEXP unordered, SEXP classes, SEXP y, SEXP weights,
                    SEXP settings, SEXP bag_sets, SEXP threads, SEXP tick) {
  const Table table = read_table(x, unordered);
  const Response response = read_response(y, weights, classes, table.rows);
  const TreeSettings tree_settings = read_settings(settings);
  const Runner runner = new_runner(threads, tick);
  Harvest harvest;
  const Bag *const bags = read_bag_sets(bag_sets, table.rows, &harvest.count);
  check_intact(harvest.count > 0);
  harvest.trees = (GrownTree *)S_alloc((long)harvest.count, sizeof(GrownTree));
  harvest.status = grow_forest(&table, &response, &tree_settings, bags,
                               harvest.count, &runner, harvest.trees);
  return R_ExecWithCleanup(write_trees, &harvest, free_trees, &harvest);
}
