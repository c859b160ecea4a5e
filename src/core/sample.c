#include "portability.h"

#include "sample.h"

#include <string.h>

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
// A row that was not drawn is set to go right, for the kernel's filter.
static void gather_cases(Sample *sample) {
  const Training *const training = sample->training;
  const Response response = training->response;
  uint32_t cases = 0;
  for (uint32_t row = 0; row < training->columns.rows; row++) {
    const uint32_t count = sample->counts[row];
    sample->cases[cases] =
        (Case){response.values[row] * training->response_scale, row, count};
    sample->counts[row] = cases | (count == 0) * GOES_RIGHT;
    cases += count != 0;
  }
  sample->rows = cases;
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
    uint32_t *const slice = sample->slices + j * sample->stride;
    sample->training->kernel->filter(columns->orders +
                                         (size_t)j * columns->rows,
                                     columns->rows, sample->counts, slice);
    memset(slice + sample->rows, 0, OVERRUN * sizeof *slice);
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
