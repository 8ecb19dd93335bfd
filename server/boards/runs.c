/* The life of a stored run. */
#include "server/boards/runs.h"

#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/boards/events.h"
#include "server/boards/players.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

bool run_from_row(const sql_value *row, stored_run *out)
{
    if (!row) {
        return false;
    }
    *out = (stored_run){
        .id = row[0].integer,
        .board = row[1].data,
        .player = row[2].data,
        .demo_hash = row[3].data,
        .received_at_ms = row[4].integer,
        .has_ticket = row[5].size == SECRET_HASH_SIZE,
        .ticket_seed = (uint32_t)row[6].integer,
        .ticket_issued_at_ms = row[7].integer,
        .outcome = row[8].data,
        .verdict = row[9].data,
        .first_rank = row[11].integer,
        .first_best = row[12].integer != 0,
    };
    if (out->has_ticket) {
        memcpy(out->ticket.bytes, row[5].data, SECRET_HASH_SIZE);
    }
    out->ranks = place_from_cell(&row[10], &out->place);
    return true;
}

bool run_load(sql *db, int64_t id, stored_run *out)
{
    return run_from_row(
        SQL_ROW(db, "SELECT " RUN_COLUMNS " FROM runs WHERE id = $1", sql_integer(id)), out);
}

bool run_was_refused_as(const stored_run *run, reason_code code)
{
    bytes why = run->verdict ? json_member(bytes_of(run->verdict), "reason") : (bytes){0};
    return json_string_is(json_member(why, "code"), reason_name(code));
}

bytes run_load_demo(sql *db, int64_t id)
{
    const sql_value *row = SQL_ROW(db, "SELECT body FROM demos WHERE run = $1", sql_integer(id));
    return row ? (bytes){row->data, row->size} : (bytes){0};
}

int64_t run_add(sql *db, const stored_run *added, bytes upload)
{
    int64_t id = SQL_NUMBER(
        db,
        "INSERT INTO runs (board, player, demo_hash, received_at, ticket, ticket_seed,"
        " ticket_issued_at, outcome) VALUES ($1, $2, $3, $4, $5, $6, $7, 'pending') RETURNING id",
        sql_text(added->board), sql_text(added->player), sql_text(added->demo_hash),
        sql_integer(added->received_at_ms), sql_hash(added->has_ticket ? &added->ticket : NULL),
        sql_integer(added->ticket_seed), sql_integer(added->ticket_issued_at_ms));
    SQL(db, "INSERT INTO demos VALUES ($1, $2)", sql_integer(id),
        sql_blob(upload.data, upload.size));
    return id;
}

/* A member of the verdict that runs can be listed by. `text` holds it. */
static sql_value label(const decision *decided, const char *key, char text[DEMO_LABEL_SIZE])
{
    bytes value = json_member(bytes_of(decided->verdict), key);
    return sql_text(json_read_text(value, text, DEMO_LABEL_SIZE) ? text : NULL);
}

static void store_ruling(sql *db, int64_t id, const decision *decided)
{
    char outcome[DEMO_LABEL_SIZE];
    char platform[DEMO_LABEL_SIZE];
    char build_stamp[DEMO_LABEL_SIZE];
    SQL(db,
        "UPDATE runs SET outcome = $2, verdict = $3, platform = $4, build_stamp = $5,"
        " fingerprint = $6, place = $7, unranked_at = $8, first_rank = NULL WHERE id = $1",
        sql_integer(id), label(decided, "verdict", outcome), sql_text(decided->verdict),
        label(decided, "platform", platform), label(decided, "buildStamp", build_stamp),
        sql_text(decided->fingerprint), sql_place(decided->ranks ? &decided->place : NULL),
        decided->ranks ? sql_null() : sql_integer(sql_now_ms(db)));
}

void run_decide(sql *db, const stored_run *run, const decision *decided)
{
    store_ruling(db, run->id, decided);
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
        SQL(db, "UPDATE runs SET first_rank = $2, first_best = $3 WHERE id = $1",
            sql_integer(run->id), sql_integer(rank), sql_integer(place_run(&entry) == run->id));
        json_write_integer(&details, "rank", rank);
    }
    json_end_object(&details);
    event_add(db, "verdict", run->id, run->board, run->player, &details);
    buffer_free(&details);
}

void run_remove(sql *db, const stored_run *run)
{
    SQL(db, "DELETE FROM leases WHERE run = $1", sql_integer(run->id));
    SQL(db, "DELETE FROM runs WHERE id = $1", sql_integer(run->id));
    SQL(db, "DELETE FROM demos WHERE run = $1", sql_integer(run->id));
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
