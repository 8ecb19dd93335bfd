/* A pending run is a job that goes to the replay queue for its verdict, and to the store queue to
 * commit it. A job that cannot get there is dropped: its lease runs out, and the run is taken over.
 */
#include "server/api/boards/pending.h"

#include "server/api/boards/answers.h"
#include "server/boards/moderation.h"
#include "server/boards/rules.h"
#include "server/boards/series.h"
#include "server/boards/signing.h"
#include "server/store/leases.h"
#include "server/support/log.h"
#include "server/verify/verifier.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#define LEASES_SCOPE "/leases"
#define TICK_OVERDUE_NS UINT64_C(1500000000)

enum {
    MOST_RUNNER_FAILURES = 3,
    MOST_TAKEOVERS = 50, /* then it is presumably this run that ends replicas */
    TAKEOVERS_AT_ONCE = 256,
    MOST_OF_ONE_PLAYER = 8 /* pending runs, before their wait is not excused */
};

typedef struct job {
    pending_runs *pending;
    int64_t run;
    board settings; /* as they were when the job began */
    char player[PLAYER_NAME_SIZE];
    stored_run stored; /* enough of it to prefetch by */
    bool vouched;
    uint64_t share;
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
    /* While runs wait in the store, more are fetched whenever a queue runs dry. Each tick renews
     * this, so it ends when the service is stopping. */
    _Atomic uint64_t fetches_until_ns;
    atomic_bool has_backlog;
};

static job *job_create(pending_runs *pending, const stored_run *run, const board *settings)
{
    job *created = calloc(1, sizeof *created);
    if (!created) {
        return NULL;
    }
    created->pending = pending;
    created->run = run->id;
    created->settings = *settings;
    snprintf(created->player, sizeof created->player, "%s", run->player);
    created->stored = (stored_run){
        .id = run->id,
        .board = created->settings.name,
        .series = settings->series[0] ? created->settings.series : NULL,
        .player = created->player,
        .received_at_ms = run->received_at_ms,
        .has_ticket = run->has_ticket,
        .ticket = run->ticket,
        .ticket_issued_at_ms = run->ticket_issued_at_ms,
    };
    created->vouched = run->vouched;
    pthread_mutex_lock(&pending->lock);
    created->next = pending->jobs;
    created->link = &pending->jobs;
    if (created->next) {
        created->next->link = &created->next;
    }
    pending->jobs = created;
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
    pthread_mutex_unlock(&pending->lock);
    verdict_free(&done->replayed);
    free(done);
}

static void replay(void *data);
static bool tend_leases(pending_runs *pending, reason *why);

static work_queue *queue_for(const api_service *service, bool vouched)
{
    return service->queues[vouched ? ON_REPLAY : ON_BACKGROUND];
}

