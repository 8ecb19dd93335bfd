/* Does a stream of jobs on several threads and delivers them in order, in bounded memory. */
#ifndef SERVER_SUPPORT_PARALLEL_H
#define SERVER_SUPPORT_PARALLEL_H

#include <stdbool.h>
#include <stddef.h>

/* A job is a struct of the caller's. Only one call of `next` or `deliver` runs at a time, so they
 * share `context` without a lock. Each job that `next` gives is worked on and then delivered. */
typedef struct parallel_plan {
    int threads; /* the caller's among them */
    size_t job_size;
    void *context;
    /* Fills in a job, which starts as zeros. Returns false if there are no more, or to stop. */
    bool (*next)(void *context, void *job);
    /* Runs beside other jobs, straight after `next` and on the same thread. */
    void (*work)(void *context, void *job);
    /* Takes the job's outcome and frees what it holds, in the order of `next`. */
    void (*deliver)(void *context, void *job);
} parallel_plan;

/* Returns when all jobs are delivered, or false if it could not begin for want of memory. */
bool parallel_run(const parallel_plan *plan);

#endif
