// clock_gettime() is POSIX, which a strict -std= hides.
#if defined(__STRICT_ANSI__) && !defined(_POSIX_C_SOURCE)
#define _POSIX_C_SOURCE 200809L // NOLINT: the reserved name is the interface
#endif

#include "pool.h"

#include <pthread.h>
#include <time.h>

enum { SECOND_NS = 1000000000, POLL_NS = 100000000, WORK_FOR_THREAD = 300000 };

// `lock` guards all that changes; `cancelled` is also read without it.
typedef struct Pool {
  const Job *job;
  const Runner *runner;
  bool on_caller; // the only worker is the calling thread, which then polls
  struct timespec next_poll;
  pthread_mutex_t lock;
  pthread_cond_t worker_left;
  size_t started, finished, workers_left;
  Status status;
  bool cancelled;
} Pool;

static void fail(Pool *pool, Status status) {
  if (pool->status == STATUS_OK) {
    pool->status = status;
  }
  __atomic_store_n(&pool->cancelled, true, __ATOMIC_RELAXED);
}

static struct timespec next_poll(void) {
  struct timespec time;
  clock_gettime(CLOCK_REALTIME, &time);
  time.tv_nsec += POLL_NS;
  time.tv_sec += time.tv_nsec / SECOND_NS;
  time.tv_nsec %= SECOND_NS;
  return time;
}

// Lets go of the lock while it asks the caller whether to go on.
static void poll_caller(Pool *pool) {
  const Job *const job = pool->job;
  const size_t shown = job->shows_progress ? pool->finished : 0;
  pthread_mutex_unlock(&pool->lock);
  const bool go_on = pool->runner->poll(pool->runner->context,
                                        (double)shown / (double)job->tasks);
  pthread_mutex_lock(&pool->lock);
  if (!go_on) {
    // The caller has a jump to resume, whatever else went wrong meanwhile.
    pool->status = STATUS_OK;
    fail(pool, STATUS_CANCELLED);
  }
}

// A job that looked small can be long, as when its trees are very deep.
static void poll_if_due(Pool *pool) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  const bool due = now.tv_sec == pool->next_poll.tv_sec
                       ? now.tv_nsec >= pool->next_poll.tv_nsec
                       : now.tv_sec > pool->next_poll.tv_sec;
  if (due && pool->status == STATUS_OK) {
    pthread_mutex_lock(&pool->lock);
    poll_caller(pool);
    pthread_mutex_unlock(&pool->lock);
    pool->next_poll = next_poll();
  }
}

bool worker_cancelled(const Worker *worker) {
  if (worker->pool->on_caller) {
    poll_if_due(worker->pool);
  }
  return __atomic_load_n(&worker->pool->cancelled, __ATOMIC_RELAXED);
}

Status worker_status(const Worker *worker) {
  if (worker->arena.failed) {
    return STATUS_NO_MEMORY;
  }
  return worker_cancelled(worker) ? STATUS_CANCELLED : STATUS_OK;
}

static void *work(void *shared) {
  Pool *const pool = shared;
  Worker worker = {.pool = pool};
  pthread_mutex_lock(&pool->lock);
  while (pool->status == STATUS_OK && pool->started < pool->job->tasks) {
    const size_t task = pool->started++;
    pthread_mutex_unlock(&pool->lock);
    const Status status = pool->job->run(pool->job->data, task, &worker);
    pthread_mutex_lock(&pool->lock);
    pool->finished++;
    if (status != STATUS_OK) {
      fail(pool, status);
    }
  }
  pool->workers_left++;
  pthread_cond_signal(&pool->worker_left);
  pthread_mutex_unlock(&pool->lock);
  arena_free(&worker.arena);
  return NULL;
}

static void supervise(Pool *pool, size_t workers) {
  pthread_mutex_lock(&pool->lock);
  while (pool->workers_left < workers) {
    const struct timespec until = next_poll();
    pthread_cond_timedwait(&pool->worker_left, &pool->lock, &until);
    if (pool->status == STATUS_OK) {
      poll_caller(pool);
    }
  }
  pthread_mutex_unlock(&pool->lock);
}

// Results do not depend on the threads, so as many as can be started will do.
static void work_on_threads(Pool *pool) {
  const Runner *const runner = pool->runner;
  const size_t tasks = pool->job->tasks;
  const size_t wanted = runner->threads < tasks ? runner->threads : tasks;
  Arena arena = {0};
  pthread_t *const threads = arena_take(&arena, wanted, sizeof(pthread_t));
  size_t workers = 0;
  while (threads != NULL && workers < wanted &&
         pthread_create(&threads[workers], NULL, work, pool) == 0) {
    workers++;
  }
  if (workers == 0) {
    fail(pool, arena.failed ? STATUS_NO_MEMORY : STATUS_NO_THREAD);
  }
  supervise(pool, workers);
  for (size_t i = 0; i < workers; i++) {
    pthread_join(threads[i], NULL);
  }
  arena_free(&arena);
}

Status run_job(const Job *job, const Runner *runner) {
  Pool pool = {.job = job,
               .runner = runner,
               .lock = PTHREAD_MUTEX_INITIALIZER,
               .worker_left = PTHREAD_COND_INITIALIZER};
  if (job->work < WORK_FOR_THREAD || job->tasks == 0) {
    pool.on_caller = true;
    pool.next_poll = next_poll();
    work(&pool);
  } else {
    work_on_threads(&pool);
  }
  pthread_cond_destroy(&pool.worker_left);
  pthread_mutex_destroy(&pool.lock);
  return pool.status;
}
