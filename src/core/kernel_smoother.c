// The Nadaraya-Watson estimate with a Gaussian kernel.

#include "smoother.h"

#include <string.h>

#include "kernel.h"

// One member's rows in blocks. A block holds one class, and is padded with
// copies of its last row, of no mass.
typedef struct {
  size_t blocks;
  double *packed, *mass, *value;
  int32_t *output;
  double negligible;        // halvings past which no row can change a sum
  double *distance, *least; // from the query to each row, and to each block
  double *point, *answer;
} Scratch;

typedef struct Problem Problem;
typedef void (*Smooth)(const Problem *, const Scratch *, const Probe *);

struct Problem {
  const Smoother *smoother;
  const Queries *queries;
  double decay; // halvings of the kernel for a unit of squared distance
  size_t chunk; // queries in a task
  const bool *plain;
  Smooth smooth;
};

static Scratch *new_scratch(const Smoother *smoother, Arena *arena) {
  const size_t columns = smoother->training.columns;
  const size_t blocks = smoother->training.rows / BLOCK + smoother->outputs;
  const size_t block_bytes = BLOCK * sizeof(double);
  Scratch *const scratch = arena_take(arena, 1, sizeof *scratch);
  if (scratch == NULL) {
    return NULL;
  }
  *scratch = (Scratch){
      .packed = arena_take(arena, blocks * columns, block_bytes),
      .mass = arena_take(arena, blocks, block_bytes),
      .value = arena_take(arena, blocks, block_bytes),
      .output = arena_take(arena, blocks, sizeof(int32_t)),
      .distance = arena_take(arena, blocks, block_bytes),
      .least = arena_take(arena, blocks, sizeof(double)),
      .point = arena_take(arena, columns, sizeof(double)),
      .answer = arena_take(arena, smoother->outputs, sizeof(double)),
  };
  return arena->failed ? NULL : scratch;
}

static void place_row(const Smoother *smoother, Scratch *scratch, size_t row,
                      double mass, size_t place) {
  pack_point(&smoother->training, row, scratch->packed, place);
  scratch->mass[place] = mass;
  scratch->value[place] = smoother->value[row];
  scratch->output[place / BLOCK] = smoother->output[row];
}

static void pack_member(const Smoother *smoother, Scratch *scratch,
                        size_t member) {
  size_t place = 0, last = 0;
  double total = 0, least = HUGE_VAL;
  for (size_t i = 0; i < smoother->training.rows; i++) {
    const size_t row = (size_t)smoother->order[i] - 1;
    const int32_t count = times_drawn(smoother, member, row);
    if (count <= 0) {
      continue;
    }
    while (smoother->output[row] != smoother->output[last] && place % BLOCK) {
      place_row(smoother, scratch, last, 0, place++);
    }
    const double mass = count * smoother->weight[row];
    place_row(smoother, scratch, row, mass, place++);
    total += mass;
    least = mass < least ? mass : least;
    last = row;
  }
  while (place % BLOCK) {
    place_row(smoother, scratch, last, 0, place++);
  }
  scratch->blocks = place / BLOCK;
  scratch->negligible = fmin(54 + log2(total / least), 1000);
}

// 2^power for power from -1022 to 0, by the [5/5] Pade approximant to exp(),
// good to 1e-15. Unlike the library's it makes vector code, the same anywhere.
static inline double power_of_two(double power) {
  const double shifted = power + 0x1.8p52; // its low bits: the nearest integer
  const double x = (power - (shifted - 0x1.8p52)) * 0.6931471805599453;
  const double square = x * x;
  const double even = 30240 + square * (3360 + square * 30);
  const double odd = x * (15120 + square * (420 + square));
  uint64_t bits;
  memcpy(&bits, &shifted, sizeof bits);
  bits = (bits + 1023) << 52;
  double scale;
  memcpy(&scale, &bits, sizeof scale);
  return (even + odd) / (even - odd) * scale;
}

static inline double smaller(double one, double other) {
  return one < other ? one : other;
}

static inline double least_lane(const double *lane) {
  return smaller(smaller(smaller(lane[0], lane[4]), smaller(lane[1], lane[5])),
                 smaller(smaller(lane[2], lane[6]), smaller(lane[3], lane[7])));
}

