#include "faults.h"

#include <errno.h>
#include <pthread.h>
#include <stddef.h>
#include <time.h>

static long requests, failing_request;
static bool polls_often;

void fail_request(long number) {
  requests = 0;
  failing_request = number;
}

bool request_failed(void) {
  return failing_request > 0 && requests >= failing_request;
}

void poll_often(void) {
  polls_often = true;
}

static bool next_request_fails(void) {
  return __atomic_add_fetch(&requests, 1, __ATOMIC_RELAXED) == failing_request;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chooses these names.
void *__real_malloc(size_t size);
int __real_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *data);
int __real_pthread_cond_timedwait(pthread_cond_t *condition,
                                  pthread_mutex_t *lock,
                                  const struct timespec *until);

void *__wrap_malloc(size_t size) {
  return next_request_fails() ? NULL : __real_malloc(size);
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *data) {
  return next_request_fails()
             ? EAGAIN
             : __real_pthread_create(thread, attributes, start, data);
}

int __wrap_pthread_cond_timedwait(pthread_cond_t *condition,
                                  pthread_mutex_t *lock,
                                  const struct timespec *until) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  return __real_pthread_cond_timedwait(condition, lock,
                                       polls_often ? &now : until);
}
// NOLINTEND(bugprone-reserved-identifier)
