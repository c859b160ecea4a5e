#include "portability.h"

#include "grow.h"

#include "draft.h"
#include "frontier.h"
#include "search.h"

// One worker's memory, which serves tree after tree.
typedef struct {
  Sample sample;
  Search search;
  Draft draft;
  Frontier frontier;
} Grower;

static Grower *new_grower(const Training *training, size_t counts_length,
                          Arena *arena) {
  Grower *const grower = arena_take_zeroed(arena, 1, sizeof *grower);
  if (grower == NULL) {
    return NULL;
  }
  grower->draft.arena = arena;
  grower->sample = new_sample(training, counts_length, arena);
  grower->search = new_search(&grower->sample, arena);
  grower->frontier.heap =
      arena_take(arena, training->columns.rows, sizeof(Waiting));
  return arena->failed ? NULL : grower;
}

static bool may_split(const Sample *sample, Span span, uint32_t depth) {
  const TreeSettings *const settings = &sample->training->settings;
  const Case *const cases = sample->cases + span.first;
  const uint64_t two_leaves = 2 * (uint64_t)settings->min_leaf;
  const uint64_t needed =
      settings->min_split > two_leaves ? settings->min_split : two_leaves;
  uint64_t size = 0;
  bool varies = false;
  for (uint32_t i = 0; depth < settings->max_depth && i < span.rows; i++) {
    size += cases[i].count;
    varies |= cases[i].y != cases[0].y;
    if (varies & (size >= needed)) {
      return true;
    }
  }
  return false;
}

// Finds a leaf's best split and, if there is one, puts the leaf in line.
static bool propose_split(Grower *grower, uint32_t leaf) {
  const Training *const training = grower->sample.training;
  const Contest *const contest = &grower->search.contest;
  DraftNode *const node = &grower->draft.nodes[leaf];
  find_split(&grower->search, node->span);
  if (contest->best.score == 0) {
    return true;
  }
  node->split = contest->best;
  // Where every split will be made, the newest leaf is still in the cache.
  const bool best_first = training->settings.max_leaves < grower->sample.rows;
  const double gain = contest->best.score * contest->node.gain_per_score;
  frontier_push(&grower->frontier, (Waiting){best_first ? gain : leaf, leaf});
  return !column_of(contest, node->split.column)->unordered ||
         add_subset(&grower->draft, node, contest->subset);
}

static bool sends_right(const Grower *grower, const DraftNode *node,
                        const Column *column, double value) {
  if (column->unordered) {
    return !isnan(value) &&
           subset_holds(grower->draft.subsets + node->subset, (int32_t)value);
  }
  return (value > split_cut(&node->split)) |
         ((value != value) & node->split.missing_right);
}

static void mark_sides(const Grower *grower, const DraftNode *node) {
  const Sample *const sample = &grower->sample;
  const Columns *const columns = &sample->training->columns;
  const Split split = node->split;
  const Column *const column = &columns->each[split.column];
  const Case *const cases = sample->cases + node->span.first;
  const uint32_t rows = node->span.rows;
  uint32_t *restrict const goes_right = sample->moves;
  if (column->coded) {
    const uint8_t *const codes = columns->codes + column->index;
    uint8_t by_code[MOST_CODES + 1];
    for (uint32_t code = 0; code < column->distinct; code++) {
      by_code[code] =
          sends_right(grower, node, column, column->code_values[code]);
    }
    for (uint32_t i = 0; i < rows; i++) {
      goes_right[i] = by_code[codes[(size_t)cases[i].row * columns->coded]];
    }
  } else if (split.rows_present == 0) {
    for (uint32_t i = 0; i < rows; i++) {
      goes_right[i] =
          sends_right(grower, node, column, column->values[cases[i].row]);
    }
  } else {
    const uint32_t *const slice =
        sample_slice(sample, column->index, node->span);
    for (uint32_t i = 0; i < split.rows_present; i++) {
      goes_right[slice[i]] = i >= split.rows_below;
    }
    for (uint32_t i = split.rows_present; i < rows; i++) {
      goes_right[slice[i]] = split.missing_right;
    }
  }
}

// Returns false if memory runs out.
static bool split_leaf(Grower *grower, uint32_t leaf, bool is_last) {
  Sample *const sample = &grower->sample;
  Draft *const draft = &grower->draft;
  const Span span = draft->nodes[leaf].span;
  const uint32_t depth = draft->nodes[leaf].depth + 1;
  const uint32_t child = draft->count;
  mark_sides(grower, &draft->nodes[leaf]);
  const Span left = {span.first, partition_cases(sample, span)};
  const Span right = {span.first + left.rows, span.rows - left.rows};
  draft->nodes[leaf].left = child;
  if (!add_leaf(draft, left, depth) || !add_leaf(draft, right, depth)) {
    return false;
  }

  const bool try_left = !is_last && may_split(sample, left, depth);
  const bool try_right = !is_last && may_split(sample, right, depth);
  if (try_left || try_right) {
    partition_slices(sample, span);
  }
  return (!try_left || propose_split(grower, child)) &&
         (!try_right || propose_split(grower, child + 1));
}

static Status grow_draft(Grower *grower, const Worker *worker) {
  const Sample *const sample = &grower->sample;
  const uint32_t max_leaves = sample->training->settings.max_leaves;
  const Span root = {0, sample->rows};
  grower->draft.count = 0;
  grower->draft.subsets_length = 0;
  grower->frontier.count = 0;
  bool has_memory = add_leaf(&grower->draft, root, 0);
  if (has_memory && max_leaves > 1 && may_split(sample, root, 0)) {
    has_memory = propose_split(grower, 0);
  }
  for (uint32_t leaves = 1;
       has_memory && leaves < max_leaves && grower->frontier.count > 0 &&
       !worker_cancelled(worker);
       leaves++) {
    has_memory = split_leaf(grower, frontier_pop(&grower->frontier),
                            leaves + 1 == max_leaves);
  }
  return has_memory ? worker_status(worker) : STATUS_NO_MEMORY;
}

Status grow_tree(const Training *training, const Bag *bag, size_t counts_length,
                 Worker *worker, Arena *arena, Tree *tree) {
  if (worker->scratch == NULL) {
    worker->scratch = new_grower(training, counts_length, &worker->arena);
  }
  Grower *const grower = worker->scratch;
  if (grower == NULL) {
    return STATUS_NO_MEMORY;
  }
  restart_search(&grower->search, bag->seed);
  Status status = draw_sample(&grower->sample, bag, worker);
  if (status == STATUS_OK) {
    status = grow_draft(grower, worker);
  }
  if (status != STATUS_OK) {
    return status;
  }
  return finish_draft(&grower->draft, &grower->sample,
                      &grower->search.contest.node, arena, tree);
}
