/* One list of jobs for each priority, under one lock. */
#include "server/support/work_queue.h"

#include <pthread.h>
#include <stdlib.h>

typedef struct job_list {
    work_job *first;
    work_job *last;
    size_t count;
} job_list;

struct work_queue {
    pthread_mutex_t lock;
    pthread_cond_t has_work;
    job_list lists[WORK_PRIORITY_COUNT];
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
static job_list *choose_list(work_queue *queue)
{
    job_list *low = &queue->lists[WORK_LOW];
    job_list *list = queue->lists;

    while (list->first == NULL) {
        list++;
    }
    if (low->first != NULL && list != low && queue->overtakes < WORK_MOST_OVERTAKES) {
        queue->overtakes++;
        return list;
    }
    queue->overtakes = 0;
    return low->first != NULL ? low : list;
}

/* With the lock held. Returns NULL once the queue is closing and empty. */
static work_job *wait_for_job(work_queue *queue)
{
    while (queue->waiting == 0) {
        if (queue->closing) {
            return NULL;
        }
        pthread_cond_wait(&queue->has_work, &queue->lock);
    }
    job_list *list = choose_list(queue);
    work_job *job = list->first;
    list->first = job->next;
    list->count--;
    queue->waiting--;
    return job;
}

static void *work(void *data)
{
    work_queue *queue = data;

    pthread_mutex_lock(&queue->lock);
    for (work_job *job; (job = wait_for_job(queue)) != NULL;) {
        queue->running++;
        pthread_mutex_unlock(&queue->lock);
        job->run(job->data);
        pthread_mutex_lock(&queue->lock);
        queue->running--;
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

work_queue *work_queue_open(int threads, size_t capacity)
{
    work_queue *queue = calloc(1, sizeof *queue + (size_t)threads * sizeof(pthread_t));
    if (queue == NULL) {
        return NULL;
    }
    pthread_mutex_init(&queue->lock, NULL);
    pthread_cond_init(&queue->has_work, NULL);
    queue->capacity = capacity;
    for (; queue->thread_count < threads; queue->thread_count++) {
        if (pthread_create(&queue->threads[queue->thread_count], NULL, work, queue) != 0) {
            work_queue_close(queue);
            return NULL;
        }
    }
    return queue;
}

static bool has_room(const work_queue *queue, work_priority priority)
{
    return priority == WORK_ACCEPTED || queue->lists[priority].count < queue->capacity;
}

bool work_queue_submit(work_queue *queue, work_job *job, work_priority priority)
{
    job_list *list = &queue->lists[priority];

    pthread_mutex_lock(&queue->lock);
    bool taken = has_room(queue, priority);
    if (taken) {
        job->next = NULL;
        if (list->first == NULL) {
            list->first = job;
        } else {
            list->last->next = job;
        }
        list->last = job;
        list->count++;
        queue->waiting++;
        queue->taken++;
    }
    pthread_mutex_unlock(&queue->lock);
    if (taken) {
        pthread_cond_signal(&queue->has_work);
    }
    return taken;
}

bool work_queue_has_room(work_queue *queue, work_priority priority)
{
    pthread_mutex_lock(&queue->lock);
    bool room = has_room(queue, priority);
    pthread_mutex_unlock(&queue->lock);
    return room;
}

size_t work_queue_waiting(work_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    size_t waiting = queue->waiting;
    pthread_mutex_unlock(&queue->lock);
    return waiting;
}

size_t work_queue_unfinished(work_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    size_t unfinished = queue->waiting + queue->running;
    pthread_mutex_unlock(&queue->lock);
    return unfinished;
}

size_t work_queue_taken(work_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    size_t taken = queue->taken;
    pthread_mutex_unlock(&queue->lock);
    return taken;
}

void work_queue_close(work_queue *queue)
{
    if (queue == NULL) {
        return;
    }
    pthread_mutex_lock(&queue->lock);
    queue->closing = true;
    pthread_cond_broadcast(&queue->has_work);
    pthread_mutex_unlock(&queue->lock);
    for (int index = 0; index < queue->thread_count; index++) {
        pthread_join(queue->threads[index], NULL);
    }
    pthread_cond_destroy(&queue->has_work);
    pthread_mutex_destroy(&queue->lock);
    free(queue);
}
