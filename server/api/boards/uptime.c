/* A replica that is killed writes nothing, so an outage is found afterwards, as a silence: while
 * one could cost anyone a run, each replica writes a sign of life every second. A replica that
 * starts, or finds that it has missed its turn, records the time since the last sign as an outage.
 * One that has been up throughout knows better, and deletes that record. */
#include "server/api/boards/uptime.h"

#include "server/store/outages.h"
#include "server/support/timestamp.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

enum {
    LONGEST_SILENCE_MS = 3000,
    MOST_NOTES = 1024 /* when more uploads than this are turned away, the service counts as down */
};

/* Its times are those of monotonic_ms. */
typedef struct note {
    secret_hash ticket;
    int64_t first_ms;
    int64_t last_ms;
} note;

struct uptime {
    api_service *service;
    pthread_mutex_t writing;
    int64_t stored_ms; /* by the store's clock, the last turn that this replica took */
    _Atomic int64_t
        up_until_ms; /* by monotonic_ms, when its next turn is overdue; 0 once it was down */

    pthread_mutex_t noting;
    note notes[MOST_NOTES];
    atomic_size_t note_count;
    atomic_bool lost_notes;
    note taken[MOST_NOTES]; /* those that are being stored */
};

static void add_note(uptime *record, const note *added)
{
    pthread_mutex_lock(&record->noting);
    note *found = record->notes;
    note *end = record->notes + record->note_count;
    while (found < end && memcmp(&found->ticket, &added->ticket, sizeof added->ticket) != 0) {
        found++;
    }
    if (found < end) {
        found->first_ms = MIN(found->first_ms, added->first_ms);
        found->last_ms = MAX(found->last_ms, added->last_ms);
    } else if (record->note_count < MOST_NOTES) {
        *found = *added;
        record->note_count++;
    } else {
        record->lost_notes = true;
    }
    pthread_mutex_unlock(&record->noting);
}

void uptime_note_turned_away(uptime *record, const char *ticket_text, int64_t waited_ms)
{
    int64_t now_ms = monotonic_ms();
    add_note(record, &(note){secret_hash_of(ticket_text), now_ms - waited_ms, now_ms});
}

static size_t take_notes(uptime *record)
{
    pthread_mutex_lock(&record->noting);
    size_t count = atomic_exchange(&record->note_count, 0);
    memcpy(record->taken, record->notes, count * sizeof(note));
    pthread_mutex_unlock(&record->noting);
    return count;
}

static void store_note(sql *db, const note *taken, int64_t grace_ms)
{
    int64_t now_ms = monotonic_ms();
    outage turned_away = {sql_moment_ago(db, now_ms - taken->first_ms),
                          sql_moment_ago(db, now_ms - taken->last_ms), grace_ms};
    outages_add_for_ticket(db, &taken->ticket, &turned_away);
}

static bool has_stayed_up(const uptime *record)
{
    return monotonic_ms() < record->up_until_ms && !record->lost_notes;
}

static bool write_turn(uptime *record, reason *why)
{
    int64_t grace_ms = record->service->settings.resend_grace_ms;
    sql *db = store_write(record->service->store, OUTAGES_SCOPE);
    int64_t now_ms = sql_now_ms(db); /* which waits for the lock */
    if (has_stayed_up(record)) {
        outages_delete_after(db, record->stored_ms);
    } else {
        record->lost_notes = false;
        outages_add_silence(db, grace_ms);
    }
    outages_note_alive(db);
    size_t count = take_notes(record);
    for (size_t i = 0; i < count; i++) {
        store_note(db, &record->taken[i], grace_ms);
    }
    record->stored_ms = now_ms;
    bool worked = store_end(db, why);
    for (size_t i = 0; !worked && i < count; i++) {
        add_note(record, &record->taken[i]);
    }
    return worked;
}

/* It looks before it writes, so that an idle service leaves its store alone. */
static bool take_turn(uptime *record, reason *why)
{
    sql *db = store_read(record->service->store);
    bool must_write = outages_matter(db) || record->note_count > 0;
    if (!must_write) {
        record->stored_ms = sql_now_ms(db);
    }
    bool worked = store_end(db, why) && (!must_write || write_turn(record, why));
    record->up_until_ms = worked ? monotonic_ms() + LONGEST_SILENCE_MS : 0;
    return worked;
}

bool uptime_tick(uptime *record, reason *why)
{
    pthread_mutex_lock(&record->writing);
    bool worked = take_turn(record, why);
    pthread_mutex_unlock(&record->writing);
    return worked;
}

bool uptime_catch_up(uptime *record, reason *why)
{
    bool is_current = has_stayed_up(record) && record->note_count == 0;
    return is_current || uptime_tick(record, why);
}

uptime *uptime_open(api_service *service)
{
    uptime *record = calloc(1, sizeof *record);
    if (record) {
        record->service = service;
        pthread_mutex_init(&record->writing, NULL);
        pthread_mutex_init(&record->noting, NULL);
    }
    return record;
}

void uptime_close(uptime *record)
{
    reason why;
    if (record && record->note_count > 0) {
        uptime_tick(record, &why);
    }
    free(record);
}
