#include "portability.h"

#include "sample.h"

#include <string.h>

static const uint32_t OUT_OF_BAG = UINT32_MAX;

Sample new_sample(const Training *training, size_t counts_length,
                  Arena *arena) {
  const size_t room = (size_t)training->columns.rows + OVERRUN;
  Sample sample = {.training = training};
  sample.cases = arena_take(arena, room, sizeof(Case));
  sample.spare_cases = arena_take(arena, room, sizeof(Case));
  sample.slices =
      arena_take(arena, room * training->columns.sorted, sizeof(uint32_t));
  sample.spare_slice = arena_take(arena, room, sizeof(uint32_t));
  sample.counts = arena_take(arena, counts_length, sizeof(uint32_t));
  sample.moves = arena_take_zeroed(arena, room, sizeof(uint32_t));
  return sample;
}

// Lists the rows that were drawn, and turns each count into the case's number.
static void gather_cases(Sample *sample) {
  const Training *const training = sample->training;
  const Response response = training->response;
  uint32_t cases = 0;
  for (uint32_t row = 0; row < training->columns.rows; row++) {
    const uint32_t count = sample->counts[row];
    sample->cases[cases] =
        (Case){response.values[row] * training->response_scale, row, count};
    sample->counts[row] = cases | (count == 0) * OUT_OF_BAG;
    cases += count != 0;
  }
  sample->rows = cases;
}

static void filter_order(const uint32_t *order, uint32_t rows,
                         const uint32_t *case_of_row, uint32_t *slice) {
  for (uint32_t i = 0; i < rows; i++) {
    const uint32_t number = case_of_row[order[i]];
    *slice = number;
    slice += number != OUT_OF_BAG;
  }
  memset(slice, 0, OVERRUN * sizeof *slice);
}

Status draw_sample(Sample *sample, const Bag *bag, const Worker *worker) {
  const Columns *const columns = &sample->training->columns;
  const Status status = draw_counts(bag, sample->counts, worker);
  if (status != STATUS_OK) {
    return status;
  }
  gather_cases(sample);
  if (sample->rows == 0) {
    return STATUS_DAMAGED;
  }
  sample->stride = (size_t)sample->rows + OVERRUN;
  for (uint32_t j = 0; j < columns->sorted && !worker_cancelled(worker); j++) {
    filter_order(columns->orders + (size_t)j * columns->rows, columns->rows,
                 sample->counts, sample->slices + j * sample->stride);
  }
  return worker_status(worker);
}

uint32_t partition_cases(Sample *sample, Span span) {
  Case *const cases = sample->cases + span.first;
  Case *const spare = sample->spare_cases;
  uint32_t *const moves = sample->moves;
  uint32_t right = 0;
  for (uint32_t i = 0; i < span.rows; i++) {
    const Case moved = cases[i];
    const uint32_t goes_right = moves[i];
    const uint32_t left = i - right;
    cases[left] = moved;
    spare[right] = moved;
    moves[i] = left + ((GOES_RIGHT + right - left) & (0 - goes_right));
    right += goes_right;
  }
  memcpy(cases + span.rows - right, spare, right * sizeof *spare);
  return span.rows - right;
}

void partition_slices(Sample *sample, Span span) {
  const Training *const training = sample->training;
  training->kernel->partition((Slices){
      sample_slice(sample, 0, span), sample->spare_slice, sample->stride,
      training->columns.sorted, span.rows, sample->moves});
}
