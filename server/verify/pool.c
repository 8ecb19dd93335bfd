/* The idle runners are one short list, oldest first. Nothing slow happens under its lock. */
#include "server/verify/pool.h"

#include "server/support/timestamp.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    SPARE_IDLE_MS = 30 * 1000,
    YIELD_MS = 10 * 1000,
    EXIT_WAIT_MS = 100
};

typedef struct idle_runner {
    const runner_spec *spec;
    runner *child;
    int64_t since_ms;
} idle_runner;

struct runner_pool {
    pthread_mutex_t lock;
    int interrupt;
    _Atomic int64_t yield_until_ms;
    runner_counts counts;
    size_t capacity;
    idle_runner idle[];
};

runner_pool *pool_create(size_t capacity, int interrupt)
{
    runner_pool *pool = calloc(1, sizeof *pool + capacity * sizeof(idle_runner));
    if (pool != NULL) {
        pthread_mutex_init(&pool->lock, NULL);
        pool->interrupt = interrupt;
        pool->capacity = capacity;
    }
    return pool;
}

void pool_destroy(runner_pool *pool)
{
    if (pool != NULL) {
        for (size_t index = 0; index < pool->counts.idle; index++) {
            runner_stop(pool->idle[index].child, EXIT_WAIT_MS);
        }
        pthread_mutex_destroy(&pool->lock);
        free(pool);
    }
}

static runner *take_at(runner_pool *pool, size_t index)
{
    runner *child = pool->idle[index].child;
    pool->counts.idle--;
    pool->counts.busy++;
    memmove(pool->idle + index, pool->idle + index + 1,
            (pool->counts.idle - index) * sizeof(idle_runner));
    return child;
}

/* One past the place of the spec's most recently used runner of that kind, or 0. */
static size_t find_newest(const runner_pool *pool, const runner_spec *spec, bool demoted)
{
    size_t end = pool->counts.idle;
    while (end > 0 && (pool->idle[end - 1].spec != spec ||
                       runner_is_demoted(pool->idle[end - 1].child) != demoted)) {
        end--;
    }
    return end;
}

static runner *take_newest(runner_pool *pool, const runner_spec *spec, bool takes_demoted)
{
    pthread_mutex_lock(&pool->lock);
    size_t end = takes_demoted ? find_newest(pool, spec, true) : 0;
    /* While runners are being demoted, the others are left warm for foreground work. */
    if (end == 0 && (!takes_demoted || monotonic_ms() >= atomic_load(&pool->yield_until_ms))) {
        end = find_newest(pool, spec, false);
    }
    runner *child = end > 0 ? take_at(pool, end - 1) : NULL;
    pthread_mutex_unlock(&pool->lock);
    return child;
}

/* Ends a runner that was lent. */
static void retire(runner_pool *pool, runner *child)
{
    bool faulty = !runner_is_usable(child) && !runner_was_abandoned(child);
    runner_stop(child, EXIT_WAIT_MS);
    pthread_mutex_lock(&pool->lock);
    pool->counts.busy--;
    pool->counts.restarts += faulty;
    pthread_mutex_unlock(&pool->lock);
}

static runner *start(runner_pool *pool, const runner_spec *spec, reason *why)
{
    runner *child = runner_start(spec, pool->interrupt, why);
    pthread_mutex_lock(&pool->lock);
    pool->counts.started++;
    pool->counts.busy += child != NULL;
    pool->counts.restarts += child == NULL;
    pthread_mutex_unlock(&pool->lock);
    return child;
}

static bool remember_greeting(runner_spec *spec, const runner *child)
{
    if (atomic_load(&spec->greeting) != NULL) {
        return true;
    }
    bytes greeting = runner_greeting(child);
    char *copy = strndup(greeting.data, greeting.size);
    char *none = NULL;
    if (!atomic_compare_exchange_strong(&spec->greeting, &none, copy)) {
        free(copy);
    }
    return atomic_load(&spec->greeting) != NULL;
}

runner *pool_borrow(runner_pool *pool, runner_spec *spec, bool background, reason *why)
{
    runner *child = NULL;
    while ((child = take_newest(pool, spec, background)) != NULL && !runner_drain(child)) {
        retire(pool, child);
    }
    if (child == NULL) {
        child = start(pool, spec, why);
    }
    atomic_store(&spec->fails_to_start, child == NULL);
    if (child != NULL && !remember_greeting(spec, child)) {
        pool_return(pool, spec, child);
        refuse_out_of_memory(why);
        return NULL;
    }
    return child;
}

void pool_note_foreground(runner_pool *pool)
{
    atomic_store(&pool->yield_until_ms, monotonic_ms() + YIELD_MS);
}

const _Atomic int64_t *pool_yield_time(const runner_pool *pool)
{
    return &pool->yield_until_ms;
}

void pool_return(runner_pool *pool, const runner_spec *spec, runner *child)
{
    runner *unwanted = child;
    if (runner_is_usable(child)) {
        int64_t now = monotonic_ms();
        pthread_mutex_lock(&pool->lock);
        unwanted = pool->counts.idle == pool->capacity ? take_at(pool, 0) : NULL;
        pool->idle[pool->counts.idle++] = (idle_runner){spec, child, now};
        pool->counts.busy--;
        pthread_mutex_unlock(&pool->lock);
    }
    if (unwanted != NULL) {
        retire(pool, unwanted);
    }
}

void pool_forget(runner_pool *pool, const runner_spec *spec)
{
    for (int demoted = 0; demoted <= 1; demoted++) {
        for (runner *child; (child = take_newest(pool, spec, demoted)) != NULL;) {
            retire(pool, child);
        }
    }
}

static runner *take_unwanted(runner_pool *pool)
{
    int64_t now = monotonic_ms();
    runner *unwanted = NULL;
    pthread_mutex_lock(&pool->lock);
    for (size_t index = 0; unwanted == NULL && index < pool->counts.idle; index++) {
        const idle_runner *idle = &pool->idle[index];
        bool spare = now - idle->since_ms > SPARE_IDLE_MS &&
                     find_newest(pool, idle->spec, runner_is_demoted(idle->child)) > index + 1;
        if (!runner_drain(idle->child) || spare) {
            unwanted = take_at(pool, index);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return unwanted;
}

void pool_maintain(runner_pool *pool)
{
    for (runner *child; (child = take_unwanted(pool)) != NULL;) {
        retire(pool, child);
    }
}

runner_counts pool_counts(runner_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    runner_counts counts = pool->counts;
    pthread_mutex_unlock(&pool->lock);
    return counts;
}
