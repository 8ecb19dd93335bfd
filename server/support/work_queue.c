/* One list of jobs for each priority, in order of arrival, under one lock. The lists are short and
 * are searched in order; where nobody competes, the search ends at the first job. */
#include "server/support/work_queue.h"

#include "server/support/timestamp.h"

#include <pthread.h>
#include <sodium.h>
#include <stdlib.h>
#include <uv.h>

enum {
    CALLER_SLOTS = 1024, /* callers whose names collide share their record */
    /* The most that newcomers may add to a group's waiting jobs, or to its running ones. */
    NEWCOMER_FACTOR = 2
};

#define SLOW_NS ((uint64_t)WORK_SLOW_MS * NS_PER_MS)

typedef struct job_list {
    work_job *first;
    work_job *last;
    size_t count;
    size_t size;
} job_list;

typedef struct worker {
    pthread_t thread;
    work_queue *queue;
    uint64_t started_ns; /* 0 while it has no job */
    uint64_t group;
    uint64_t caller;
} worker;

typedef struct caller_record {
    uint64_t repaid_ns; /* each job moves this on by the time that it took */
    int running;
} caller_record;

struct work_queue {
    pthread_mutex_t lock;
    uv_cond_t has_work;
    work_limits limits;
    job_list lists[WORK_PRIORITY_COUNT];
    caller_record callers[CALLER_SLOTS];
    size_t waiting;
    size_t taken;
    int running;
    int watching;  /* threads that wait for a running job to become slow */
    int overtakes; /* of the first job at WORK_LOW */
    bool closing;
    int worker_count;
    worker workers[];
};

static _Thread_local worker *this_worker;
static unsigned char name_key[crypto_shorthash_KEYBYTES];

static void make_name_key(void)
{
    crypto_shorthash_keygen(name_key);
}

uint64_t work_name_of_bytes(bytes name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    uint64_t hash = 0;

    pthread_once(&once, make_name_key);
    crypto_shorthash((unsigned char *)&hash, (const unsigned char *)name.data, name.size, name_key);
    return hash != 0 ? hash : 1;
}

uint64_t work_name(const char *text)
{
    return work_name_of_bytes(bytes_of(text));
}

/* The static functions from here on are called with the lock held. */

static caller_record *record_of(work_queue *queue, uint64_t caller)
{
    return &queue->callers[caller % CALLER_SLOTS];
}

static bool has_free_thread(const work_queue *queue, uint64_t now_ns)
{
    int recent = 0;

    for (const worker *each = queue->workers; each < queue->workers + queue->worker_count; each++) {
        recent += each->started_ns != 0 && each->started_ns + SLOW_NS > now_ns;
    }
    return recent < queue->limits.threads;
}

static bool group_has_thread(const work_queue *queue, uint64_t group, bool is_newcomer)
{
    int factor = is_newcomer && queue->limits.callers_overtake ? NEWCOMER_FACTOR : 1;
    int running = 0;

    for (const worker *each = queue->workers; each < queue->workers + queue->worker_count; each++) {
        running += each->started_ns != 0 && each->group == group;
    }
    return running < queue->limits.threads * factor;
}

/* The time that the caller has had lately, counting each running job as a slow one. */
static uint64_t debt_ns(work_queue *queue, uint64_t caller, uint64_t now_ns)
{
    const caller_record *record = record_of(queue, caller);
    uint64_t owed_ns = record->repaid_ns > now_ns ? record->repaid_ns - now_ns : 0;

    return caller == 0 ? 0 : owed_ns + (uint64_t)record->running * SLOW_NS;
}

/* A job's place in its list. `job` is NULL for none. */
typedef struct list_place {
    job_list *list;
    work_job *before;
    work_job *job;
} list_place;

