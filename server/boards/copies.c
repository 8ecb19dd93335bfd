/* A run that release 1.0.0 judged has only that release's fingerprint until it is replayed.
 * Different runs can share that one, so it counts only together with the same result. */
#include "server/boards/copies.h"

#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/store/players.h"

#include <string.h>

run_fingerprints copies_fingerprints(const verdict *replayed)
{
    return (run_fingerprints){replayed->fingerprints[0], replayed->fingerprints[1],
                              replayed->fingerprint};
}

static bool is_known(const char *fingerprint)
{
    return fingerprint && fingerprint[0] != '\0';
}

static bool is_distinctive(const run_fingerprints *fingerprints)
{
    return is_known(fingerprints->inputs) || is_known(fingerprints->effects);
}

static bool is_same(const char *left, const char *right)
{
    return is_known(left) && is_known(right) && strcmp(left, right) == 0;
}

static bool is_same_play(const stored_run *other, const run_fingerprints *fingerprints,
                         bytes result)
{
    const run_fingerprints *theirs = &other->fingerprints;
    if (!theirs->inputs) {
        return bytes_same(json_member(bytes_of(other->verdict), "result"), result);
    }
    return is_same(theirs->inputs, fingerprints->inputs) ||
           is_same(theirs->effects, fingerprints->effects);
}

bool copies_have_original(sql *db, const stored_run *run, const run_fingerprints *fingerprints,
                          bytes result)
{
    if (!is_distinctive(fingerprints)) {
        return false;
    }
    run_list alike = runs_alike(db, run, fingerprints);
    for (size_t i = 0; i < alike.count; i++) {
        const stored_run *other = &alike.runs[i];
        if (other->id < run->id && is_same_play(other, fingerprints, result) &&
            !bans_include(db, other->player)) {
            return true;
        }
    }
    return false;
}

bool copies_lost_original(sql *db, const stored_run *run, const run_fingerprints *fingerprints)
{
    return run_was_refused_as(run, REASON_DUPLICATE) && is_distinctive(fingerprints) &&
           runs_alike(db, run, fingerprints).count == 0;
}

static void refuse_copy(sql *db, const stored_run *copy)
{
    reason why;
    refuse(&why, REASON_DUPLICATE, COPY_MESSAGE);
    buffer json = {0};
    json_begin_object(&json, NULL);
    json_write_text(&json, "verdict", verdict_kind_name(VERDICT_REJECTED));
    verdict_write_reason(&json, "reason", &why);
    json_cursor cursor = json_enter(bytes_of(copy->verdict));
    for (bytes key, value; json_next_member(&cursor, &key, &value);) {
        char name[DEMO_NAME_SIZE];
        if (json_read_text(key, name, sizeof name) && strcmp(name, "verdict") != 0) {
            json_write_raw(&json, name, value);
        }
    }
    json_end_object(&json);
    run_decide(db, copy,
               &(decision){sql_buffer(db, &json).data, copy->fingerprints, copy->excused_ms});
    buffer_free(&json);
}

/* The ranks that release 1.0.0 gave stay as they are, unless `reverify` is asked. */
void copies_refuse_later(sql *db, const stored_run *original, const run_fingerprints *fingerprints)
{
    if (!is_distinctive(fingerprints)) {
        return;
    }
    run_list alike = runs_alike(db, original, fingerprints);
    for (size_t i = 0; i < alike.count; i++) {
        const stored_run *other = &alike.runs[i];
        if (other->id > original->id && !other->fingerprints.old &&
            !bans_include(db, original->player)) {
            refuse_copy(db, other);
        }
    }
}
