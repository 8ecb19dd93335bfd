/* Lanes: one list of jobs for each priority, under one lock. */
#include "server/support/work_queue.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct job_queue {
    work_job *first;
    work_job *last;
    size_t count;
} job_queue;

struct work_queue {
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    job_queue queues[WORK_PRIORITY_COUNT];
    size_t capacity;
    size_t waiting;
    size_t running;
    size_t taken;
    int overtakes; /* of the first job at WORK_LOW */
    bool closing;
    int thread_count;
    pthread_t threads[];
};

/* With the lock held, and a job waiting. */
static job_queue *choose_queue(work_queue *lane)
{
    job_queue *low = &lane->queues[WORK_LOW];
    job_queue *queue = lane->queues;

    while (queue->first == NULL) {
        queue++;
    }
    if (low->first != NULL && queue != low && lane->overtakes < WORK_MOST_OVERTAKES) {
        lane->overtakes++;
        return queue;
    }
    lane->overtakes = 0;
    return low->first != NULL ? low : queue;
}

/* With the lock held. Returns NULL once the lane is closing and empty. */
static work_job *wait_for_job(work_queue *lane)
{
    while (lane->waiting == 0) {
        if (lane->closing) {
            return NULL;
        }
        pthread_cond_wait(&lane->has_work, &lane->lock);
    }
    job_queue *queue = choose_queue(lane);
    work_job *job = queue->first;
    queue->first = job->next;
    queue->count--;
    lane->waiting--;
    return job;
}

static void *work(void *data)
{
    work_queue *lane = data;

    pthread_mutex_lock(&lane->lock);
    for (work_job *job; (job = wait_for_job(lane)) != NULL;) {
        lane->running++;
        pthread_mutex_unlock(&lane->lock);
        job->run(job->data);
        pthread_mutex_lock(&lane->lock);
        lane->running--;
    }
    pthread_mutex_unlock(&lane->lock);
    return NULL;
}

work_queue *work_queue_open(int threads, size_t capacity)
{
    work_queue *lane = calloc(1, sizeof *lane + (size_t)threads * sizeof(pthread_t));
    if (lane == NULL) {
        return NULL;
    }
    pthread_mutex_init(&lane->lock, NULL);
    pthread_cond_init(&lane->has_work, NULL);
    lane->capacity = capacity;
    for (; lane->thread_count < threads; lane->thread_count++) {
        if (pthread_create(&lane->threads[lane->thread_count], NULL, work, lane) != 0) {
            work_queue_close(lane);
            return NULL;
        }
    }
    return lane;
}

static bool has_room(const work_queue *lane, work_priority priority)
{
    return priority == WORK_ACCEPTED || lane->queues[priority].count < lane->capacity;
}

bool work_queue_submit(work_queue *lane, work_job *job, work_priority priority)
{
    job_queue *queue = &lane->queues[priority];

    pthread_mutex_lock(&lane->lock);
    bool taken = has_room(lane, priority);
    if (taken) {
        job->next = NULL;
        if (queue->first == NULL) {
            queue->first = job;
        } else {
            queue->last->next = job;
        }
        queue->last = job;
        queue->count++;
        lane->waiting++;
        lane->taken++;
    }
    pthread_mutex_unlock(&lane->lock);
    if (taken) {
        pthread_cond_signal(&lane->has_work);
    }
    return taken;
}

bool work_queue_has_room(work_queue *lane, work_priority priority)
{
    pthread_mutex_lock(&lane->lock);
    bool room = has_room(lane, priority);
    pthread_mutex_unlock(&lane->lock);
    return room;
}

size_t work_queue_waiting(work_queue *lane)
{
    pthread_mutex_lock(&lane->lock);
    size_t waiting = lane->waiting;
    pthread_mutex_unlock(&lane->lock);
    return waiting;
}

size_t work_queue_unfinished(work_queue *lane)
{
    pthread_mutex_lock(&lane->lock);
    size_t unfinished = lane->waiting + lane->running;
    pthread_mutex_unlock(&lane->lock);
    return unfinished;
}

size_t work_queue_taken(work_queue *lane)
{
    pthread_mutex_lock(&lane->lock);
    size_t taken = lane->taken;
    pthread_mutex_unlock(&lane->lock);
    return taken;
}

void work_queue_close(work_queue *lane)
{
    if (lane == NULL) {
        return;
    }
    pthread_mutex_lock(&lane->lock);
    lane->closing = true;
    pthread_cond_broadcast(&lane->has_work);
    pthread_mutex_unlock(&lane->lock);
    for (int index = 0; index < lane->thread_count; index++) {
        pthread_join(lane->threads[index], NULL);
    }
    pthread_cond_destroy(&lane->has_work);
    pthread_mutex_destroy(&lane->lock);
    free(lane);
}
