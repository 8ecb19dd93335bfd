/* A counter of bytes in use, and a queue for those who can wait. */
#include "proto/base/budget.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

enum {
    LONGEST_WAIT_SECONDS = 30
};

struct budget {
    pthread_mutex_t lock;
    pthread_cond_t freed;
    size_t total;
    size_t headroom;
    size_t used;
};

budget *budget_create(size_t total, size_t headroom)
{
    budget *memory = calloc(1, sizeof *memory);
    if (memory == NULL) {
        return NULL;
    }
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&memory->freed, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&memory->lock, NULL);
    memory->total = total;
    memory->headroom = headroom < total ? headroom : total;
    return memory;
}

void budget_destroy(budget *memory)
{
    if (memory != NULL) {
        pthread_cond_destroy(&memory->freed);
        pthread_mutex_destroy(&memory->lock);
        free(memory);
    }
}

static bool take_within(budget *memory, size_t size, size_t ceiling)
{
    bool fits = memory->used <= ceiling && size <= ceiling - memory->used;
    if (fits) {
        memory->used += size;
    }
    return fits;
}

bool budget_take(budget *memory, size_t size)
{
    pthread_mutex_lock(&memory->lock);
    bool taken = take_within(memory, size, memory->total - memory->headroom);
    pthread_mutex_unlock(&memory->lock);
    return taken;
}

bool budget_wait(budget *memory, size_t size)
{
    if (size > memory->total) {
        return false;
    }
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += LONGEST_WAIT_SECONDS;

    pthread_mutex_lock(&memory->lock);
    bool taken = take_within(memory, size, memory->total);
    while (!taken && pthread_cond_timedwait(&memory->freed, &memory->lock, &deadline) == 0) {
        taken = take_within(memory, size, memory->total);
    }
    pthread_mutex_unlock(&memory->lock);
    return taken;
}

void budget_give(budget *memory, size_t size)
{
    pthread_mutex_lock(&memory->lock);
    memory->used -= size;
    pthread_cond_broadcast(&memory->freed);
    pthread_mutex_unlock(&memory->lock);
}

size_t budget_used(budget *memory)
{
    pthread_mutex_lock(&memory->lock);
    size_t used = memory->used;
    pthread_mutex_unlock(&memory->lock);
    return used;
}
