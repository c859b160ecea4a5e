#include "kd_tree.h"

#include "random.h"

enum { LEAF_BLOCKS = 4, ROWS_TO_JUDGE_WIDTH = 24 };

typedef struct {
  KdTree *tree;
  const Points *points;
  const double *weight;
  KeyedRow *keyed;
} Builder;

static size_t widest_column(const Builder *builder, size_t first, size_t end) {
  const Points *const points = builder->points;
  const size_t stride = (end - first) / ROWS_TO_JUDGE_WIDTH + 1;
  size_t widest = 0;
  double most = 0;
  for (size_t j = 0; j < points->columns; j++) {
    const double *const x = points->x + j * points->rows;
    double width = 0;
    for (size_t i = first + stride; i < end; i += stride) {
      const double gap =
          x[builder->keyed[i].row] - x[builder->keyed[i - stride].row];
      const double term = gap * gap * builder->weight[j];
      // The cap keeps the codes of a factor from passing for a wide column.
      width += term < 2 * UNRELATED ? term : isnan(term) ? 0 : 2 * UNRELATED;
    }
    if (width > most) {
      most = width;
      widest = j;
    }
  }
  return widest;
}

// Moves the keys below `pivot`, or up to it, to the front, and counts them.
SPECIALISED size_t partition(KeyedRow *keyed, size_t count, double pivot,
                             bool inclusive) {
  size_t front = 0;
  for (size_t i = 0; i < count; i++) {
    const KeyedRow moved = keyed[i];
    keyed[i] = keyed[front];
    keyed[front] = moved;
    front += inclusive ? moved.key <= pivot : moved.key < pivot;
  }
  return front;
}

// Hoare's selection: no key before `rank` is above it, and none after below.
static void select_rank(KeyedRow *keyed, size_t count, size_t rank) {
  Stream stream = {count};
  while (count > 1) {
    const double pivot = keyed[random_below(&stream, (uint32_t)count)].key;
    size_t front = partition(keyed, count, pivot, false);
    if (rank < front) {
      count = front;
      continue;
    }
    if (front == 0) {
      front = partition(keyed, count, pivot, true);
      if (rank < front) {
        return;
      }
    }
    keyed += front;
    count -= front;
    rank -= front;
  }
}

static size_t end_of_blocks(const KdTree *tree, size_t high) {
  return high * BLOCK < tree->rows ? high * BLOCK : tree->rows;
}

static void split_node(const Builder *builder, size_t low, size_t high,
                       const Worker *worker) {
  KdTree *const tree = builder->tree;
  if (high - low <= tree->leaf_blocks || worker_cancelled(worker)) {
    return;
  }
  KeyedRow *const keyed = builder->keyed;
  const size_t middle = (low + high) / 2;
  const size_t first = low * BLOCK, end = end_of_blocks(tree, high);
  const size_t column = widest_column(builder, first, end);
  const double *const x = builder->points->x + column * builder->points->rows;
  for (size_t i = first; i < end; i++) {
    keyed[i].key = isnan(x[keyed[i].row]) ? HUGE_VAL : x[keyed[i].row];
  }
  select_rank(keyed + first, end - first, middle * BLOCK - first);
  tree->cut[middle] = (struct Cut){column, keyed[middle * BLOCK].key};
  split_node(builder, low, middle, worker);
  split_node(builder, middle, high, worker);
}

static Status build(const void *data, size_t task, Worker *worker) {
  (void)task;
  Builder builder = *(const Builder *)data;
  KdTree *const tree = builder.tree;
  builder.keyed = arena_take(&worker->arena, tree->rows, sizeof(KeyedRow));
  if (builder.keyed == NULL) {
    return STATUS_NO_MEMORY;
  }
  for (size_t i = 0; i < tree->rows; i++) {
    builder.keyed[i].row = tree->row[i];
  }
  split_node(&builder, 0, tree->blocks, worker);
  for (size_t i = 0; i < tree->rows && !worker_cancelled(worker); i++) {
    tree->row[i] = builder.keyed[i].row;
    pack_point(builder.points, tree->row[i], tree->packed, i);
  }
  return worker_status(worker);
}

static size_t list_drawn_rows(const Smoother *smoother, uint32_t *rows) {
  size_t count = 0;
  for (size_t row = 0; row < smoother->training.rows; row++) {
    size_t member = 0;
    while (member < smoother->members &&
           times_drawn(smoother, member, row) <= 0) {
      member++;
    }
    rows[count] = (uint32_t)row;
    count += member < smoother->members;
  }
  return count;
}