/* At WORK_HIGH where it fits, so that it counts against the queue's bound. */
static void queue_replay(job *queued)
{
    work_queue *queue = queue_for(queued->pending->service, queued->vouched);
    size_t size = queued->request ? http_body(queued->request).size : 0;
    queued->step =
        (work_job){replay, queued, work_name(queued->settings.game), queued->share, size};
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

static run_boards boards_of(sql *db, const job *done)
{
    const stored_run *run = &done->stored;
    return series_boards_of_run(db, &done->settings,
                                run->has_ticket ? run->ticket_issued_at_ms : run->received_at_ms,
                                false);
}

static void prefetch_decision(sql *db, const job *done)
{
    if (sql_begin_prefetch(db)) {
        run_boards on = boards_of(db, done);
        runs_find(db, done->run, &(stored_run){0});
        board_load(db, done->settings.name, &(board){0});
        rules_prefetch(db, &done->settings, &done->stored, &on, &done->replayed);
        sql_end_prefetch(db);
    }
}

/* Returns false if the run was removed, or another replica was first. */
static bool decide(sql *db, job *done)
{
    stored_run run;
    board settings;
    prefetch_decision(db, done);
    if (!runs_find(db, done->run, &run) || run.verdict || !board_load(db, run.board, &settings)) {
        return false;
    }
    if (done->settings.allow_duplicates && !settings.allow_duplicates && !sql_claim_scope(db)) {
        return false;
    }
    leases_delete(db, run.id);
    buffer json = {0};
    copy_findings copies;
    decision decided = rules_apply(db, &settings, &run, &done->replayed, &json, &copies);
    if (decided.refunds) {
        submission_refund(db, &run, done->replayed.kind == VERDICT_ERROR);
    }
    if (decided.ranks) {
        copies.matches_hidden |=
            moderation_note_similar(db, &settings, &run, &done->replayed, &decided.review);
    }
    rules_enforce(db, &settings, &run, &decided, &copies);
    buffer_free(&json);
    return true;
}

/* In the transaction that decides the run. PostgreSQL is asked together with the commit. */
static void draft_answer(sql *db, const job *done, exchange *call)
{
    if (sql_begin_prefetch(db)) {
        run_boards on = boards_of(db, done);
        runs_find(db, done->run, &(stored_run){0});
        runs_boards(db, &done->stored);
        ranking_find(db, done->settings.name, done->player, &(place){{0}});
        for (size_t i = 0; done->stored.series && i < on.count; i++) {
            ranking_find(db, on.boards[i].name, done->player, &(place){{0}});
        }
        signing_current_key(db);
        sql_end_prefetch_and_commit(db);
    }
    call->db = db;
    answer_submission(call, done->run, false);
    call->db = NULL;
}

typedef enum settlement {
    STILL_PENDING,
    REPLAY_AGAIN,
    SETTLED
} settlement;

/* Runs on one board are decided side by side, unless they are one player's or may be copies. */
static sql *share_board(const job *done, const char *scope)
{
    const char *parts[SQL_SCOPE_PARTS] = {done->player};
    for (size_t i = 0; !done->settings.allow_duplicates && i < SQL_SCOPE_PARTS - 1; i++) {
        const char *fingerprint = done->replayed.fingerprints[i];
        parts[1 + i] = fingerprint[0] ? fingerprint : NULL;
    }
    return store_share(done->pending->service->store, scope, parts);
}

/* `call` is NULL after a takeover. */
static settlement store_verdict(job *done, exchange *call)
{
    api_service *service = done->pending->service;
    char scope[BOARD_NAME_SIZE];
    board_scope(&done->settings, scope);
    sql *db = share_board(done, scope);
    bool try_again = is_runner_failure(&done->replayed) && deserves_another_try(db, done);
    bool was_decided_here = !try_again && decide(db, done);
    if (store_begin_again(db, scope)) {
        was_decided_here = decide(db, done);
    }
    if (call && !try_again) {
        draft_answer(db, done, call);
    }
    reason why;
    if (!store_end(db, &why)) {
        log_message(LOG_WARNING, "run %" PRId64 " stays pending: %s", done->run, why.message);
        return STILL_PENDING;
    }
    if (was_decided_here) {
        service_count_verdict(service, &done->replayed);
    }
    return try_again ? REPLAY_AGAIN : SETTLED;
}

static void fetch_more_if_idle(pending_runs *pending, bool vouched)
{
    reason why; /* the next tick reports a store that fails */
    if (work_queue_waiting(queue_for(pending->service, vouched)) > 0) {
        return;
    }
    uint64_t until_ns = atomic_exchange(&pending->fetches_until_ns, 0);
    if (uv_hrtime() < until_ns && tend_leases(pending, &why) && pending->has_backlog) {
        pending->fetches_until_ns = until_ns;
    }
}

static void settle(void *data)
{
    job *done = data;
    exchange call = done->request ? exchange_begin(done->request) : (exchange){0};
    bool was_put_off = done->replayed.kind == VERDICT_ERROR && !done->given_up &&
                       done->replayed.reason.code == REASON_BUSY;
    settlement outcome =
        was_put_off ? STILL_PENDING : store_verdict(done, done->request ? &call : NULL);
    if (outcome == REPLAY_AGAIN) {
        queue_replay(done);
        return;
    }
    /* The run is on disk, so if the store fails now the true answer is still "pending". */
    if (done->request && outcome == STILL_PENDING) {
        answer_pending(&call, done->run);
    }
    if (done->request) {
        answer_locate(&call, done->run);
        exchange_end(&call);
    }
    pending_runs *pending = done->pending;
    bool vouched = done->vouched;
    job_free(done);
    fetch_more_if_idle(pending, vouched);
}

static bool load_upload(const job *taken, buffer *upload, reason *why)
{
    sql *db = store_read(taken->pending->service->store);
    bytes stored = demos_find(db, taken->run);
    buffer_append(upload, stored.data ? stored.data : "", stored.size);
    /* A run that was taken over in the commit that stores it may not be there yet. */
    if (!stored.data) {
        sql_fail(db, "the run has no demo");
    }
    return store_end(db, why) && (!upload->failed || refuse_out_of_memory(why));
}

static void replay(void *data)
{
    job *current = data;
    api_service *service = current->pending->service;
    verify_options options = {
        .game = current->settings.game, .fingerprints = true, .background = !current->vouched};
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

bool pending_can_start(const exchange *call, const submission *sent)
{
    work_job trial = {.group = work_name(sent->board.game),
                      .caller = call->caller->share,
                      .size = sent->upload.size};
    return work_queue_would_take(queue_for(call->service, sent->vouched), &trial, WORK_HIGH);
}

static int64_t most_pending(const exchange *call, const submission *sent)
{
    int64_t most = call->service->settings.max_pending;
    return sent->vouched ? most : (most + 1) / 2;
}

bool pending_is_filled_by(const exchange *call, const submission *sent)
{
    run_filter own = {.player = sent->player, .outcome = "pending"};
    int64_t count = (int64_t)runs_list(call->db, &own, 0, MOST_OF_ONE_PLAYER).count;
    return count == MOST_OF_ONE_PLAYER || 2 * count >= most_pending(call, sent);
}

bool pending_has_room(const exchange *call, const submission *sent, reason *why)
{
    const api_service *service = call->service;
    if (!service->pending->has_backlog &&
        work_queue_waiting(queue_for(service, sent->vouched)) == 0) {
        return true; /* nothing waits here, so there is no need to count */
    }
    return leases_count(call->db) < most_pending(call, sent) ||
           refuse(why, REASON_BUSY, "too many runs are waiting; send this one again");
}

void pending_start(exchange *call, const submission *sent, int64_t run)
{
    stored_run stored = {
        .id = run,
        .player = sent->player,
        .received_at_ms = sent->arrived_ms,
        .vouched = sent->vouched,
        .has_ticket = sent->ticket_text != NULL,
        .ticket = sent->ticket.hash,
        .ticket_issued_at_ms = sent->ticket.issued_at_ms,
    };
    job *started = job_create(call->service->pending, &stored, &sent->board);
    if (!started) {
        answer_pending(call, run);
        answer_locate(call, run);
        return;
    }
    char location[RUN_LOCATION_SIZE];
    answer_write_pending(&call->answer, run, location);
    http_set_fallback(call->request, (int)call->service->settings.answer_wait_ms, STATUS_ACCEPTED,
                      location, &call->answer);
    started->share = call->caller->share;
    started->request = exchange_keep(call);
    queue_replay(started);
}

static int64_t lease_end(const pending_runs *pending, sql *db)
{
    return sql_now_ms(db) + pending->service->settings.lease_ms;
}

void pending_lease(const exchange *call, const submission *sent, int64_t run, bool starts_now)
{
    int64_t ends_at_ms = starts_now ? lease_end(call->service->pending, call->db) : 0;
    leases_insert(call->db, &(lease){run, ends_at_ms, sent->board.game, sent->vouched});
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

static bool queue_has_room(const pending_runs *pending, const lease *due)
{
    work_queue *queue = queue_for(pending->service, due->vouched);
    return work_queue_would_take(queue, &(work_job){.group = work_name(due->game)}, WORK_HIGH);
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
    job *taken = job_create(pending, &run, &settings);
    if (taken) {
        taken->share = work_name(run.player);
        taken->given_up = takeovers > MOST_TAKEOVERS;
        queue_replay(taken);
    }
}

/* Those past a quarter of their time: most runs have their verdict sooner, and need no renewal. */
static lease_list ageing_leases(const pending_runs *pending, sql *db)
{
    return leases_ending_before(db, sql_now_ms(db) + pending->service->settings.lease_ms * 3 / 4);
}

static bool tend_leases(pending_runs *pending, reason *why)
{
    pending->has_backlog = false;
    sql *db = store_read(pending->service->store);
    bool is_quiet = ageing_leases(pending, db).count == 0;
    bool could_read = store_end(db, why);
    if (!could_read || is_quiet) {
        return could_read;
    }
    db = store_write(pending->service->store, LEASES_SCOPE);
    lease_list ageing = ageing_leases(pending, db);
    size_t taken = 0;
    for (size_t i = 0; i < ageing.count; i++) {
        const lease *next = &ageing.leases[i];
        if (next->ends_at_ms != 0 && is_held_here(pending, next->run)) {
            leases_renew(db, next->run, lease_end(pending, db));
        } else if (next->ends_at_ms >= sql_now_ms(db)) {
            continue;
        } else if (taken < TAKEOVERS_AT_ONCE && queue_has_room(pending, next)) {
            take_over(pending, db, next->run);
            taken++;
        } else {
            pending->has_backlog = true;
        }
    }
    return store_end(db, why);
}

bool pending_tick(pending_runs *pending, reason *why)
{
    bool worked = tend_leases(pending, why);
    pending->fetches_until_ns = pending->has_backlog ? uv_hrtime() + TICK_OVERDUE_NS : 0;
    return worked;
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
