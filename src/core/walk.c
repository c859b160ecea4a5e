#include "portability.h"

#include "walk.h"

#include <math.h>

enum { HIGH_LEVEL = 63, STEPS_IN_ROUND = 4 };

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
  walker.extras = arena_take(arena, most, sizeof(uint64_t));
  return walker;
}

static bool is_whole(double number, uint32_t most) {
  return number >= 1 && number <= most && number == (uint32_t)number;
}

// Subsets and mixtures must follow one another, each where its node says.
static bool load_subset(const Tree *tree, double offset, uint32_t *next,
                        uint64_t *extra) {
  if (offset != *next || *next >= tree->levels_length) {
    return false;
  }
  const int32_t *const subset = tree->levels + *next;
  if (!is_whole(subset[0], tree->levels_length - *next - 1)) {
    return false;
  }
  *extra = 0;
  for (int32_t i = 1; i <= subset[0]; i++) {
    if (subset[i] <= (i == 1 ? 0 : subset[i - 1])) {
      return false;
    }
    *extra |= UINT64_C(1) << (subset[i] < HIGH_LEVEL ? subset[i] : HIGH_LEVEL);
  }
  *next += (uint32_t)subset[0] + 1;
  return true;
}

static bool check_classes(const Tree *tree, double value, uint32_t classes,
                          uint32_t *next) {
  if (value > 0) {
    return is_whole(value, classes);
  }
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
  uint32_t next_child = 1;
  bool valid = true;
  for (uint32_t i = 0; i < tree.nodes; i++) {
    const int64_t signed_column = tree.column[i];
    const uint32_t column =
        (uint32_t)(signed_column < 0 ? -signed_column : signed_column);
    const uint32_t splits = column != 0;
    const double cuts[2] = {INFINITY, tree.value[i]};
    valid &= (i < next_child) & (column <= columns) & (cuts[1] == cuts[1]);
    walker->steps[i] =
        (Step){cuts[splits], column - splits, i + (next_child - i) * splits};
    walker->extras[i] = signed_column < 0;
    next_child += 2 * splits;
  }
  return valid && next_child == tree.nodes;
}

static bool load_subsets(Walker *walker, const Table *table) {
  const Tree *const tree = walker->tree;
  uint32_t next = 0;
  for (uint32_t i = 0; i < tree->nodes; i++) {
    Step *const step = &walker->steps[i];
    if (tree->column[i] != 0 && table->unordered[step->column]) {
      if (!load_subset(tree, step->cut, &next, &walker->extras[i])) {
        return false;
      }
      step->cut = INFINITY;
    }
  }
  return next == tree->levels_length;
}

static bool check_leaves(const Tree *tree, uint32_t classes) {
  uint32_t next = 0;
  for (uint32_t i = 0; classes > 0 && i < tree->nodes; i++) {
    // A split passes as class 1, which spares a branch.
    const double values[2] = {1, tree->value[i]};
    if (!check_classes(tree, values[tree->column[i] == 0], classes, &next)) {
      return false;
    }
  }
  return next == tree->mixtures_length;
}

Status load_tree(Walker *walker, const Tree *tree, const Table *table,
                 uint32_t classes) {
  walker->tree = tree;
  walker->splits_factors = tree->levels_length > 0;
  const bool valid = tree->nodes <= INT32_MAX &&
                     load_steps(walker, table->columns) &&
                     (!walker->splits_factors || load_subsets(walker, table)) &&
                     check_leaves(tree, classes);
  return valid ? STATUS_OK : STATUS_DAMAGED;
}

bool any_missing(const Table *table, uint32_t first, uint32_t count) {
  bool found = false;
  for (uint32_t j = 0; j < table->columns && !found; j++) {
    const double *const values = table_column(table, j) + first;
    for (uint32_t i = 0; i < count; i++) {
      found |= values[i] != values[i];
    }
  }
  return found;
}

static inline bool also_goes_right(const Walker *walker, uint32_t node,
                                   double value) {
  const double capped = value < HIGH_LEVEL ? value : HIGH_LEVEL;
  const int bit = (int)(capped > 1 ? capped : 1) * (value == value);
  const bool listed = walker->extras[node] >> bit & 1;
  if (RARELY(listed & (bit == HIGH_LEVEL))) {
    const Tree *const tree = walker->tree;
    return subset_holds(tree->levels + (uint32_t)tree->value[node], value);
  }
  return listed;
}

// Each pass takes every unfinished row one step. Rows do not wait on one
// another and nothing branches, so the processor overlaps many of them.
SPECIALISED void walk_batch(const Walker *shared, const Table *table,
                            const uint32_t *rows, uint32_t *nodes,
                            uint32_t count, bool plain) {
  const Walker walker = *shared;
  const size_t stride = table->rows;
  struct {
    const double *row;
    uint32_t node, place;
  } walking[WALK_BATCH];
  for (uint32_t i = 0; i < count; i++) {
    walking[i].row = table->values + rows[i];
    walking[i].node = nodes[i];
    walking[i].place = i;
  }
  while (count > 0) {
    for (int pass = 0; pass < STEPS_IN_ROUND; pass++) {
      for (size_t i = 0; i < count; i++) {
        const uint32_t node = walking[i].node;
        const Step *const step = &walker.steps[node];
        const double value = walking[i].row[step->column * stride];
        walking[i].node =
            step->left + ((value > step->cut) |
                          (!plain && also_goes_right(&walker, node, value)));
      }
    }
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
      const uint32_t node = walking[i].node;
      nodes[walking[i].place] = node;
      walking[kept] = walking[i];
      kept += walker.steps[node].left != node;
    }
    count = (uint32_t)kept;
  }
}

void walk_rows(const Walker *walker, const Table *table, bool has_missing,
               const uint32_t *rows, uint32_t *nodes, uint32_t count) {
  if (walker->tree->nodes == 1) {
    return; // the table may have no column to read
  }
  if (has_missing || walker->splits_factors) {
    walk_batch(walker, table, rows, nodes, count, false);
  } else {
    walk_batch(walker, table, rows, nodes, count, true);
  }
}
