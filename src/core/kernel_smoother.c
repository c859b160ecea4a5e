// The Nadaraya-Watson estimate with a Gaussian kernel.

#include "smoother.h"

#include <string.h>

#include "kernel.h"

enum { TILE = 4 * BLOCK };

// One member's rows in tiles. A tile holds one class, and is padded with
// copies of its last row, of no mass.
typedef struct {
  size_t tiles;
  double *packed, *mass, *value;
  int32_t *output;
  double negligible;        // halvings past which no row can change a sum
  double *distance, *least; // from the query to each row, and to each tile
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
  const size_t tiles = smoother->training.rows / TILE + smoother->outputs;
  const size_t tile_bytes = TILE * sizeof(double);
  Scratch *const scratch = arena_take(arena, 1, sizeof *scratch);
  if (scratch == NULL) {
    return NULL;
  }
  *scratch = (Scratch){
      .packed = arena_take(arena, tiles * columns, tile_bytes),
      .mass = arena_take(arena, tiles, tile_bytes),
      .value = arena_take(arena, tiles, tile_bytes),
      .output = arena_take(arena, tiles, sizeof(int32_t)),
      .distance = arena_take(arena, tiles, tile_bytes),
      .least = arena_take(arena, tiles, sizeof(double)),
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
  scratch->output[place / TILE] = smoother->output[row];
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
    while (smoother->output[row] != smoother->output[last] && place % TILE) {
      place_row(smoother, scratch, last, 0, place++);
    }
    const double mass = count * smoother->weight[row];
    place_row(smoother, scratch, row, mass, place++);
    total += mass;
    least = mass < least ? mass : least;
    last = row;
  }
  while (place % TILE) {
    place_row(smoother, scratch, last, 0, place++);
  }
  scratch->tiles = place / TILE;
  scratch->negligible = fmin(54 + log2(total / least), 1000);
}

static inline double smaller(double one, double other) {
  return one < other ? one : other;
}

// Returns the least distance in a tile.
SPECIALISED double measure_tile(const Probe *probe, const double *packed,
                                double *restrict distance) {
  double least[BLOCK];
  for (size_t first = 0; first < TILE; first += BLOCK) {
    measure_block(probe, packed + first * probe->columns, distance + first);
  }
  for (int lane = 0; lane < BLOCK; lane++) {
    const double *const low = distance + lane;
    const double *const high = low + TILE / 2;
    least[lane] =
        smaller(smaller(low[0], low[BLOCK]), smaller(high[0], high[BLOCK]));
  }
  return smaller(
      smaller(smaller(least[0], least[4]), smaller(least[1], least[5])),
      smaller(smaller(least[2], least[6]), smaller(least[3], least[7])));
}

// Sets weight = mass * 2^-halvings, by the [5/5] Pade approximant to exp(),
// good to 1e-15. Unlike the library's exp() it makes vector code and is the
// same everywhere. Short loops let the processor overlap their steps.
SPECIALISED void weigh_tile(const double *restrict halvings,
                            const double *restrict mass,
                            double *restrict weight) {
  double rest[TILE];
  for (int i = 0; i < TILE; i++) {
    const double shifted = 0x1.8p52 - halvings[i]; // rounds into the low bits
    rest[i] = (0x1.8p52 - shifted - halvings[i]) * 0.6931471805599453;
    uint64_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    bits = (bits + 1023) << 52;
    double whole;
    memcpy(&whole, &bits, sizeof whole);
    weight[i] = whole * mass[i];
  }
  for (int i = 0; i < TILE; i++) {
    const double square = rest[i] * rest[i], fourth = square * square;
    const double even = 30240 + 3360 * square + 30 * fourth;
    const double odd = rest[i] * (15120 + 420 * square + fourth);
    weight[i] *= (even + odd) / (even - odd);
  }
}

// Distances count from the nearest row's, so a far query still gets an answer.
SPECIALISED void smooth(const Problem *problem, const Scratch *scratch,
                        const Probe *probe) {
  double nearest = HUGE_VAL;
  for (size_t tile = 0; tile < scratch->tiles; tile++) {
    scratch->least[tile] =
        measure_tile(probe, scratch->packed + tile * TILE * probe->columns,
                     scratch->distance + tile * TILE);
    nearest = smaller(nearest, scratch->least[tile]);
  }
  const double decay = problem->decay, most = scratch->negligible;
  double total = 0;
  for (size_t tile = 0; tile < scratch->tiles;) {
    const int32_t output = scratch->output[tile];
    double masses[TILE] = {0}, sums[TILE] = {0};
    for (; tile < scratch->tiles && scratch->output[tile] == output; tile++) {
      if ((scratch->least[tile] - nearest) * decay > most) {
        continue;
      }
      const double *const distance = scratch->distance + tile * TILE;
      const double *const value = scratch->value + tile * TILE;
      double halvings[TILE], weight[TILE];
      for (int i = 0; i < TILE; i++) {
        halvings[i] = smaller((distance[i] - nearest) * decay, most);
      }
      weigh_tile(halvings, scratch->mass + tile * TILE, weight);
      for (int i = 0; i < TILE; i++) {
        masses[i] += weight[i];
        sums[i] += weight[i] * value[i];
      }
    }
    for (int first = 0; first < TILE; first += BLOCK) {
      scratch->answer[output - 1] += add_lanes(sums + first);
      total += add_lanes(masses + first);
    }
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
