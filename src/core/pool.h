#ifndef BAGWISE_POOL_H
#define BAGWISE_POOL_H

#include "memory.h"
#include "status.h"

// How the caller wants work to be run. `poll` is called on the calling thread
// about ten times a second, with the share of the job that is done (0 if the
// job is only preparation). It returns false to cancel.
typedef struct {
  size_t threads;
  bool (*poll)(void *context, double share_done);
  void *context;
} Runner;

// `scratch` is NULL until a task sets it up from `arena`. Both last through
// the worker's tasks and are freed when the job ends.
typedef struct {
  struct Pool *pool;
  Arena arena;
  void *scratch;
} Worker;

// Tasks run in any order on any worker, so each writes only its own results.
typedef struct {
  Status (*run)(const void *data, size_t task, Worker *worker);
  const void *data;
  size_t tasks;
  double work; // rough nanoseconds in all: a small job gets no thread
  bool shows_progress;
} Job;

// Threads start and end inside this call, so a forked child inherits none.
Status run_job(const Job *job, const Runner *runner);

// A long task asks this now and then, and gives up if it is true.
bool worker_cancelled(const Worker *worker);

// STATUS_OK, unless the worker's arena failed or the job was cancelled.
Status worker_status(const Worker *worker);

#endif
