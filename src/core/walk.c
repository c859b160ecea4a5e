#include "portability.h"

#include "walk.h"

#include "sort.h"

enum { STEPS_IN_ROUND = 4 };

uint32_t most_nodes(const Tree *trees, size_t count) {
  uint32_t most = 0;
  for (size_t i = 0; i < count; i++) {
    most = trees[i].nodes > most ? trees[i].nodes : most;
  }
  return most;
}

Walker new_walker(const Tree *trees, size_t count, Arena *arena) {
  const uint32_t most = most_nodes(trees, count);
  Walker walker = {0};
  walker.steps = arena_take(arena, most, sizeof(Step));
  walker.filters = arena_take(arena, most, sizeof(Filter));
  return walker;
}

static bool is_whole(double number, uint32_t most) {
  return number >= 1 && number <= most && number == (uint32_t)number;
}

// Subsets and mixtures must follow one another, each where its node says.
static bool load_subset(const Tree *tree, double offset, uint32_t *next,
                        uint64_t *mask) {
  if (offset != *next || *next >= tree->levels_length) {
    return false;
  }
  const int32_t *const subset = tree->levels + *next;
  if (!is_whole(subset[0], tree->levels_length - *next - 1)) {
    return false;
  }
  *mask = 0;
  for (int32_t i = 1; i <= subset[0]; i++) {
    if (subset[i] <= (i == 1 ? 0 : subset[i - 1])) {
      return false;
    }
    *mask |= UINT64_C(1) << (subset[i] < FIRST_HIGH_LEVEL ? subset[i]
                                                          : FIRST_HIGH_LEVEL);
  }
  *next += (uint32_t)subset[0] + 1;
  return true;
}

static bool check_mixture(const Tree *tree, double value, uint32_t classes,
                          uint32_t *next) {
  if (value != -1.0 - *next || *next >= tree->mixtures_length ||
      !is_whole(tree->mixtures[*next],
                (tree->mixtures_length - *next - 1) / 2)) {
    return false;
  }
  const Mixture mixture = leaf_mixture(tree, value);
  for (size_t i = 0; i < mixture.count; i++) {
    const double share = mixture.pairs[2 * i + 1];
    if (!is_whole(mixture.pairs[2 * i], classes) ||
        !(share >= 0 && share <= 1)) {
      return false;
    }
  }
  *next += 2 * mixture.count + 1;
  return true;
}

// Leaves and splits alternate at random, so this tells them apart by
// arithmetic.
static bool load_steps(Walker *walker, uint32_t columns) {
  const Tree tree = *walker->tree;
  Step *const steps = walker->steps;
  uint32_t next_child = 1;
  bool invalid = false;
  for (uint32_t i = 0; i < tree.nodes; i++) {
    const int64_t signed_column = tree.column[i];
    const uint32_t column =
        (uint32_t)(signed_column < 0 ? -signed_column : signed_column);
    const uint64_t if_leaf = 0 - (uint64_t)(column == 0);
    invalid |= (i >= next_child) | (column > columns);
    steps[i].cut = sort_key(tree.value[i]) | if_leaf;
    steps[i].column = column - 1 - (uint32_t)if_leaf;
    steps[i].left = next_child - ((next_child - i) & (uint32_t)if_leaf);
    next_child += 2 & ~(uint32_t)if_leaf;
  }
  return !invalid && next_child == tree.nodes;
}

static bool load_filters(Walker *walker, const Table *table) {
  const Tree *const tree = walker->tree;
  uint32_t next = 0;
  for (uint32_t i = 0; i < tree->nodes; i++) {
    Step *const step = &walker->steps[i];
    Filter *const filter = &walker->filters[i];
    *filter = (Filter){0 - (uint64_t)(tree->column[i] < 0), UINT64_MAX};
    step->cut += filter->added;
    if (tree->levels_length > 0 && tree->column[i] != 0 &&
        table->unordered[step->column]) {
      filter->added = 0;
      step->cut = 0;
      if (!load_subset(tree, tree->value[i], &next, &filter->mask)) {
        return false;
      }
    }
  }
  return next == tree->levels_length;
}

static bool check_leaves(const Tree *tree, uint32_t classes) {
  uint32_t next = 0;
  for (uint32_t i = 0; classes > 0 && i < tree->nodes; i++) {
    const double value = tree->value[i];
    const bool is_class = (value >= 1) & (value <= classes);
    if (RARELY((tree->column[i] == 0) & !is_class) &&
        !check_mixture(tree, value, classes, &next)) {
      return false;
    }
  }
  return next == tree->mixtures_length;
}

Status load_tree(Walker *walker, const Tree *tree, const Table *table,
                 uint32_t classes, const Keys *keys) {
  walker->tree = tree;
  walker->filtered = tree->levels_length > 0 || keys->has_missing;
  const bool valid = tree->nodes <= INT32_MAX &&
                     load_steps(walker, table->columns) &&
                     (!walker->filtered || load_filters(walker, table)) &&
                     check_leaves(tree, classes);
  return valid ? STATUS_OK : STATUS_DAMAGED;
}

typedef enum { PLAIN, FILTERED, WITH_HIGH_LEVELS } WalkKind;

SPECIALISED uint32_t next_node(const Walker *walker, const uint64_t *row,
                               uint32_t node, WalkKind kind) {
  const Step *const step = &walker->steps[node];
  const uint64_t key = row[step->column];
  if (kind == PLAIN) {
    return step->left + (key > step->cut);
  }
  const Filter *const filter = &walker->filters[node];
  if (kind == WITH_HIGH_LEVELS &&
      (key >= HIGH_LEVEL) & (filter->mask != UINT64_MAX)) {
    const Tree *const tree = walker->tree;
    return step->left + subset_holds(tree->levels + (uint32_t)tree->value[node],
                                     (int32_t)(key - HIGH_LEVEL));
  }
  return step->left + (((key + filter->added) & filter->mask) > step->cut);
}

// Each pass takes every unfinished row one step. Rows do not wait on one
// another and nothing branches, so the processor overlaps many of them.
SPECIALISED void walk_batch(const Walker *shared, const Keys *keys,
                            const uint32_t *rows, uint32_t *nodes, size_t count,
                            WalkKind kind) {
  const Walker walker = *shared;
  struct {
    const uint64_t *row;
    uint32_t node, place;
  } walking[WALK_BATCH];
  for (size_t i = 0; i < count; i++) {
    walking[i].row = keys->cells + (size_t)rows[i] * keys->columns;
    walking[i].node = nodes[i];
    walking[i].place = (uint32_t)i;
  }
  while (count > 0) {
    for (int pass = 0; pass < STEPS_IN_ROUND; pass++) {
#pragma GCC unroll 4
      for (size_t i = 0; i < count; i++) {
        walking[i].node =
            next_node(&walker, walking[i].row, walking[i].node, kind);
      }
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
      const uint32_t node = walking[i].node;
      nodes[walking[i].place] = node;
      walking[kept] = walking[i];
      kept += walker.steps[node].left != node;
    }
    count = kept;
  }
}

void walk_rows(const Walker *walker, const Keys *keys, const uint32_t *rows,
               uint32_t *nodes, uint32_t count) {
  if (walker->tree->nodes == 1) {
    return; // the table may have no column to read
  }
  if (!walker->filtered) {
    walk_batch(walker, keys, rows, nodes, count, PLAIN);
  } else if (!keys->has_high_levels) {
    walk_batch(walker, keys, rows, nodes, count, FILTERED);
  } else {
    walk_batch(walker, keys, rows, nodes, count, WITH_HIGH_LEVELS);
  }
}