Status build_kd_tree(KdTree *tree, const Smoother *smoother,
                     const double *weight, size_t queries, Arena *arena,
                     const Runner *runner) {
  const Points *const points = &smoother->training;
  uint32_t *const row = arena_take(arena, points->rows, sizeof *row);
  const size_t rows = row == NULL ? 0 : list_drawn_rows(smoother, row);
  const size_t blocks = count_blocks(rows);
  const bool worth_cutting = queries > 32 && points->columns > 0;
  *tree = (KdTree){
      .rows = rows,
      .columns = points->columns,
      .blocks = blocks,
      .leaf_blocks = worth_cutting ? LEAF_BLOCKS : blocks,
      .packed = arena_take_zeroed(arena, blocks * points->columns,
                                  BLOCK * sizeof(double)),
      .row = row,
      .cut = arena_take(arena, blocks, sizeof *tree->cut),
  };
  if (arena->failed) {
    return STATUS_NO_MEMORY;
  }
  const Builder builder = {tree, points, weight, NULL};
  const double work = (double)rows * (double)(points->columns + 20);
  return run_job(&(Job){build, &builder, 1, work, false}, runner);
}

// `heap` has the farthest of the nearest rows so far on top.
typedef struct {
  const KdTree *tree;
  const Probe *probe;
  double *offset; // what each column adds to the distance from the node
  KeyedRow *heap;
  size_t count;
} Search;

static inline bool comes_after(KeyedRow one, KeyedRow other) {
  return (one.key > other.key) |
         ((one.key == other.key) & (one.row > other.row));
}

static void replace_top(KeyedRow *heap, size_t count, KeyedRow entry) {
  size_t place = 0;
  for (size_t child = 1; child < count; child = 2 * place + 1) {
    child += child + 1 < count && comes_after(heap[child + 1], heap[child]);
    if (!comes_after(heap[child], entry)) {
      break;
    }
    heap[place] = heap[child];
    place = child;
  }
  heap[place] = entry;
}

static void search_leaf(const Search *search, size_t low, size_t high) {
  const KdTree *const tree = search->tree;
  for (size_t first = low * BLOCK; first < high * BLOCK; first += BLOCK) {
    double distance[BLOCK];
    measure_block(search->probe, tree->packed + first * tree->columns,
                  distance);
    for (size_t lane = 0; lane < BLOCK; lane++) {
      if (RARELY(distance[lane] <= search->heap->key) &&
          first + lane < tree->rows) {
        const KeyedRow entry = {distance[lane], tree->row[first + lane]};
        if (comes_after(*search->heap, entry)) {
          replace_top(search->heap, search->count, entry);
        }
      }
    }
  }
}

// No row of the node is nearer than `reach`, which Arya and Mount's update
// keeps up to date from one column at a time.
static void search_node(const Search *search, size_t low, size_t high,
                        double reach) {
  if (high - low <= search->tree->leaf_blocks) {
    search_leaf(search, low, high);
    return;
  }
  const Probe *const probe = search->probe;
  const size_t middle = (low + high) / 2;
  const size_t column = search->tree->cut[middle].column;
  const double gap = probe->point[column] - search->tree->cut[middle].value;
  const bool below = gap < 0;
  search_node(search, below ? low : middle, below ? middle : high, reach);

  const double before = search->offset[column];
  const double term = gap * gap * probe->weight[column];
  const double after = probe->plain[column] ? term : capped(term, UNRELATED);
  reach += after - before;
  if (reach * (1 - ROUNDING) <= search->heap->key) {
    search->offset[column] = after;
    search_node(search, below ? middle : low, below ? high : middle, reach);
    search->offset[column] = before;
  }
}

void find_nearest(const KdTree *tree, const Probe *probe, size_t count,
                  KeyedRow *nearest, double *offset) {
  // Row 0 keeps these valid should distances from a damaged fit be NaN.
  for (size_t i = 0; i < count; i++) {
    nearest[i] = (KeyedRow){HUGE_VAL, 0};
  }
  double reach = 0;
  for (size_t j = 0; j < tree->columns; j++) {
    offset[j] = isnan(probe->point[j]) ? UNRELATED : 0;
    reach += offset[j];
  }
  search_node(&(Search){tree, probe, offset, nearest, count}, 0, tree->blocks,
              reach);
  for (size_t last = count - 1; last > 0; last--) {
    const KeyedRow farthest = nearest[0];
    replace_top(nearest, last, nearest[last]);
    nearest[last] = farthest;
  }
}
