/* Whichever thread finishes the oldest job delivers all that are ready, so no thread has to be
 * woken for it. The others may run a window of jobs ahead of a slow one. */
#include "server/support/parallel.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    WINDOW_PER_THREAD = 256
};

typedef struct job_window {
    const parallel_plan *plan;
    pthread_mutex_t lock;
    pthread_cond_t moved;
    size_t size;
    char *jobs;
    bool *is_done;
    size_t started;
    size_t delivered;
    bool has_ended;
} job_window;

static void *job_at(const job_window *window, size_t number)
{
    return window->jobs + number % window->size * window->plan->job_size;
}

static void deliver_done(job_window *window)
{
    while (window->is_done[window->delivered % window->size]) {
        window->plan->deliver(window->plan->context, job_at(window, window->delivered));
        window->is_done[window->delivered++ % window->size] = false;
        pthread_cond_broadcast(&window->moved);
    }
}

static void *take_jobs(void *argument)
{
    job_window *window = argument;
    const parallel_plan *plan = window->plan;
    pthread_mutex_lock(&window->lock);
    while (!window->has_ended) {
        if (window->started - window->delivered == window->size) {
            pthread_cond_wait(&window->moved, &window->lock);
            continue;
        }
        void *job = memset(job_at(window, window->started), 0, plan->job_size);
        if (!plan->next(plan->context, job)) {
            window->has_ended = true;
            break;
        }
        size_t number = window->started++;
        pthread_mutex_unlock(&window->lock);
        plan->work(plan->context, job);
        pthread_mutex_lock(&window->lock);
        window->is_done[number % window->size] = true;
        deliver_done(window);
    }
    pthread_mutex_unlock(&window->lock);
    return NULL;
}

bool parallel_run(const parallel_plan *plan)
{
    size_t threads = plan->threads > 1 ? (size_t)plan->threads : 1;
    job_window window = {plan, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER,
                         .size = threads * WINDOW_PER_THREAD};
    /* Left untouched until used, so that a single job does not pay for the whole window. */
    window.jobs = reallocarray(NULL, window.size, plan->job_size);
    window.is_done = calloc(window.size, sizeof *window.is_done);
    pthread_t *others = calloc(threads, sizeof *others);
    bool began = window.jobs != NULL && window.is_done != NULL && others != NULL;
    if (began) {
        size_t running = 0; /* fewer than were asked for only make it slower */
        while (running + 1 < threads &&
               pthread_create(&others[running], NULL, take_jobs, &window) == 0) {
            running++;
        }
        take_jobs(&window);
        while (running > 0) {
            pthread_join(others[--running], NULL);
        }
    }
    free(others);
    free(window.is_done);
    free(window.jobs);
    return began;
}
