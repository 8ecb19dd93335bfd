/* A rate limit for each of any number of callers, in a fixed amount of memory. Not thread-safe. */
#ifndef SERVER_HTTP_LIMITER_H
#define SERVER_HTTP_LIMITER_H

#include "proto/base/bytes.h"

typedef struct rate_limiter rate_limiter;

/* Allows each caller `burst` requests at once, and one more every `interval_ns`. An interval of 0
 * allows everything. Returns NULL if memory ran out; free() releases it. */
rate_limiter *limiter_create(uint64_t interval_ns, uint32_t burst);

/* How long the caller must wait before a request is allowed; 0 if it is now. */
uint64_t limiter_wait_ns(rate_limiter *limiter, bytes caller, uint64_t now_ns);

/* As limiter_wait_ns, and counts the request if it is allowed. */
uint64_t limiter_take(rate_limiter *limiter, bytes caller, uint64_t now_ns);

#endif
