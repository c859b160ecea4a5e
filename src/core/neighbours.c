// Nearest neighbours for all members from one search.
//
// Members scale the columns a little differently. The smallest weight that any
// gives each column makes a distance that is a lower bound for all. One search
// lists the candidates in the order of that bound, and each member reads down
// the list until the bound passes its own k-th distance.

#include "kd_tree.h"

#include <string.h>

typedef struct {
  const Smoother *smoother;
  const Queries *queries;
  double neighbours;
  size_t chunk; // queries in a task
  KdTree tree;
  const double *least_weight;
  const bool *plain;
} Problem;

typedef struct {
  double distance;
  uint32_t row;
  int32_t count;
} Neighbour;

// What a worker knows about the query in hand.
typedef struct {
  double *point, *next_point, *offset;
  KeyedRow *candidates;
  size_t listed, measured; // candidates found, and those with their gaps
  size_t expected;         // candidates that recent queries needed
  double *gaps;            // for each: the fixed part, then squared differences
  Neighbour *near;
  double *answers; // outputs x members, kept for repeats of the query
  bool *answered;
} Scratch;

static Scratch *new_scratch(const Smoother *smoother, Arena *arena) {
  const size_t rows = smoother->training.rows;
  const size_t columns = smoother->training.columns;
  Scratch *const scratch = arena_take(arena, 1, sizeof *scratch);
  if (scratch == NULL) {
    return NULL;
  }
  *scratch = (Scratch){
      .point = arena_take_zeroed(arena, columns, sizeof(double)),
      .next_point = arena_take(arena, columns, sizeof(double)),
      .offset = arena_take(arena, columns, sizeof(double)),
      .candidates = arena_take(arena, rows, sizeof(KeyedRow)),
      .gaps = arena_take(arena, rows, (columns + 1) * sizeof(double)),
      .near = arena_take(arena, rows, sizeof(Neighbour)),
      .answers = arena_take(arena, smoother->members,
                            smoother->outputs * sizeof(double)),
      .answered = arena_take_zeroed(arena, smoother->members, sizeof(bool)),
  };
  return arena->failed ? NULL : scratch;
}

// A longer list starts with the shorter one, so what was measured still holds.
static void list_more(const Problem *problem, Scratch *scratch) {
  const size_t rows = problem->tree.rows;
  const double wanted =
      scratch->listed > 0
          ? 4 * (double)scratch->listed
          : fmax(1.25 * (double)scratch->expected, 2 * problem->neighbours) + 4;
  scratch->listed = wanted < (double)rows ? (size_t)wanted : rows;
  const Probe probe = {problem->tree.columns, scratch->point,
                       problem->least_weight, problem->smoother->factor,
                       problem->plain};
  find_nearest(&problem->tree, &probe, scratch->listed, scratch->candidates,
               scratch->offset);
}

static void measure_next(const Smoother *smoother, Scratch *scratch) {
  const size_t columns = smoother->training.columns;
  const size_t place = scratch->measured++;
  double *const fixed = scratch->gaps + place * (columns + 1);
  double *const gaps = fixed + 1;
  copy_point(&smoother->training, scratch->candidates[place].row, gaps);
  *fixed = 0;
  for (size_t j = 0; j < columns; j++) {
    const double gap = gaps[j] - scratch->point[j];
    const bool unrelated = smoother->factor[j] ? gap != 0 : isnan(gap);
    *fixed += unrelated ? UNRELATED : 0;
    gaps[j] = unrelated ? 0 : gap * gap;
  }
}

static inline double weigh_gaps(const double *gaps, const double *weight,
                                size_t columns) {
  double total = *gaps++;
  size_t j = 0;
  if (columns >= BLOCK) {
    double sum[BLOCK] = {0};
    for (; j + BLOCK <= columns; j += BLOCK) {
      EACH_LANE(lane) {
        sum[lane] += gaps[j + lane] * weight[j + lane];
      }
    }
    total += add_lanes(sum);
  }
  for (; j < columns; j++) {
    total += gaps[j] * weight[j];
  }
  return total;
}

// Rows in order of distance: up to `edge`, just enough to hold k draws, and
// then those that tie with the last of them.
typedef struct {
  Neighbour *near;
  size_t size, edge;
  double draws; // in the rows before `edge`
  double limit; // the farthest that a neighbour can be
} Shortlist;

static inline void admit(Shortlist *list, Neighbour entry, double neighbours) {
  Neighbour *const near = list->near;
  size_t place = list->size++;
  for (; place > 0 && near[place - 1].distance > entry.distance; place--) {
    near[place] = near[place - 1];
  }
  near[place] = entry;
  if (place >= list->edge && list->draws >= neighbours) {
    return;
  }
  list->edge++;
  list->draws += entry.count;
  while (list->draws - near[list->edge - 1].count >= neighbours) {
    list->draws -= near[--list->edge].count;
  }
  if (list->draws >= neighbours) {
    list->limit = near[list->edge - 1].distance * (1 + ROUNDING);
    while (list->size > list->edge &&
           near[list->size - 1].distance > list->limit) {
      list->size--;
    }
  }
}

