/* A pending run is a job that goes to the replay queue for its verdict, and to the store queue to
 * commit it. A job that cannot get there is dropped: its lease runs out, and the run is taken over.
 */
#include "server/api/boards/pending.h"

#include "server/api/boards/answers.h"
#include "server/boards/rules.h"
#include "server/store/leases.h"
#include "server/support/log.h"
#include "server/verify/verifier.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#define LEASES_SCOPE "/leases"

enum {
    MOST_RUNNER_FAILURES = 3,
    MOST_TAKEOVERS = 50, /* then it is presumably this run that ends replicas */
    TAKEOVER_BACKLOG = 256
};

typedef struct job {
    pending_runs *pending;
    int64_t run;
    char board_name[BOARD_NAME_SIZE];
    char game[DEMO_NAME_SIZE];
    http_request *request; /* NULL after a takeover */
    bool given_up;
    verdict replayed;
    work_job step;
    struct job *next;
    struct job **link; /* what points at this job */
} job;

struct pending_runs {
    api_service *service;
    pthread_mutex_t lock;
    job *jobs;
    size_t count;
};

static job *job_create(pending_runs *pending, int64_t run, const char *board_name, const char *game)
{
    job *created = calloc(1, sizeof *created);
    if (!created) {
        return NULL;
    }
    created->pending = pending;
    created->run = run;
    snprintf(created->board_name, sizeof created->board_name, "%s", board_name);
    snprintf(created->game, sizeof created->game, "%s", game);
    pthread_mutex_lock(&pending->lock);
    created->next = pending->jobs;
    created->link = &pending->jobs;
    if (created->next) {
        created->next->link = &created->next;
    }
    pending->jobs = created;
    pending->count++;
    pthread_mutex_unlock(&pending->lock);
    return created;
}

static void job_free(job *done)
{
    pending_runs *pending = done->pending;
    pthread_mutex_lock(&pending->lock);
    *done->link = done->next;
    if (done->next) {
        done->next->link = done->link;
    }
    pending->count--;
    pthread_mutex_unlock(&pending->lock);
    verdict_free(&done->replayed);
    free(done);
}

static void replay(void *data);

/* At WORK_HIGH where it fits, so that it counts against the queue's bound. */
static void queue_replay(job *queued)
{
    work_queue *queue = queued->pending->service->queues[ON_REPLAY];
    queued->step = (work_job){.run = replay, .data = queued};
    if (!work_queue_submit(queue, &queued->step, WORK_HIGH)) {
        work_queue_submit(queue, &queued->step, WORK_ACCEPTED);
    }
}

static bool is_runner_failure(const verdict *replayed)
{
    reason_code code = replayed->kind == VERDICT_ERROR ? replayed->reason.code : REASON_NONE;
    return code == REASON_RUNNER_CRASHED || code == REASON_RUNNER_TIMEOUT ||
           code == REASON_RUNNER_PROTOCOL;
}

/* The count is in the store, so that it outlasts this replica. */
static bool deserves_another_try(sql *db, const job *failed)
{
    int64_t failures = leases_count_failure(db, failed->run);
    return failures > 0 && failures < MOST_RUNNER_FAILURES;
}

static void refund(sql *db, const stored_run *run)
{
    if (run->has_ticket) {
        tickets_set_spent(db, &run->ticket, false);
    } else {
        attempts_give_back(db, run->board, run->player);
    }
}

/* Returns false if the run was removed, or another replica was first. */
static bool decide(sql *db, job *done)
{
    stored_run run;
    board settings;
    if (!leases_delete(db, done->run) || !runs_find(db, done->run, &run) ||
        !board_load(db, run.board, &settings)) {
        return false;
    }
    buffer json = {0};
    decision decided = rules_apply(db, &settings, &run, &done->replayed, &json);
    if (done->replayed.kind == VERDICT_ERROR) {
        refund(db, &run);
    }
    run_decide(db, &run, &decided);
    buffer_free(&json);
    return true;
}

/* The run is on disk, so if the store fails now the true answer is still "pending". */
static void answer(const job *done, bool is_settled)
{
    exchange call = exchange_begin(done->request);
    if (is_settled) {
        exchange_read(&call);
        answer_submission(&call, done->run, false);
    } else {
        answer_pending(&call, done->run);
    }
    exchange_end(&call);
}

static void settle(void *data)
{
    job *done = data;
    api_service *service = done->pending->service;
    bool was_put_off = done->replayed.kind == VERDICT_ERROR && !done->given_up &&
                       done->replayed.reason.code == REASON_BUSY;
    bool is_settled = false;
    if (!was_put_off) {
        sql *db = store_write(service->store, done->board_name);
        bool try_again = is_runner_failure(&done->replayed) && deserves_another_try(db, done);
        bool was_decided_here = !try_again && decide(db, done);
        reason why;
        is_settled = store_end(db, &why);
        if (!is_settled) {
            log_message(LOG_WARNING, "run %" PRId64 " stays pending: %s", done->run, why.message);
        } else if (try_again) {
            queue_replay(done);
            return;
        } else if (was_decided_here) {
            service_count_verdict(service, &done->replayed);
        }
    }
    if (done->request) {
        answer(done, is_settled);
    }
    job_free(done);
}

