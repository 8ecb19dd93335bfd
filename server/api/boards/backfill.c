/* A run that cannot be replayed just now keeps its old fingerprint, and is tried again in an hour.
 */
#include "server/api/boards/backfill.h"

#include "server/boards/moderation.h"
#include "server/support/log.h"

#include <stdlib.h>
#include <uv.h>

#define TURN_NS UINT64_C(900000000)
#define REST_NS UINT64_C(3600000000000)

struct backfill {
    api_service *service;
    work_job job;
    atomic_bool is_queued; /* while it is set, the other members are the job's */
    int64_t through;       /* the last run that was looked at */
    uint64_t rests_until_ns;
};

typedef struct old_run {
    int64_t id; /* 0 if none is left */
    board settings;
    char version[DEMO_NAME_SIZE];
    buffer upload;
} old_run;

static bool load_next(backfill *work, old_run *next, reason *why)
{
    sql *db = store_read(work->service->store);
    stored_run run;
    next->id = runs_next_to_fingerprint(db, work->through);
    if (next->id != 0 && runs_find(db, next->id, &run) &&
        board_load(db, run.board, &next->settings)) {
        run_read_version(&run, next->version);
        bytes upload = demos_find(db, run.id);
        buffer_append(&next->upload, upload.data ? upload.data : "", upload.size);
    }
    return store_end(db, why);
}

static bool store_fingerprints(backfill *work, const old_run *old, const verdict *replayed,
                               reason *why)
{
    char scope[BOARD_NAME_SIZE];
    board_scope(&old->settings, scope);
    sql *db = store_write(work->service->store, scope);
    run_fingerprints fingerprints = copies_fingerprints(replayed);
    stored_run run;
    if (runs_find(db, old->id, &run) && run.ranks && !run.fingerprints.inputs) {
        runs_set_fingerprints(db, run.id, &fingerprints);
        moderation_note_similar(db, &old->settings, &run, replayed, &run.review);
        runs_set_review(db, run.id, &run.review);
        if (!old->settings.allow_duplicates) {
            copy_findings found = copies_find(db, &old->settings, &run, &fingerprints,
                                              buffer_bytes(&replayed->result.json));
            copies_refuse_later(db, &run, &found);
        }
    }
    return store_end(db, why);
}

static bool fingerprint_run(backfill *work, const old_run *old, reason *why)
{
    if (old->upload.size == 0 || old->upload.failed) {
        return true;
    }
    verify_options options = {
        .game = old->settings.game,
        .as_version = old->version[0] ? old->version : NULL,
        .fingerprints = true,
        .background = true,
    };
    verdict replayed;
    verify_demo(work->service->verifier, buffer_bytes(&old->upload), &options, &replayed);
    bool worked =
        replayed.kind != VERDICT_VERIFIED || store_fingerprints(work, old, &replayed, why);
    verdict_free(&replayed);
    return worked;
}

/* Returns whether to go on. */
static bool take_step(backfill *work)
{
    old_run next = {0};
    reason why;
    bool worked = load_next(work, &next, &why) && fingerprint_run(work, &next, &why);
    buffer_free(&next.upload);
    if (!worked) {
        return false;
    }
    if (next.id == 0 && work->through != 0) {
        log_message(LOG_INFO, "went through the runs that had no fingerprints");
    }
    work->through = next.id;
    work->rests_until_ns = next.id == 0 ? uv_hrtime() + REST_NS : 0;
    return next.id != 0;
}

static void take_turn(void *data)
{
    backfill *work = data;
    work_queue *queue = work->service->queues[ON_BACKGROUND];
    uint64_t until_ns = uv_hrtime() + TURN_NS;
    while (take_step(work) && uv_hrtime() < until_ns && work_queue_waiting(queue) == 0) {
    }
    work->is_queued = false;
}

void backfill_tick(backfill *work)
{
    if (work->is_queued || !work->service->warm || uv_hrtime() < work->rests_until_ns) {
        return;
    }
    uint64_t name = work_name("/backfill");
    work->job = (work_job){take_turn, work, .group = name, .caller = name};
    work->is_queued = true;
    if (!work_queue_submit(work->service->queues[ON_BACKGROUND], &work->job, WORK_LOW)) {
        work->is_queued = false;
    }
}

backfill *backfill_open(api_service *service)
{
    backfill *work = calloc(1, sizeof *work);
    if (work) {
        work->service = service;
    }
    return work;
}

void backfill_close(backfill *work)
{
    free(work);
}
