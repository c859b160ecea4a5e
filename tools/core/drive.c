// Drives the core without R, for the sanitizers and other processors:
//   drive MODE FIRST_SEED LAST_SEED MOST_ROWS [EXERCISE]
// The modes are the functions of the same names below.

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "exercises.h"
#include "faults.h"

typedef struct {
  const char *name;
  Status (*run)(Trial *trial);
} Exercise;

static const Exercise exercises[] = {{"resampling", exercise_resampling},
                                     {"trees", exercise_trees},
                                     {"regressions", exercise_regressions},
                                     {"smoothers", exercise_smoothers}};

typedef struct {
  const Exercise *exercise;
  uint64_t seed;
  uint32_t most_rows;
} Task;

typedef struct {
  size_t threads;
  bool portable;
  long cancelling_poll; // counted from 1; 0 never cancels
} Conditions;

typedef struct {
  Status status;
  uint64_t digest;
  bool cancelled;
} Outcome;

static bool count_down(void *polls_left, double share_done) {
  require(share_done >= 0 && share_done <= 1, "Progress is out of range.");
  return --*(long *)polls_left != 0;
}

static Outcome attempt(Task task, Conditions conditions) {
  const Scenario scenario = new_scenario(task.seed, task.most_rows);
  long polls_left = conditions.cancelling_poll;
  Trial trial = {&scenario,
                 {conditions.threads, count_down, &polls_left},
                 conditions.portable,
                 0};
  const Status status = task.exercise->run(&trial);
  return_borrowed();
  return (Outcome){status, trial.digest,
                   conditions.cancelling_poll > 0 && polls_left <= 0};
}

static uint64_t succeed(Task task, Conditions conditions) {
  const Outcome outcome = attempt(task, conditions);
  require(outcome.status == STATUS_OK, "The core failed on sound input.");
  return outcome.digest;
}

// Every thread count and kernel gives one digest, which is printed.
static void agree(Task task) {
  const uint64_t digest = succeed(task, (Conditions){1, true, 0});
  require(digest == succeed(task, (Conditions){2, true, 0}),
          "The results depend on the threads.");
  require(digest == succeed(task, (Conditions){2, false, 0}),
          "The results depend on the kernel.");
  printf(" %016" PRIx64, digest);
}

// Each allocation and thread start fails in turn. The core must say so, or do
// without and get the same results.
static void starve(Task task) {
  const Conditions conditions = {2, false, 0};
  const uint64_t digest = succeed(task, conditions);
  long number = 0;
  do {
    fail_request(++number);
    const Outcome outcome = attempt(task, conditions);
    const bool reported = outcome.status == STATUS_NO_MEMORY ||
                          outcome.status == STATUS_NO_THREAD;
    require(reported ? request_failed()
                     : outcome.status == STATUS_OK && outcome.digest == digest,
            "A failed request went unreported.");
  } while (request_failed());
  fail_request(0);
  printf(" %ld requests", number - 1);
}

// The run is cancelled later and later, until it finishes first.
static void cancel(Task task) {
  poll_often();
  for (long poll = 1;; poll += 1 + poll / 2) {
    const Outcome outcome = attempt(task, (Conditions){2, false, poll});
    require(outcome.status ==
                (outcome.cancelled ? STATUS_CANCELLED : STATUS_OK),
            "A cancellation went unreported.");
    if (!outcome.cancelled) {
      printf(" under %ld polls", poll);
      return;
    }
  }
}

int main(int count, char **words) {
  require(count >= 5, "Usage: drive MODE FIRST LAST MOST_ROWS [EXERCISE]");
  void (*const mode)(Task) = strcmp(words[1], "starve") == 0   ? starve
                             : strcmp(words[1], "cancel") == 0 ? cancel
                                                               : agree;
  require(mode != agree || strcmp(words[1], "agree") == 0,
          "The modes are agree, starve and cancel.");
  const uint64_t last = strtoull(words[3], NULL, 10);
  const uint32_t most_rows = (uint32_t)strtoul(words[4], NULL, 10);
  size_t tasks = 0;
  for (uint64_t seed = strtoull(words[2], NULL, 10); seed <= last; seed++) {
    for (size_t i = 0; i < sizeof exercises / sizeof *exercises; i++) {
      if (count == 5 || strcmp(words[5], exercises[i].name) == 0) {
        // Flushed first, so that a crash leaves the seed behind it.
        printf("%s seed %" PRIu64 " %s:", words[1], seed, exercises[i].name);
        (void)fflush(stdout);
        mode((Task){&exercises[i], seed, most_rows});
        printf("\n");
        tasks++;
      }
    }
  }
  require(tasks > 0, "No exercise ran.");
  return 0;
}
