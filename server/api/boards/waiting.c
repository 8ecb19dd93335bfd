/* The verdict may come from another replica, so the store is asked for it now and then. A thread of
 * its own does that, as a waiting request must not hold one of the store queue's. */
#include "server/api/boards/waiting.h"

#include "server/api/boards/answers.h"
#include "server/store/leases.h"
#include "server/support/timestamp.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <uv.h>

enum {
    POLL_MS = 25,
    MOST_WAITERS = 256 /* more get 202 at once */
};

typedef struct waiter {
    http_request *request;
    int64_t run;
    uint64_t deadline_ns;
    struct waiter *next;
} waiter;

struct waiting_room {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    waiter *arrivals;
    bool closing;
    atomic_int count;
};

/* Drafts the answer, unless the run is pending and there is time to wait. */
static bool try_answer(exchange *call, int64_t run, bool may_wait)
{
    sql *db = exchange_read(call);
    if (may_wait && leases_include(db, run)) {
        return !exchange_commit(call);
    }
    answer_submission(call, run, true);
    answer_locate(call, run);
    return true;
}

static void add_waiter(waiting_room *room, waiter *added)
{
    pthread_mutex_lock(&room->lock);
    added->next = room->arrivals;
    room->arrivals = added;
    pthread_cond_signal(&room->changed);
    pthread_mutex_unlock(&room->lock);
}

/* Returns NULL when the room closes. */
static waiter *take_waiters(waiting_room *room)
{
    pthread_mutex_lock(&room->lock);
    while (!room->arrivals && !room->closing) {
        pthread_cond_wait(&room->changed, &room->lock);
    }
    waiter *taken = room->arrivals;
    room->arrivals = NULL;
    pthread_mutex_unlock(&room->lock);
    return taken;
}

static void *watch(void *data)
{
    waiting_room *room = data;
    for (waiter *next = take_waiters(room); next; next = take_waiters(room)) {
        uv_sleep(POLL_MS);
        while (next) {
            waiter *current = next;
            next = current->next;
            exchange call = exchange_begin(current->request);
            if (try_answer(&call, current->run, uv_hrtime() < current->deadline_ns)) {
                free(current);
                room->count--;
                exchange_end(&call);
            } else {
                add_waiter(room, current);
            }
        }
    }
    return NULL;
}

void waiting_answer(exchange *call, int64_t run)
{
    waiting_room *room = call->service->waiting;
    waiter *added = room->count < MOST_WAITERS ? malloc(sizeof *added) : NULL;
    if (try_answer(call, run, added != NULL) || !added) {
        free(added);
        return;
    }
    *added = (waiter){
        .request = call->request,
        .run = run,
        .deadline_ns = uv_hrtime() + (uint64_t)call->service->settings.answer_wait_ms * NS_PER_MS,
    };
    call->request = NULL;
    room->count++;
    add_waiter(room, added);
}

waiting_room *waiting_open(void)
{
    waiting_room *room = malloc(sizeof *room);
    if (!room) {
        return NULL;
    }
    *room = (waiting_room){.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};
    if (pthread_create(&room->thread, NULL, watch, room) != 0) {
        free(room);
        return NULL;
    }
    return room;
}

void waiting_close(waiting_room *room)
{
    if (!room) {
        return;
    }
    pthread_mutex_lock(&room->lock);
    room->closing = true;
    pthread_cond_signal(&room->changed);
    pthread_mutex_unlock(&room->lock);
    pthread_join(room->thread, NULL);
    free(room);
}
