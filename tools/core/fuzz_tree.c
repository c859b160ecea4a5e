// A libFuzzer target: any stored tree is either refused or walked safely.

#include <string.h>

#include "exercises.h"

typedef struct {
  const uint8_t *next, *end;
} Bytes;

static uint8_t read_byte(Bytes *bytes) {
  return bytes->next < bytes->end ? *bytes->next++ : 0;
}

// Sound trees are made of small numbers, so one byte gives a small number, and
// an escape gives any bits at all.
enum { RAW = INT8_MIN, FRACTION = INT8_MAX };

static void read_raw(Bytes *bytes, void *value, size_t size) {
  for (size_t i = 0; i < size; i++) {
    ((uint8_t *)value)[i] = read_byte(bytes);
  }
}

static const int32_t *read_integers(Bytes *bytes, uint32_t count) {
  int32_t *const values = borrow(count, sizeof *values);
  for (uint32_t i = 0; i < count; i++) {
    values[i] = (int32_t)(int8_t)read_byte(bytes);
    if (values[i] == RAW) {
      read_raw(bytes, &values[i], sizeof *values);
    }
  }
  return values;
}

static const double *read_doubles(Bytes *bytes, uint32_t count) {
  double *const values = borrow(count, sizeof *values);
  for (uint32_t i = 0; i < count; i++) {
    values[i] = (int8_t)read_byte(bytes);
    if (values[i] == RAW) {
      read_raw(bytes, &values[i], sizeof *values);
    } else if (values[i] == FRACTION) {
      values[i] = read_byte(bytes) / 255.0;
    }
  }
  return values;
}

static Tree read_tree(Bytes *bytes) {
  Tree tree = {0};
  tree.nodes = read_byte(bytes);
  tree.levels_length = read_byte(bytes);
  tree.mixtures_length = read_byte(bytes);
  tree.column = read_integers(bytes, tree.nodes);
  tree.value = read_doubles(bytes, tree.nodes);
  tree.levels = read_integers(bytes, tree.levels_length);
  tree.mixtures = read_doubles(bytes, tree.mixtures_length);
  return tree;
}

// A damaged fit's table is as little to be trusted as its trees.
static Scenario read_scenario(Bytes *bytes) {
  static const int32_t sizes[] = {8, 4, 2};
  static const Design many = {8, 8, 1, &sizes[0], &sizes[1], NULL, false};
  static const Design few = {4, 4, 1, &sizes[1], &sizes[2], NULL, false};
  static const Bag bags[][2] = {{{&many, 1, NULL, 0}, {&many, 2, NULL, 0}},
                                {{&few, 1, NULL, 0}, {&few, 2, NULL, 0}}};
  static const double ones[] = {1, 1, 1, 1, 1, 1, 1, 1};
  // Few rows load only their own paths through a tree.
  const uint8_t shape = read_byte(bytes);
  Scenario scenario = {.bags = bags[shape / 2 % 2], .members = 1 + shape % 2};
  scenario.response = (Response){ones, NULL, read_byte(bytes) % 5};
  scenario.table.rows = scenario.bags->design->rows;
  scenario.table.columns = read_byte(bytes) % 4;
  scenario.table.unordered = read_integers(bytes, scenario.table.columns);
  return scenario;
}

static bool go_on(void *context, double share_done) {
  (void)context;
  (void)share_done;
  return true;
}

static Status walk_encoded(const uint8_t *data, size_t size) {
  Bytes bytes = {data, data + size};
  Scenario scenario = read_scenario(&bytes);
  Tree *const trees = borrow(scenario.members, sizeof *trees);
  for (size_t i = 0; i < scenario.members; i++) {
    trees[i] = read_tree(&bytes);
  }
  scenario.table.values =
      read_doubles(&bytes, scenario.table.rows * scenario.table.columns);

  Trial trial = {.scenario = &scenario, .runner = {1, go_on, NULL}};
  const Status status = exercise_predictions(&trial, trees);
  return_borrowed();
  return status;
}

// Chance alone seldom builds a sound tree with every kind of node, so each
// input is also read as changes to this one.
// clang-format off
static const int8_t sound[] = {
    0, 3, 2, 1, 0,                         // one member; classes; two columns
    5, 3, 5,                               // the lengths of the tree's parts
    1, 0, -2, 0, 0,                        // column
    0, 2, 1, -1, 3,                        // value
    2, 2, 70,                              // levels
    2, 1, FRACTION, 100, 3, FRACTION, 100, // mixtures
    1, 2, 70, 80, 70, 2, 2, 63,            // the table's factor
    0, 1, 2, 3, 0, 1, 2, 3};               // and its numbers
// clang-format on

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  uint8_t changed[2 * sizeof sound] = {0};
  memcpy(changed, sound, sizeof sound);
  for (size_t i = 0; i + 1 < size; i += 2) {
    changed[data[i] % sizeof changed] = data[i + 1];
  }
  const Status status = walk_encoded(changed, sizeof changed);
  require(size > 1 || status == STATUS_OK, "The sound tree was refused.");
  (void)walk_encoded(data, size);
  return 0;
}
