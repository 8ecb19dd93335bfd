/* The history of a live state: for each step from the first, the words that it changed. It ends at
 * the first step that its budget, or memory, has no room for. */
#ifndef RUNPROOF_CLIENT_HISTORY_H
#define RUNPROOF_CLIENT_HISTORY_H

#include "runproof/state.h"

typedef struct rp__history_span rp__history_span;

/* Starts as {.start = the snapshot before the first step, .budget = bytes}. */
typedef struct rp__history {
    const void *start;
    size_t budget;
    uint32_t steps; /* how many it holds */

    uint32_t *latest; /* the state after the last of them */
    rp__history_span *spans;
    uint32_t span_count;
    uint8_t *changes;
    size_t size;
    size_t capacity;
    size_t room; /* the most that `capacity` may grow to */
} rp__history;

/* Keeps the world's state as that after `step`, if the history holds the step before. */
void rp__history_add(rp__history *history, const rp_world *world, uint32_t step);

/* Keeps at most the first `steps`, and is ready to go on from there. */
void rp__history_cut(rp__history *history, const rp_world *world, uint32_t steps);

/* Writes the state after a step that the history holds. */
void rp__history_read(const rp__history *history, const rp_world *world, uint32_t step,
                      void *snapshot);

void rp__history_free(rp__history *history);

#endif
