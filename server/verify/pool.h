/* Warm runners, lent to one caller at a time. Safe from any thread. */
#ifndef SERVER_VERIFY_POOL_H
#define SERVER_VERIFY_POOL_H

#include "server/verify/runner.h"
#include "server/verify/verifier.h"

typedef struct runner_pool runner_pool;

/* Keeps at most `capacity` runners idle. `interrupt` is as for runner_start. */
runner_pool *pool_create(size_t capacity, int interrupt);
void pool_destroy(runner_pool *pool);

/* An idle runner of that spec, else a new one, else NULL with `why`. It never waits for another
 * caller, so the callers are what bounds the number of busy runners. Only background work gets
 * a runner that has been demoted, and it prefers one. */
runner *pool_borrow(runner_pool *pool, runner_spec *spec, bool background, reason *why);

/* Notes that foreground work is under way, so that background runners give way for a while. */
void pool_note_foreground(runner_pool *pool);

/* For the runner_caller of background work. */
const _Atomic int64_t *pool_yield_time(const runner_pool *pool);

/* Keeps a usable runner for the next caller, and ends any other. */
void pool_return(runner_pool *pool, const runner_spec *spec, runner *child);

/* Ends the idle runners of a spec that is about to be freed. */
void pool_forget(runner_pool *pool, const runner_spec *spec);

/* Drains idle runners, and ends those that died or are long unused, but for one of each spec. */
void pool_maintain(runner_pool *pool);

runner_counts pool_counts(runner_pool *pool);

#endif
