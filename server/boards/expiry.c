/* A sweep looks before it writes, so that an idle service leaves its store alone. */
#include "server/boards/expiry.h"

#include "server/boards/excuses.h"
#include "server/store/demos.h"
#include "server/store/runs.h"
#include "server/store/tickets.h"

enum {
    BATCH_SIZE = 250,
    TICKET_GRACE_MS = 60000 /* so that a run just too late is told why */
};

/* A ticket is kept for as much longer as the service's outages could excuse. */
static int64_t tickets_expired_by(sql *db, const expiry_settings *settings)
{
    int64_t now_ms = sql_now_ms(db);
    outage_list recent =
        outages_since(db, NULL, now_ms - settings->ticket_lifetime_ms - TICKET_GRACE_MS);
    return now_ms - TICKET_GRACE_MS - excused_ms(recent, 0, now_ms);
}

static id_list beaten_runs(sql *db, const expiry_settings *settings, int64_t limit)
{
    if (settings->keep_beaten_ms < 0) {
        return (id_list){0};
    }
    return demos_beaten_before(db, sql_now_ms(db) - settings->keep_beaten_ms, limit);
}

/* A run may still be the best of a shorter period, or have become the best again. */
static bool is_best_anywhere(sql *db, const stored_run *run)
{
    run_boards on = runs_boards(db, run);
    for (size_t i = 0; i < on.count; i++) {
        const place *best = runs_best_places(db, on.boards[i].name, run->player, 1).places;
        if (best && place_run(best) == run->id) {
            return true;
        }
    }
    return false;
}

static void expire_beaten(sql *db, int64_t id)
{
    stored_run run;
    demos_set_beaten(db, id, false);
    if (runs_find(db, id, &run) && run.ranks && run.review.standing == STANDING_RANKED &&
        !is_best_anywhere(db, &run)) {
        demos_delete(db, id);
    }
}

bool expiry_sweep(store *from, const expiry_settings *settings, reason *why)
{
    sql *db = store_read(from);
    int64_t tickets_before_ms = tickets_expired_by(db, settings);
    int64_t unranked_before_ms = sql_now_ms(db) - settings->keep_unranked_ms;
    bool is_quiet = !tickets_any_expired(db, tickets_before_ms) &&
                    demos_unranked_before(db, unranked_before_ms, 1).count == 0 &&
                    beaten_runs(db, settings, 1).count == 0;
    bool could_read = store_end(db, why);
    if (!could_read || is_quiet) {
        return could_read;
    }
    db = store_write(from, EXPIRY_SCOPE);
    tickets_delete_expired(db, tickets_before_ms, BATCH_SIZE);
    id_list runs = demos_unranked_before(db, unranked_before_ms, BATCH_SIZE);
    for (size_t i = 0; i < runs.count; i++) {
        demos_expire_unranked(db, runs.ids[i]);
    }
    runs = beaten_runs(db, settings, BATCH_SIZE);
    for (size_t i = 0; i < runs.count; i++) {
        expire_beaten(db, runs.ids[i]);
    }
    return store_end(db, why);
}
