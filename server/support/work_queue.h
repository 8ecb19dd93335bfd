/* A bounded queue of jobs, and the threads that work it off. */
#ifndef SERVER_SUPPORT_WORK_QUEUE_H
#define SERVER_SUPPORT_WORK_QUEUE_H

#include <stdbool.h>
#include <stddef.h>

typedef struct work_queue work_queue;

/* In the order in which they are served. */
typedef enum work_priority {
    WORK_ACCEPTED, /* the next part of work that was promised already; never refused */
    WORK_HIGH,     /* work with a key or a ticket */
    WORK_LOW,
    WORK_PRIORITY_COUNT
} work_priority;

enum {
    /* After this many others, a job at WORK_LOW gets a turn, so that none waits for ever. */
    WORK_MOST_OVERTAKES = 16
};

/* Lives inside whatever the work needs, so queueing allocates nothing. `run` may free it. */
typedef struct work_job {
    void (*run)(void *data);
    void *data;
    struct work_job *next; /* the queue's */
} work_job;

/* `capacity` jobs may wait at WORK_HIGH, and as many at WORK_LOW. Returns NULL on failure. */
work_queue *work_queue_open(int threads, size_t capacity);

/* Queues a job, from any thread. Returns false if its queue is full. */
bool work_queue_submit(work_queue *queue, work_job *job, work_priority priority);

/* Whether a job of that priority would be taken just now. */
bool work_queue_has_room(work_queue *queue, work_priority priority);

size_t work_queue_waiting(work_queue *queue);    /* queued */
size_t work_queue_unfinished(work_queue *queue); /* queued or running */
size_t work_queue_taken(work_queue *queue);      /* ever queued */

/* Runs what is queued, then ends the threads. NULL is allowed. */
void work_queue_close(work_queue *queue);

#endif
