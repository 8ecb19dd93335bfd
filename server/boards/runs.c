/* The life of a stored run. */
#include "server/boards/runs.h"

#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/boards/events.h"
#include "server/boards/players.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

bool run_was_refused_as(const stored_run *run, reason_code code)
{
    bytes why = run->verdict ? json_member(bytes_of(run->verdict), "reason") : (bytes){0};
    return json_string_is(json_member(why, "code"), reason_name(code));
}

/* A member of the verdict that runs can be listed by. `text` holds it. */
static const char *label(const decision *decided, const char *key, char text[DEMO_LABEL_SIZE])
{
    bytes value = json_member(bytes_of(decided->verdict), key);
    return json_read_text(value, text, DEMO_LABEL_SIZE) ? text : NULL;
}

static void store_decision(sql *db, int64_t id, const decision *decided)
{
    char outcome[DEMO_LABEL_SIZE];
    char platform[DEMO_LABEL_SIZE];
    char build_stamp[DEMO_LABEL_SIZE];
    stored_verdict given = {
        .json = decided->verdict,
        .outcome = label(decided, "verdict", outcome),
        .platform = label(decided, "platform", platform),
        .build_stamp = label(decided, "buildStamp", build_stamp),
        .fingerprint = decided->fingerprint,
        .place = decided->ranks ? &decided->place : NULL,
    };
    runs_set_verdict(db, id, &given);
}

void run_decide(sql *db, const stored_run *run, const decision *decided)
{
    store_decision(db, run->id, decided);
    if (decided->ranks || run->ranks) {
        player_update_entry(db, run->board, run->player);
    }
    buffer details = {0};
    json_begin_object(&details, NULL);
    run_write_members_of(&details, decided->verdict);
    if (decided->ranks) {
        json_write_double(&details, "value", place_value(&decided->place));
    }
    place entry;
    if (decided->ranks && ranking_find(db, run->board, run->player, &entry)) {
        int64_t rank = ranking_rank(db, run->board, &entry);
        runs_set_first_rank(db, run->id, rank, place_run(&entry) == run->id);
        json_write_integer(&details, "rank", rank);
    }
    json_end_object(&details);
    event_add(db, "verdict", run->id, run->board, run->player, &details);
    buffer_free(&details);
}

void run_remove(sql *db, const stored_run *run)
{
    runs_delete(db, run->id);
    player_update_entry(db, run->board, run->player);
    event_add(db, "removal", run->id, run->board, run->player, NULL);
}

void run_write_id(buffer *json, const char *key, int64_t id)
{
    char text[sizeof "-9223372036854775808"];
    snprintf(text, sizeof text, "%" PRId64, id);
    json_write_text(json, key, text);
}

void run_write_members_of(buffer *json, const char *object)
{
    size_t size = object ? strlen(object) : 0;
    if (size > strlen("{}")) {
        json_write_raw(json, NULL, (bytes){object + 1, size - 2});
    }
}