// Distances count from the nearest row's, so a far query still gets an answer.
SPECIALISED void smooth(const Problem *problem, const Scratch *scratch,
                        const Probe *probe) {
  double nearest = HUGE_VAL;
  for (size_t block = 0; block < scratch->blocks; block++) {
    double *const distance = scratch->distance + block * BLOCK;
    measure_block(probe, scratch->packed + block * BLOCK * probe->columns,
                  distance);
    scratch->least[block] = least_lane(distance);
    nearest = smaller(nearest, scratch->least[block]);
  }
  const double decay = problem->decay, most = scratch->negligible;
  double total = 0;
  for (size_t block = 0; block < scratch->blocks;) {
    const int32_t output = scratch->output[block];
    double masses[BLOCK] = {0}, sums[BLOCK] = {0};
    for (; block < scratch->blocks && scratch->output[block] == output;
         block++) {
      if ((scratch->least[block] - nearest) * decay > most) {
        continue;
      }
      const double *const distance = scratch->distance + block * BLOCK;
      const double *const mass = scratch->mass + block * BLOCK;
      const double *const value = scratch->value + block * BLOCK;
      double halvings[BLOCK];
      for (int lane = 0; lane < BLOCK; lane++) {
        halvings[lane] = smaller((distance[lane] - nearest) * decay, most);
      }
      for (int lane = 0; lane < BLOCK; lane++) {
        const double weight = power_of_two(-halvings[lane]) * mass[lane];
        masses[lane] += weight;
        sums[lane] += weight * value[lane];
      }
    }
    scratch->answer[output - 1] = add_lanes(sums);
    total += add_lanes(masses);
  }
  for (size_t k = 0; k < problem->smoother->outputs; k++) {
    scratch->answer[k] /= total;
  }
}

static void smooth_portably(const Problem *problem, const Scratch *scratch,
                            const Probe *probe) {
  smooth(problem, scratch, probe);
}

#ifdef HAS_AVX2_KERNEL
__attribute__((target("avx2"))) static void
smooth_with_avx2(const Problem *problem, const Scratch *scratch,
                 const Probe *probe) {
  smooth(problem, scratch, probe);
}
#endif

static Smooth choose_smooth(bool portable) {
#ifdef HAS_AVX2_KERNEL
  if (choose_kernel(portable) == avx2_kernel()) {
    return smooth_with_avx2;
  }
#endif
  (void)portable;
  return smooth_portably;
}

static Status answer_queries(const void *data, size_t task, Worker *worker) {
  const Problem *const problem = data;
  const Smoother *const smoother = problem->smoother;
  const Queries *const queries = problem->queries;
  if (worker->scratch == NULL) {
    worker->scratch = new_scratch(smoother, &worker->arena);
  }
  Scratch *const scratch = worker->scratch;
  const size_t columns = smoother->training.columns;
  const size_t end = end_of_task(queries, problem->chunk, task);
  for (size_t member = 0; scratch != NULL && member < smoother->members;
       member++) {
    const Probe probe = {columns, scratch->point,
                         smoother->metric + member * columns, smoother->factor,
                         problem->plain};
    pack_member(smoother, scratch, member);
    for (size_t i = task * problem->chunk; i < end; i++) {
      const size_t query = (size_t)queries->order[i] - 1;
      if (worker_cancelled(worker)) {
        return STATUS_CANCELLED;
      }
      if (is_asked(smoother, queries, member, query)) {
        copy_point(&queries->points, query, scratch->point);
        memset(scratch->answer, 0, smoother->outputs * sizeof(double));
        problem->smooth(problem, scratch, &probe);
        record_answer(smoother, queries, member, query, scratch->answer);
      }
    }
  }
  return worker_status(worker);
}

Status average_by_kernel(const Smoother *smoother, const Queries *queries,
                         double bandwidth, bool portable,
                         const Runner *runner) {
  const Points *const training = &smoother->training;
  const size_t count = queries->points.rows;
  const double work = (double)smoother->members * (double)training->rows *
                      (1 + (double)training->columns / 8);
  Arena arena = {0};
  const Problem problem = {
      .smoother = smoother,
      .queries = queries,
      .decay = fmin(0.5 / log(2) / bandwidth / bandwidth, 1e300),
      .chunk = queries_per_task(count, work, runner),
      .plain = find_plain_columns(smoother, queries, &arena),
      .smooth = choose_smooth(portable)};
  const size_t tasks = (count + problem.chunk - 1) / problem.chunk;
  const Job job = {answer_queries, &problem, tasks, work * (double)count, true};
  const Status status = arena.failed ? STATUS_NO_MEMORY : run_job(&job, runner);
  arena_free(&arena);
  return status;
}
