/* A bounded queue of jobs, and the threads that work it off. It is shared fairly in two ways.
 *
 * By group, such as a game: each has a queue's worth of room and of threads. When the running jobs
 * are all slow, those of another group start beside them, on spare threads.
 *
 * By caller: of the jobs that could start, the first is that of the caller who has had the least
 * time lately. A caller with nothing waiting is let into a queue that others have filled. */
#ifndef SERVER_SUPPORT_WORK_QUEUE_H
#define SERVER_SUPPORT_WORK_QUEUE_H

#include "proto/base/bytes.h"

#include <stdatomic.h>

typedef struct work_queue work_queue;

/* In the order in which they are served. */
typedef enum work_priority {
    WORK_ACCEPTED, /* the next part of work that was promised already; never refused */
    WORK_HIGH,     /* work that a key vouches for */
    WORK_LOW,
    WORK_PRIORITY_COUNT
} work_priority;

enum {
    /* After this many others, a job at WORK_LOW gets a turn, so that none waits for ever. */
    WORK_MOST_OVERTAKES = 16,
    /* A job that has run for this long no longer holds up other groups. */
    WORK_SLOW_MS = 50
};

/* Lives inside whatever the work needs, so queueing allocates nothing. `run` may free it. All but
 * the first two members may be zero. */
typedef struct work_job {
    void (*run)(void *data);
    void *data;
    uint64_t group; /* these two come from work_name */
    uint64_t caller;
    size_t size;                  /* the memory that it holds while it waits */
    const atomic_bool *abandoned; /* once this is true it runs out of turn, only to clean up */
    uint64_t arrival;             /* the queue's; a job that is queued again keeps its turn */
    struct work_job *next;        /* the queue's */
} work_job;

typedef struct work_limits {
    int threads;       /* jobs at once: in all, unless they are slow, and of one group */
    int spare_threads; /* started when they are needed */
    size_t capacity;   /* jobs of one group that may wait at WORK_HIGH, and as many at WORK_LOW */
    size_t group_size; /* and the memory that they may hold, unless there is only one; 0 for any */
    bool callers_overtake; /* a caller with nothing running starts beside the slow jobs of others */
} work_limits;

/* The number that stands for a group or a caller. It is never 0, and cannot be predicted. */
uint64_t work_name(const char *text);
uint64_t work_name_of_bytes(bytes name);

/* Returns NULL on failure. */
work_queue *work_queue_open(const work_limits *limits);

/* Queues a job, from any thread. Returns false if there is no room for it. */
bool work_queue_submit(work_queue *queue, work_job *job, work_priority priority);

/* Whether that job would be taken just now. */
bool work_queue_would_take(work_queue *queue, const work_job *job, work_priority priority);

/* For a running job that has only now learnt its group, on its own thread. Returns false if the
 * group has no thread free, and the job should be queued again in that group. */
bool work_queue_join(work_queue *queue, uint64_t group);

/* Whether at least half a queue's worth of the waiting jobs are this caller's. */
bool work_queue_is_filled_by(work_queue *queue, uint64_t caller);

size_t work_queue_waiting(work_queue *queue);    /* queued */
size_t work_queue_unfinished(work_queue *queue); /* queued or running */
size_t work_queue_taken(work_queue *queue);      /* ever queued */

/* Runs what is queued, then ends the threads. NULL is allowed. */
void work_queue_close(work_queue *queue);

#endif
