/* A sweep looks before it writes, so that an idle service leaves its store alone. */
#include "server/boards/expiry.h"

#include "server/store/runs.h"
#include "server/store/tickets.h"

enum {
    BATCH_SIZE = 1000,
    TICKET_GRACE_MS = 60000 /* so that a run just too late is told why */
};

bool expiry_sweep(store *from, int64_t keep_unranked_ms, reason *why)
{
    sql *db = store_read(from);
    int64_t tickets_before_ms = sql_now_ms(db) - TICKET_GRACE_MS;
    int64_t demos_before_ms = sql_now_ms(db) - keep_unranked_ms;
    bool is_quiet = !tickets_any_expired(db, tickets_before_ms) &&
                    demos_expired(db, demos_before_ms, 1).count == 0;
    bool could_read = store_end(db, why);
    if (!could_read || is_quiet) {
        return could_read;
    }
    db = store_write(from, "/expiry");
    tickets_delete_expired(db, tickets_before_ms, BATCH_SIZE);
    id_list runs = demos_expired(db, demos_before_ms, BATCH_SIZE);
    for (size_t i = 0; i < runs.count; i++) {
        demos_expire(db, runs.ids[i]);
    }
    return store_end(db, why);
}