static Shortlist find_neighbours(const Problem *problem, Scratch *scratch,
                                 size_t member) {
  const Smoother *const smoother = problem->smoother;
  const size_t columns = smoother->training.columns;
  const double *const weight = smoother->metric + member * columns;
  Shortlist list = {.near = scratch->near, .limit = HUGE_VAL};
  for (size_t i = 0; i < problem->tree.rows; i++) {
    if (RARELY(i == scratch->listed)) {
      list_more(problem, scratch);
    }
    const KeyedRow candidate = scratch->candidates[i];
    if (candidate.key * (1 - ROUNDING) > list.limit) {
      break;
    }
    if (RARELY(i == scratch->measured)) {
      measure_next(smoother, scratch);
    }
    const int32_t count = times_drawn(smoother, member, candidate.row);
    if (count > 0) {
      const double distance =
          weigh_gaps(scratch->gaps + i * (columns + 1), weight, columns);
      if (distance <= list.limit) {
        admit(&list, (Neighbour){distance, candidate.row, count},
              problem->neighbours);
      }
    }
  }
  return list;
}

// The rows that tie for the last places share them equally.
static void average_shortlist(const Problem *problem, const Shortlist *list,
                              double *answer) {
  const Smoother *const smoother = problem->smoother;
  const double tied_from = list->limit * (1 - 2 * ROUNDING);
  double inside = 0, tied = 0;
  for (size_t i = 0; i < list->size; i++) {
    const bool ties = list->near[i].distance >= tied_from;
    inside += ties ? 0 : list->near[i].count;
    tied += ties ? list->near[i].count : 0;
  }
  const double share = tied > 0 ? (problem->neighbours - inside) / tied : 0;
  double total = 0;
  memset(answer, 0, smoother->outputs * sizeof *answer);
  for (size_t i = 0; i < list->size; i++) {
    const Neighbour one = list->near[i];
    const double mass = (one.distance >= tied_from ? share : 1) * one.count *
                        smoother->weight[one.row];
    answer[smoother->output[one.row] - 1] += mass * smoother->value[one.row];
    total += mass;
  }
  for (size_t k = 0; k < smoother->outputs; k++) {
    answer[k] /= total;
  }
}

static void turn_to_query(const Problem *problem, Scratch *scratch,
                          size_t query) {
  const size_t bytes = problem->tree.columns * sizeof(double);
  copy_point(&problem->queries->points, query, scratch->next_point);
  if (memcmp(scratch->next_point, scratch->point, bytes) != 0) {
    memcpy(scratch->point, scratch->next_point, bytes);
    memset(scratch->answered, 0, problem->smoother->members * sizeof(bool));
    const size_t faded = scratch->expected - (scratch->expected + 15) / 16;
    scratch->expected = scratch->measured > faded ? scratch->measured : faded;
    scratch->listed = scratch->measured = 0;
  }
}

static Status answer_queries(const void *data, size_t task, Worker *worker) {
  const Problem *const problem = data;
  const Smoother *const smoother = problem->smoother;
  const Queries *const queries = problem->queries;
  if (worker->scratch == NULL) {
    worker->scratch = new_scratch(smoother, &worker->arena);
  }
  Scratch *const scratch = worker->scratch;
  const size_t end = end_of_task(queries, problem->chunk, task);
  for (size_t i = task * problem->chunk; scratch != NULL && i < end; i++) {
    const size_t query = (size_t)queries->order[i] - 1;
    turn_to_query(problem, scratch, query);
    for (size_t member = 0; member < smoother->members; member++) {
      if (!is_asked(smoother, queries, member, query)) {
        continue;
      }
      if (worker_cancelled(worker)) {
        return STATUS_CANCELLED;
      }
      double *const answer = scratch->answers + member * smoother->outputs;
      if (!scratch->answered[member]) {
        const Shortlist list = find_neighbours(problem, scratch, member);
        average_shortlist(problem, &list, answer);
        scratch->answered[member] = true;
      }
      record_answer(smoother, queries, member, query, answer);
    }
  }
  return worker_status(worker);
}

static const double *least_weights(const Smoother *smoother, Arena *arena) {
  const size_t columns = smoother->training.columns;
  double *const least = arena_take(arena, columns, sizeof *least);
  for (size_t j = 0; least != NULL && j < columns; j++) {
    least[j] = HUGE_VAL;
    for (size_t member = 0; member < smoother->members; member++) {
      least[j] = fmin(least[j], smoother->metric[member * columns + j]);
    }
  }
  return least;
}

Status average_neighbours(const Smoother *smoother, const Queries *queries,
                          double neighbours, const Runner *runner) {
  const Points *const training = &smoother->training;
  const size_t count = queries->points.rows;
  const double work = 100 * (double)smoother->members +
                      (double)training->rows * (double)(training->columns + 1);
  Arena arena = {0};
  Problem problem = {.smoother = smoother,
                     .queries = queries,
                     .neighbours = neighbours,
                     .chunk = queries_per_task(count, work, runner),
                     .least_weight = least_weights(smoother, &arena),
                     .plain = find_plain_columns(smoother, queries, &arena)};
  Status status = build_kd_tree(&problem.tree, smoother, problem.least_weight,
                                count, &arena, runner);
  if (status == STATUS_OK) {
    const size_t tasks = (count + problem.chunk - 1) / problem.chunk;
    const Job job = {answer_queries, &problem, tasks, work * (double)count,
                     true};
    status = run_job(&job, runner);
  }
  arena_free(&arena);
  return status;
}
