/* Whichever thread finishes the oldest job delivers all that are ready, so no thread has to be
 * woken for it. The others may run a window of jobs ahead of a slow one. */
#include "server/support/parallel.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    WINDOW_PER_THREAD = 256
};

typedef struct slot {
    buffer output;
    bool ready;
} slot;

typedef struct line_up {
    const ordered_work *plan;
    pthread_mutex_t lock;
    pthread_cond_t moved;
    size_t started;
    size_t delivered;
    bool stopped;
    size_t window;
    slot *slots;
} line_up;

static void deliver_ready(line_up *jobs)
{
    for (slot *next;
         !jobs->stopped && (next = &jobs->slots[jobs->delivered % jobs->window])->ready;) {
        jobs->stopped = !jobs->plan->deliver(jobs->plan->context, jobs->delivered++, &next->output);
        buffer_free(&next->output);
        *next = (slot){0};
        pthread_cond_broadcast(&jobs->moved);
    }
}

static void *take_jobs(void *context)
{
    line_up *jobs = context;
    buffer room = {0};
    pthread_mutex_lock(&jobs->lock);
    while (!jobs->stopped && jobs->started < jobs->plan->count) {
        if (jobs->started - jobs->delivered == jobs->window) {
            pthread_cond_wait(&jobs->moved, &jobs->lock);
            continue;
        }
        size_t index = jobs->started++;
        slot *own = &jobs->slots[index % jobs->window];
        pthread_mutex_unlock(&jobs->lock);
        jobs->plan->work(jobs->plan->context, index, &room, &own->output);
        pthread_mutex_lock(&jobs->lock);
        own->ready = true;
        deliver_ready(jobs);
    }
    pthread_mutex_unlock(&jobs->lock);
    buffer_free(&room);
    return NULL;
}

bool run_in_order(const ordered_work *plan)
{
    size_t threads = (size_t)plan->threads < plan->count ? (size_t)plan->threads : plan->count;
    if (threads == 0) {
        return true;
    }
    line_up jobs = {plan, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                    .window = threads * WINDOW_PER_THREAD};
    jobs.slots = calloc(jobs.window, sizeof *jobs.slots);
    pthread_t *others = calloc(threads, sizeof *others);
    bool began = jobs.slots != NULL && others != NULL;
    if (began) {
        size_t running = 0; /* fewer than were asked for only make it slower */
        while (running + 1 < threads &&
               pthread_create(&others[running], NULL, take_jobs, &jobs) == 0) {
            running++;
        }
        take_jobs(&jobs);
        while (running > 0) {
            pthread_join(others[--running], NULL);
        }
        for (size_t index = 0; index < jobs.window; index++) {
            buffer_free(&jobs.slots[index].output);
        }
    }
    free(others);
    free(jobs.slots);
    return began;
}
