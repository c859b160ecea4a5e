#ifndef BAGWISE_FAULTS_H
#define BAGWISE_FAULTS_H

#include <stdbool.h>

// The linker's --wrap sends the core's calls of malloc(), pthread_create() and
// pthread_cond_timedwait() through faults.c.

// Makes the allocation or thread start with this number fail, counting from 1
// and from now; 0 makes none fail.
void fail_request(long number);

// Whether that request has come.
bool request_failed(void);

// Makes the pool poll every few microseconds, to reach into short jobs.
void poll_often(void);

#endif
