/* Does numbered jobs on several threads and delivers their output in order, in bounded memory. */
#ifndef SERVER_SUPPORT_PARALLEL_H
#define SERVER_SUPPORT_PARALLEL_H

#include "proto/base/bytes.h"

typedef struct ordered_work {
    size_t count;
    int threads; /* the caller's among them */
    void *context;
    /* Appends job `index`'s output. `room` is the thread's own, kept from one job to the next. */
    void (*work)(void *context, size_t index, buffer *room, buffer *output);
    /* Called for one job at a time. Returns false to stop everything. */
    bool (*deliver)(void *context, size_t index, const buffer *output);
} ordered_work;

/* Returns false if it could not begin for want of memory. */
bool run_in_order(const ordered_work *plan);

#endif
