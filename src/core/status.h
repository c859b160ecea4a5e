#ifndef BAGWISE_STATUS_H
#define BAGWISE_STATUS_H

// The core never jumps or prints: it frees what it took and returns a status.
typedef enum {
  STATUS_OK,
  STATUS_NO_MEMORY,
  STATUS_NO_THREAD,
  STATUS_CANCELLED,
  STATUS_DAMAGED
} Status;

#endif