static list_place find_in(work_queue *queue, job_list *list, uint64_t now_ns)
{
    list_place best = {list};
    uint64_t least_ns = UINT64_MAX;

    for (work_job *before = NULL, *job = list->first; job != NULL && least_ns > 0;
         before = job, job = job->next) {
        bool is_abandoned = job->abandoned != NULL && *job->abandoned;
        uint64_t owed_ns = is_abandoned ? 0 : debt_ns(queue, job->caller, now_ns);
        if (owed_ns >= least_ns) {
            continue;
        }
        bool is_newcomer = record_of(queue, job->caller)->running == 0;
        if (is_abandoned || group_has_thread(queue, job->group, is_newcomer)) {
            best = (list_place){list, before, job};
            least_ns = owed_ns;
        }
    }
    return best;
}

static list_place find_next(work_queue *queue, uint64_t now_ns)
{
    job_list *low = &queue->lists[WORK_LOW];
    list_place next = {0};

    if (queue->waiting == 0 || !has_free_thread(queue, now_ns)) {
        return next;
    }
    if (queue->overtakes >= WORK_MOST_OVERTAKES) {
        next = find_in(queue, low, now_ns);
    }
    for (job_list *list = queue->lists; list <= low && next.job == NULL; list++) {
        next = find_in(queue, list, now_ns);
    }
    if (next.job != NULL) {
        queue->overtakes = next.list != low && low->first != NULL ? queue->overtakes + 1 : 0;
    }
    return next;
}

static void take_out(list_place place)
{
    job_list *list = place.list;

    *(place.before != NULL ? &place.before->next : &list->first) = place.job->next;
    if (list->last == place.job) {
        list->last = place.before;
    }
    list->count--;
    list->size -= place.job->size;
}

static void put_in(job_list *list, work_job *job)
{
    bool is_latest = list->last != NULL && list->last->arrival < job->arrival;
    work_job **link = is_latest ? &list->last->next : &list->first;

    while (*link != NULL && (*link)->arrival < job->arrival) {
        link = &(*link)->next;
    }
    job->next = *link;
    *link = job;
    if (job->next == NULL) {
        list->last = job;
    }
    list->count++;
    list->size += job->size;
}

static void *work(void *data);

static bool add_worker(work_queue *queue)
{
    worker *added = &queue->workers[queue->worker_count];

    added->queue = queue;
    bool started = pthread_create(&added->thread, NULL, work, added) == 0;
    queue->worker_count += started;
    return started;
}

/* Sees to it that a thread looks at the waiting jobs, now or when it could start one. */
static void wake_a_worker(work_queue *queue)
{
    int most = queue->limits.threads + queue->limits.spare_threads;

    if (queue->waiting == 0) {
        return;
    }
    if (queue->running == queue->worker_count) {
        if (queue->worker_count < most && !queue->closing) {
            add_worker(queue);
        }
    } else if (queue->watching == 0 || has_free_thread(queue, uv_hrtime())) {
        uv_cond_signal(&queue->has_work);
    }
}

static void run_job(worker *self, list_place place, uint64_t now_ns)
{
    work_queue *queue = self->queue;
    work_job *job = place.job;
    caller_record *record = record_of(queue, job->caller);

    take_out(place);
    self->started_ns = now_ns;
    self->group = job->group;
    self->caller = job->caller;
    record->running++;
    queue->running++;
    queue->waiting--;
    wake_a_worker(queue);

    pthread_mutex_unlock(&queue->lock);
    job->run(job->data);
    pthread_mutex_lock(&queue->lock);

    uint64_t end_ns = uv_hrtime();
    record->repaid_ns = (record->repaid_ns > end_ns ? record->repaid_ns : end_ns) + end_ns - now_ns;
    record->running--;
    queue->running--;
    self->started_ns = 0;
}

