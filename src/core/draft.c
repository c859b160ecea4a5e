#include "portability.h"

#include "draft.h"

#include <string.h>

// The array itself if it has room for `needed` items, or a larger copy.
static void *with_room(void *items, size_t *room, size_t needed,
                       size_t item_size, Arena *arena) {
  if (needed <= *room) {
    return items;
  }
  void *const larger = arena_take(arena, 4 * needed, item_size);
  if (larger != NULL && items != NULL) {
    memcpy(larger, items, *room * item_size);
  }
  *room = larger == NULL ? 0 : 4 * needed;
  return larger;
}

bool add_leaf(Draft *draft, Span span, uint32_t depth) {
  draft->nodes = with_room(draft->nodes, &draft->room, (size_t)draft->count + 1,
                           sizeof(DraftNode), draft->arena);
  if (draft->nodes == NULL) {
    return false;
  }
  draft->nodes[draft->count++] = (DraftNode){.span = span, .depth = depth};
  return true;
}

bool add_subset(Draft *draft, DraftNode *node, const int32_t *subset) {
  const size_t start = draft->subsets_length;
  const size_t length = (size_t)subset[0] + 1;
  if (start + length > INT32_MAX) {
    return false;
  }
  draft->subsets = with_room(draft->subsets, &draft->subsets_room,
                             start + length, sizeof(int32_t), draft->arena);
  if (draft->subsets == NULL) {
    return false;
  }
  memcpy(draft->subsets + start, subset, length * sizeof *subset);
  node->subset = (uint32_t)start;
  draft->subsets_length += length;
  return true;
}

// Returns the leaf's value, and adds its mixture if it has several classes.
static double write_classes(Draft *draft, const Node *node, uint32_t present,
                            uint32_t *length) {
  if (present == 1) {
    return node->classes[0];
  }
  const double value = -1.0 - *length;
  double *const mixtures = with_room(draft->mixtures, &draft->mixtures_room,
                                     *length + 1 + 2 * (size_t)present,
                                     sizeof(double), draft->arena);
  draft->mixtures = mixtures;
  if (mixtures != NULL) {
    mixtures[(*length)++] = present;
    for (uint32_t k = 0; k < present; k++) {
      mixtures[(*length)++] = node->classes[k];
      mixtures[(*length)++] = node->means[k];
    }
  }
  return value;
}

static void *copy_of(const void *items, size_t count, size_t item_size,
                     Arena *arena) {
  void *const copy = arena_take(arena, count, item_size);
  return copy == NULL || count == 0 ? copy
                                    : memcpy(copy, items, count * item_size);
}

Status finish_draft(Draft *draft, const Sample *sample, Node *node,
                    Arena *arena, Tree *tree) {
  const Training *const training = sample->training;
  int32_t *const column = arena_take(arena, draft->count, sizeof(int32_t));
  double *const value = arena_take(arena, draft->count, sizeof(double));
  int32_t *const levels =
      arena_take(arena, draft->subsets_length, sizeof(int32_t));
  if (arena->failed) {
    return STATUS_NO_MEMORY;
  }
  *tree = (Tree){column, value, levels, .nodes = draft->count};

  // Until its turn comes, column[i] says which node of the draft goes there.
  column[0] = 0;
  for (uint32_t i = 0, queued = 1; i < queued; i++) {
    const DraftNode *const from = &draft->nodes[column[i]];
    if (from->left == 0) {
      column[i] = 0;
      value[i] = training->response.classes == 0
                     ? mean_response(sample, from->span)
                     : write_classes(draft, node,
                                     share_classes(node, sample, from->span),
                                     &tree->mixtures_length);
      continue;
    }
    column[queued++] = (int32_t)from->left;
    column[queued++] = (int32_t)from->left + 1;
    column[i] = ((int32_t)from->split.column + 1) *
                (from->split.missing_right ? -1 : 1);
    value[i] = split_cut(&from->split);
    if (training->columns.each[from->split.column].unordered) {
      const int32_t *const subset = draft->subsets + from->subset;
      const uint32_t length = (uint32_t)subset[0] + 1;
      value[i] = tree->levels_length;
      memcpy(levels + tree->levels_length, subset, length * sizeof *subset);
      tree->levels_length += length;
    }
  }
  if (draft->arena->failed) {
    return STATUS_NO_MEMORY;
  }
  tree->mixtures =
      copy_of(draft->mixtures, tree->mixtures_length, sizeof(double), arena);
  return arena->failed ? STATUS_NO_MEMORY : STATUS_OK;
}
