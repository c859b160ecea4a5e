#include "portability.h"

#include "search.h"

Search new_search(const Sample *sample, Arena *arena) {
  const Training *const training = sample->training;
  const Columns *const columns = &training->columns;
  Search search = {.contest = {.sample = sample}};
  search.contest.node = new_node(training, arena);
  search.contest.subset =
      arena_take(arena, most_cells(columns) + 1, sizeof(int32_t));
  search.sorted = new_sorted_search(training, arena);
  search.by_code = new_coded_search(training, arena);
  search.columns = arena_take(arena, columns->count, sizeof(uint32_t));
  search.coded = arena_take(arena, columns->coded, sizeof(uint32_t));
  search.numeric = arena_take(arena, columns->sorted, sizeof(uint32_t));
  return search;
}

void restart_search(Search *search, uint64_t seed) {
  search->stream = open_stream(seed, FOR_GROWING);
  for (uint32_t j = 0; j < search->contest.sample->training->columns.count;
       j++) {
    search->columns[j] = j;
  }
}

static void search_columns(Search *search, const uint32_t *drawn,
                           uint32_t count) {
  Contest *const contest = &search->contest;
  uint32_t coded = 0;
  uint32_t numeric = 0;
  for (uint32_t i = 0; i < count; i++) {
    const Column *const column = column_of(contest, drawn[i]);
    if (column->coded) {
      search->coded[coded++] = drawn[i];
    } else if (column->unordered) {
      search_runs(&search->by_code.cells, contest, drawn[i]);
    } else {
      search->numeric[numeric++] = drawn[i];
    }
  }
  search_sorted(&search->sorted, contest, search->numeric, numeric);
  search_coded(&search->by_code, contest, search->coded, coded);
}

void find_split(Search *search, Span span) {
  Contest *const contest = &search->contest;
  const Training *const training = contest->sample->training;
  const uint32_t columns = training->columns.count;
  const uint32_t mtry = training->settings.mtry;
  summarise_node(&contest->node, contest->sample, span);
  contest->best = (Split){0};
  contest->salt = random_bits(&search->stream);

  // The last draw is left in order, which tally_node() relies on when it is
  // all. A draw that cannot split the node is followed by another.
  for (uint32_t tried = 0; tried < columns && contest->best.score == 0;) {
    const uint32_t count = columns - tried < mtry ? columns - tried : mtry;
    for (uint32_t i = 0; tried + count < columns && i < count; i++) {
      shuffle_step(&search->stream, search->columns, tried + i, columns);
    }
    search_columns(search, search->columns + tried, count);
    tried += count;
  }
}