static void *work(void *data)
{
    worker *self = data;
    work_queue *queue = self->queue;

    this_worker = self;
    pthread_mutex_lock(&queue->lock);
    while (queue->waiting > 0 || !queue->closing) {
        uint64_t now_ns = uv_hrtime();
        list_place next = find_next(queue, now_ns);
        if (next.job != NULL) {
            run_job(self, next, now_ns);
        } else if (queue->waiting > 0 && queue->watching == 0) {
            queue->watching++;
            uv_cond_timedwait(&queue->has_work, &queue->lock, SLOW_NS / 2);
            queue->watching--;
        } else {
            uv_cond_wait(&queue->has_work, &queue->lock);
        }
    }
    uv_cond_broadcast(&queue->has_work);
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

static bool has_room(const work_queue *queue, const work_job *job, work_priority priority)
{
    const job_list *list = &queue->lists[priority];
    size_t capacity = queue->limits.capacity;
    size_t most_size = queue->limits.group_size > 0 ? queue->limits.group_size : SIZE_MAX;
    job_list group = {0};
    bool is_newcomer = job->caller != 0;

    if (priority == WORK_ACCEPTED ||
        (list->count < capacity && list->size + job->size <= most_size)) {
        return true;
    }
    for (const work_job *each = list->first; each != NULL; each = each->next) {
        if (each->group == job->group) {
            group.count++;
            group.size += each->size;
            is_newcomer = is_newcomer && each->caller != job->caller;
        }
    }
    if (group.count > 0 && group.size + job->size > most_size) {
        return false;
    }
    return group.count < capacity * (is_newcomer ? NEWCOMER_FACTOR : 1);
}

work_queue *work_queue_open(const work_limits *limits)
{
    size_t most = (size_t)limits->threads + (size_t)limits->spare_threads;
    work_queue *queue = calloc(1, sizeof *queue + most * sizeof(worker));
    if (queue == NULL || uv_cond_init(&queue->has_work) != 0) {
        free(queue);
        return NULL;
    }
    pthread_mutex_init(&queue->lock, NULL);
    queue->limits = *limits;

    pthread_mutex_lock(&queue->lock);
    bool started = add_worker(queue);
    pthread_mutex_unlock(&queue->lock);
    if (!started) {
        work_queue_close(queue);
        return NULL;
    }
    return queue;
}

bool work_queue_submit(work_queue *queue, work_job *job, work_priority priority)
{
    pthread_mutex_lock(&queue->lock);
    bool taken = has_room(queue, job, priority);
    if (taken) {
        queue->taken++;
        job->arrival = job->arrival != 0 ? job->arrival : queue->taken;
        put_in(&queue->lists[priority], job);
        queue->waiting++;
        wake_a_worker(queue);
    }
    pthread_mutex_unlock(&queue->lock);
    return taken;
}

bool work_queue_would_take(work_queue *queue, const work_job *job, work_priority priority)
{
    pthread_mutex_lock(&queue->lock);
    bool room = has_room(queue, job, priority);
    pthread_mutex_unlock(&queue->lock);
    return room;
}

bool work_queue_join(work_queue *queue, uint64_t group)
{
    worker *self = this_worker;

    pthread_mutex_lock(&queue->lock);
    bool is_newcomer = record_of(queue, self->caller)->running == 1;
    bool joined = self->group == group || group_has_thread(queue, group, is_newcomer);
    if (joined) {
        self->group = group;
        wake_a_worker(queue);
    }
    pthread_mutex_unlock(&queue->lock);
    return joined;
}

bool work_queue_is_filled_by(work_queue *queue, uint64_t caller)
{
    size_t count = 0;

    pthread_mutex_lock(&queue->lock);
    for (const job_list *list = queue->lists; list < queue->lists + WORK_PRIORITY_COUNT; list++) {
        for (const work_job *each = list->first; each != NULL; each = each->next) {
            count += each->caller == caller;
        }
    }
    pthread_mutex_unlock(&queue->lock);
    return 2 * count >= queue->limits.capacity;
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
    size_t unfinished = queue->waiting + (size_t)queue->running;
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
    uv_cond_broadcast(&queue->has_work);
    pthread_mutex_unlock(&queue->lock);
    for (int index = 0; index < queue->worker_count; index++) {
        pthread_join(queue->workers[index].thread, NULL);
    }
    uv_cond_destroy(&queue->has_work);
    pthread_mutex_destroy(&queue->lock);
    free(queue);
}
