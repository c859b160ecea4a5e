#include "columns.h"

#include <math.h>

#include "sort.h"

enum {
  ROWS_IN_BLOCK = 512,
  ROWS_TO_POLL = 128,
  NS_TO_CODE = 3,
  NS_TO_SORT = 20
};

// How many of the column's code values are below this one.
static inline uint32_t find_code(const Column *column, double value) {
  uint32_t below = 0;
  for (uint32_t left = column->distinct + 1; left > 1; left -= left / 2) {
    below += (column->code_values[below + left / 2 - 1] < value) * (left / 2);
  }
  return below;
}

static inline uint8_t code_of(const Column *column, double value) {
  return (uint8_t)(isnan(value) ? column->distinct - 1
                                : find_code(column, value));
}

// Any answer gives right sums, so some of the rows will do.
static uint8_t find_usual(const Column *column, uint32_t rows) {
  uint32_t counts[MOST_CODES + 1] = {0};
  for (uint64_t i = 0; i < ROWS_TO_POLL; i++) {
    const uint8_t code =
        code_of(column, column->values[i * rows / ROWS_TO_POLL]);
    if (++counts[code] >= ROWS_TO_POLL / 2) {
      return code;
    }
  }
  return NO_CODE;
}

// Collects the distinct values, unless there are too many.
static bool collect_codes(Column *column, uint32_t rows) {
  double *const known = column->code_values;
  for (uint32_t row = 0; row < rows; row++) {
    const double value = column->values[row];
    const uint32_t code = find_code(column, value);
    if (isnan(value) || (code < column->distinct && known[code] == value)) {
      continue;
    }
    if (column->distinct == MOST_CODES) {
      return false;
    }
    memmove(known + code + 1, known + code,
            (column->distinct++ - code) * sizeof *known);
    known[code] = value;
  }
  if (column->has_missing) {
    known[column->distinct++] = NAN;
  }
  return true;
}

static Status inspect_column(const void *data, size_t task, Worker *worker) {
  const Columns *const columns = data;
  Column *const column = &columns->each[task];
  bool has_missing = false;
  bool outside_levels = false;
  for (uint32_t row = 0; row < columns->rows; row++) {
    const double value = column->values[row];
    has_missing |= value != value;
    outside_levels |= (value < 1) | (value > INT32_MAX);
  }
  if (column->unordered && outside_levels) {
    return STATUS_DAMAGED;
  }
  column->has_missing = has_missing;
  column->coded = collect_codes(column, columns->rows);
  column->usual = column->coded ? find_usual(column, columns->rows) : NO_CODE;
  return worker_status(worker);
}

static Status sort_column(const void *data, size_t task, Worker *worker) {
  const Columns *const columns = data;
  Column *const column = &columns->each[task];
  const size_t rows = columns->rows;
  if (column->coded) {
    return STATUS_OK;
  }
  if (worker->scratch == NULL) {
    worker->scratch = arena_take(&worker->arena, 2 * rows, sizeof(Keyed));
  }
  Keyed *const keyed = worker->scratch;
  if (keyed == NULL) {
    return STATUS_NO_MEMORY;
  }
  for (uint32_t row = 0; row < rows; row++) {
    keyed[row] = (Keyed){sort_key(column->values[row]), row};
  }
  sort_keyed(keyed, keyed + rows, rows);
  uint32_t *const order = columns->orders + column->index * rows;
  uint32_t distinct = 0;
  for (size_t i = 0; i < rows; i++) {
    order[i] = keyed[i].item;
    distinct += i == 0 || keyed[i].key != keyed[i - 1].key;
  }
  column->distinct = distinct;
  return STATUS_OK;
}

static Status code_rows(const void *data, size_t task, Worker *worker) {
  const Columns *const columns = data;
  const size_t first = task * ROWS_IN_BLOCK;
  const size_t end = first + ROWS_IN_BLOCK < columns->rows
                         ? first + ROWS_IN_BLOCK
                         : columns->rows;
  for (uint32_t j = 0; j < columns->count; j++) {
    const Column column = columns->each[j];
    if (!column.coded) {
      continue;
    }
    uint64_t *const unusual =
        columns->unusual +
        (size_t)(column.index / COLUMNS_IN_WORD) * columns->rows;
    for (size_t row = first; row < end; row++) {
      const uint8_t code = code_of(&column, column.values[row]);
      columns->codes[row * columns->coded + column.index] = code;
      unusual[row] |= (uint64_t)(code != column.usual)
                      << column.index % COLUMNS_IN_WORD;
    }
  }
  return worker_status(worker);
}

Status prepare_columns(const Table *table, const Runner *runner, Arena *arena,
                       Columns *columns) {
  const size_t rows = table->rows;
  *columns = (Columns){.rows = table->rows, .count = table->columns};
  columns->each = arena_take(arena, table->columns, sizeof(Column));
  if (arena->failed) {
    return STATUS_NO_MEMORY;
  }
  for (uint32_t j = 0; j < table->columns; j++) {
    columns->each[j] = (Column){.values = table_column(table, j),
                                .unordered = table->unordered[j] != 0};
  }
  const Job inspecting = {inspect_column, columns, table->columns,
                          (double)rows * table->columns, false};
  Status status = run_job(&inspecting, runner);
  if (status != STATUS_OK) {
    return status;
  }

  for (uint32_t j = 0; j < table->columns; j++) {
    Column *const column = &columns->each[j];
    column->index = column->coded ? columns->coded++ : columns->sorted++;
  }
  columns->codes = arena_take(arena, rows * columns->coded, sizeof(uint8_t));
  columns->unusual = arena_take_zeroed(
      arena, rows * ((columns->coded + COLUMNS_IN_WORD - 1) / COLUMNS_IN_WORD),
      sizeof(uint64_t));
  columns->orders = arena_take(arena, rows * columns->sorted, sizeof(uint32_t));
  if (arena->failed) {
    return STATUS_NO_MEMORY;
  }
  const Job sorting = {sort_column, columns, table->columns,
                       (double)rows * columns->sorted * NS_TO_SORT, false};
  const Job coding = {code_rows, columns, (rows - 1) / ROWS_IN_BLOCK + 1,
                      (double)rows * columns->coded * NS_TO_CODE, false};
  status = run_job(&sorting, runner);
  return status == STATUS_OK ? run_job(&coding, runner) : status;
}