static bool load_upload(const job *taken, buffer *upload, reason *why)
{
    sql *db = store_read(taken->pending->service->store);
    bytes stored = demos_find(db, taken->run);
    buffer_append(upload, stored.data ? stored.data : "", stored.size);
    return store_end(db, why) && (!upload->failed || refuse_out_of_memory(why));
}

static void replay(void *data)
{
    job *current = data;
    api_service *service = current->pending->service;
    verify_options options = {.game = current->game};
    verdict *replayed = &current->replayed;
    verdict_free(replayed);
    *replayed = (verdict){0};
    buffer upload = {0};
    if (current->given_up) {
        refuse(&replayed->reason, REASON_BUSY, "no replica could finish this run; send it again");
    } else if (current->request) {
        verify_demo(service->verifier, http_body(current->request), &options, replayed);
    } else if (load_upload(current, &upload, &replayed->reason)) {
        verify_demo(service->verifier, buffer_bytes(&upload), &options, replayed);
    }
    buffer_free(&upload);
    current->step = (work_job){.run = settle, .data = current};
    work_queue_submit(service->queues[ON_STORE], &current->step, WORK_ACCEPTED);
}

void pending_start(exchange *call, int64_t run, const char *board_name, const char *game)
{
    job *started = job_create(call->service->pending, run, board_name, game);
    if (!started) {
        answer_pending(call, run);
        return;
    }
    char location[RUN_LOCATION_SIZE];
    answer_write_pending(&call->answer, run, location);
    http_set_fallback(call->request, (int)call->service->settings.answer_wait_ms, STATUS_ACCEPTED,
                      location, &call->answer);
    started->request = call->request;
    call->request = NULL;
    queue_replay(started);
}

static int64_t lease_end(const pending_runs *pending, const sql *db)
{
    return sql_now_ms(db) + pending->service->settings.lease_ms;
}

void pending_lease(pending_runs *pending, sql *db, int64_t run)
{
    leases_insert(db, run, lease_end(pending, db));
}

static bool is_held_here(pending_runs *pending, int64_t run)
{
    pthread_mutex_lock(&pending->lock);
    const job *found = pending->jobs;
    while (found && found->run != run) {
        found = found->next;
    }
    pthread_mutex_unlock(&pending->lock);
    return found != NULL;
}

static bool has_room(pending_runs *pending)
{
    pthread_mutex_lock(&pending->lock);
    bool is_short = pending->count < TAKEOVER_BACKLOG;
    pthread_mutex_unlock(&pending->lock);
    return is_short;
}

/* The job is queued before the lease is committed. Should that fail, it only means that another
 * replica may replay the run as well. */
static void take_over(pending_runs *pending, sql *db, int64_t id)
{
    stored_run run;
    board settings;
    int64_t takeovers = leases_take_over(db, id, lease_end(pending, db));
    if (takeovers == 0 || !runs_find(db, id, &run) || !board_load(db, run.board, &settings)) {
        return;
    }
    job *taken = job_create(pending, id, settings.name, settings.game);
    if (taken) {
        taken->given_up = takeovers > MOST_TAKEOVERS;
        queue_replay(taken);
    }
}

/* Those past a quarter of their time: most runs have their verdict sooner, and need no renewal. */
static lease_list ageing_leases(const pending_runs *pending, sql *db)
{
    return leases_ending_before(db, sql_now_ms(db) + pending->service->settings.lease_ms * 3 / 4);
}

bool pending_tick(pending_runs *pending, reason *why)
{
    sql *db = store_read(pending->service->store);
    bool is_quiet = ageing_leases(pending, db).count == 0;
    bool could_read = store_end(db, why);
    if (!could_read || is_quiet) {
        return could_read;
    }
    db = store_write(pending->service->store, LEASES_SCOPE);
    lease_list ageing = ageing_leases(pending, db);
    for (size_t i = 0; i < ageing.count; i++) {
        const lease *next = &ageing.leases[i];
        if (is_held_here(pending, next->run)) {
            leases_renew(db, next->run, lease_end(pending, db));
        } else if (next->ends_at_ms < sql_now_ms(db) && has_room(pending)) {
            take_over(pending, db, next->run);
        }
    }
    return store_end(db, why);
}

pending_runs *pending_open(api_service *service)
{
    pending_runs *pending = malloc(sizeof *pending);
    if (pending) {
        *pending = (pending_runs){.service = service, .lock = PTHREAD_MUTEX_INITIALIZER};
    }
    return pending;
}

void pending_close(pending_runs *pending)
{
    free(pending);
}
