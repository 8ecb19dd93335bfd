/* A run that release 1.0.0 judged has only that release's fingerprint until it is replayed.
 * Different runs can share that one, so it counts only together with the same result. */
#include "server/boards/copies.h"

#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/store/players.h"

#include <stdio.h>
#include <string.h>

enum {
    /* Where thousands of honest runs may coincide, only so many are looked at for a hidden one. */
    SAMPLE_OF_ALLOWED_COPIES = 4
};

run_fingerprints copies_fingerprints(const verdict *replayed)
{
    return (run_fingerprints){replayed->fingerprints[0], replayed->fingerprints[1],
                              replayed->fingerprint};
}

void copies_see_through_padding(sql *db, verdict *replayed)
{
    const buffer *beginnings = &replayed->beginnings;
    const char *found = beginnings->size > 0 ? runs_first_with_effects(db, beginnings) : NULL;
    if (found) {
        snprintf(replayed->fingerprints[1], sizeof replayed->fingerprints[1], "%s", found);
    }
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

static bool has_result(const stored_run *other, bytes result)
{
    return bytes_same(json_member(bytes_of(other->verdict), "result"), result);
}

static bool is_same_play(const stored_run *other, const run_fingerprints *fingerprints,
                         bytes result)
{
    const run_fingerprints *theirs = &other->fingerprints;
    if (!theirs->inputs) {
        return is_same(theirs->old, fingerprints->old) && has_result(other, result);
    }
    return is_same(theirs->inputs, fingerprints->inputs) ||
           is_same(theirs->effects, fingerprints->effects);
}

static bool competes_with(const stored_run *run, const stored_run *other)
{
    return strcmp(run->board, other->board) == 0 || is_same(run->series, other->series);
}

/* A run with too little play has no fingerprints, so its result stands in for them. */
static bool repeats_own(const stored_run *run, const stored_run *own,
                        const run_fingerprints *fingerprints, bytes result)
{
    if (is_distinctive(fingerprints)) {
        return is_same_play(own, fingerprints, result);
    }
    return competes_with(run, own) && !is_distinctive(&own->fingerprints) &&
           has_result(own, result);
}

static void weigh_rival(sql *db, const stored_run *run, const stored_run *other,
                        copy_findings *found)
{
    if (other->review.standing == STANDING_HIDDEN ||
        (!other->is_listed && bans_include(db, other->player))) {
        found->matches_hidden = true;
    } else if (competes_with(run, other) && other->id < run->id) {
        found->has_original = true;
    }
    /* The ranks that release 1.0.0 gave stay as they are, unless `reverify` is asked. */
    if (competes_with(run, other) && other->id > run->id && !other->fingerprints.old) {
        found->later.runs[found->later.count++] = *other;
    }
}

copy_findings copies_find(sql *db, const board *settings, const stored_run *run,
                          const run_fingerprints *fingerprints, bytes result)
{
    bool can_be_copy = is_distinctive(fingerprints);
    run_list alike = runs_alike(db, run, can_be_copy ? fingerprints : &(run_fingerprints){0},
                                settings->allow_duplicates ? SAMPLE_OF_ALLOWED_COPIES : INT64_MAX);
    copy_findings found = {
        .lost_original = can_be_copy && run_was_refused_as(run, REASON_DUPLICATE),
        .later.runs = alike.runs, /* which is never ahead of the loop */
    };
    for (size_t i = 0; i < alike.count; i++) {
        const stored_run *other = &alike.runs[i];
        if (strcmp(other->player, run->player) == 0) {
            found.was_hidden |=
                other->id != run->id && repeats_own(run, other, fingerprints, result);
            continue;
        }
        found.lost_original &= !competes_with(run, other);
        if (is_same_play(other, fingerprints, result)) {
            weigh_rival(db, run, other, &found);
        }
    }
    return found;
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
    decision refusal = {sql_buffer(db, &json).data, copy->fingerprints, copy->excused_ms,
                        .review = copy->review};
    run_decide(db, copy, &refusal);
    buffer_free(&json);
}

void copies_refuse_later(sql *db, const stored_run *original, const copy_findings *found)
{
    if (found->later.count == 0 || original->review.standing == STANDING_HIDDEN ||
        bans_include(db, original->player) || !sql_claim_scope(db)) {
        return;
    }
    for (size_t i = 0; i < found->later.count; i++) {
        refuse_copy(db, &found->later.runs[i]);
    }
}
