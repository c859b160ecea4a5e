#include "portability.h"

#include "load.h"

#include "sort.h"

// Up to this many rows, following each is quicker than loading a whole tree.
enum { FEW_ROWS = 6 };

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
// arithmetic. `child` is the node's left one, if it has any.
static inline bool load_step(Step *step, const Tree *tree, uint32_t node,
                             uint32_t child, uint32_t columns) {
  const int64_t signed_column = tree->column[node];
  const uint32_t column =
      (uint32_t)(signed_column < 0 ? -signed_column : signed_column);
  const uint64_t if_leaf = 0 - (uint64_t)(column == 0);
  step->cut = sort_key(tree->value[node]) | if_leaf;
  step->column = column - 1 - (uint32_t)if_leaf;
  step->left = child - ((child - node) & (uint32_t)if_leaf);
  return (node < child) & (column <= columns);
}

static bool load_steps(Walker *walker, uint32_t columns) {
  const Tree tree = *walker->tree;
  Step *const steps = walker->steps;
  uint32_t next_child = 1;
  bool valid = true;
  for (uint32_t i = 0; i < tree.nodes; i++) {
    const uint32_t children = 2 * (tree.column[i] != 0);
    valid &= load_step(&steps[i], &tree, i, next_child, columns);
    next_child += children;
  }
  return valid && next_child == tree.nodes;
}

static inline bool load_filter(Walker *walker, const Table *table,
                               uint32_t node, uint32_t *next) {
  const Tree *const tree = walker->tree;
  Step *const step = &walker->steps[node];
  Filter *const filter = &walker->filters[node];
  *filter = (Filter){0 - (uint64_t)(tree->column[node] < 0), UINT64_MAX};
  step->cut += filter->added;
  if (tree->levels_length == 0 || tree->column[node] == 0 ||
      !table->unordered[step->column]) {
    return true;
  }
  filter->added = 0;
  step->cut = 0;
  return load_subset(tree, tree->value[node], next, &filter->mask);
}

static inline bool check_leaf(const Tree *tree, uint32_t node, uint32_t classes,
                              uint32_t *next) {
  const double value = tree->value[node];
  const bool is_class = (value >= 1) & (value <= classes);
  return !RARELY((tree->column[node] == 0) & !is_class) ||
         check_mixture(tree, value, classes, next);
}

static bool load_filters(Walker *walker, const Table *table) {
  uint32_t next = 0;
  for (uint32_t i = 0; i < walker->tree->nodes; i++) {
    if (!load_filter(walker, table, i, &next)) {
      return false;
    }
  }
  return next == walker->tree->levels_length;
}

static bool check_leaves(const Tree *tree, uint32_t classes) {
  uint32_t next = 0;
  for (uint32_t i = 0; classes > 0 && i < tree->nodes; i++) {
    if (!check_leaf(tree, i, classes, &next)) {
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

static uint32_t count_splits(const int32_t *columns, size_t nodes) {
  typedef int32_t Four __attribute__((vector_size(16), aligned(4), may_alias));
  Four leaves = {0};
  size_t i = 0;
  for (; i + 4 <= nodes; i += 4) {
    leaves -= *(const Four *)(columns + i) == 0;
  }
  for (; i < nodes; i++) {
    leaves[0] += columns[i] == 0;
  }
  return (uint32_t)nodes -
         (uint32_t)(leaves[0] + leaves[1] + leaves[2] + leaves[3]);
}

// A lone node's subset or mixture need not follow another.
static uint32_t as_offset(double offset) {
  return offset >= 0 && offset <= INT32_MAX ? (uint32_t)offset : 0;
}

static bool load_path(Walker *walker, const Table *table, uint32_t classes,
                      const uint64_t *row) {
  const Tree *const tree = walker->tree;
  for (uint32_t node = 0, child = 1; node < tree->nodes;) {
    uint32_t subset = as_offset(tree->value[node]);
    uint32_t mixture = as_offset(-1 - tree->value[node]);
    if (!load_step(&walker->steps[node], tree, node, child, table->columns) ||
        !load_filter(walker, table, node, &subset)) {
      return false;
    }
    if (tree->column[node] == 0) {
      return classes == 0 || check_leaf(tree, node, classes, &mixture);
    }
    const uint32_t next = next_node(walker, row, node, WITH_HIGH_LEVELS);
    if (next >= tree->nodes) {
      return false;
    }
    child += 2 * count_splits(tree->column + node, next - node);
    node = next;
  }
  return false;
}

Status load_for_rows(Walker *walker, const Tree *tree, const Table *table,
                     uint32_t classes, const Keys *keys, uint32_t rows) {
  if (rows > FEW_ROWS) {
    return load_tree(walker, tree, table, classes, keys);
  }
  walker->tree = tree;
  walker->filtered = true;
  bool valid = tree->nodes <= INT32_MAX;
  for (size_t row = 0; row < rows && valid; row++) {
    valid =
        load_path(walker, table, classes, keys->cells + row * keys->columns);
  }
  return valid ? STATUS_OK : STATUS_DAMAGED;
}

double loading_work(double nodes, size_t rows) {
  return nodes * (rows > FEW_ROWS ? 2 : 0.1 * (double)rows);
}
