/* Events are numbered from a row, not a sequence. A sequence lets 8 commit before 7, and a reader
 * who had seen 8 would never ask for 7; the row stays locked until 7 has committed. */
#include "server/boards/events.h"

#include "proto/json/write.h"
#include "server/boards/runs.h"
#include "server/support/timestamp.h"

void event_add(sql *db, const char *type, int64_t run, const char *board_name, const char *player,
               const buffer *details)
{
    int64_t id =
        SQL_NUMBER(db, "UPDATE counters SET value = value + 1 WHERE name = $1 RETURNING value",
                   sql_text("events"));
    buffer body = {0};
    json_begin_object(&body, NULL);
    json_write_integer(&body, "id", id);
    json_write_text(&body, "type", type);
    timestamp_write(&body, "at", sql_now_ms(db));
    run_write_id(&body, "run", run);
    json_write_text(&body, "board", board_name);
    if (player) {
        json_write_text(&body, "player", player);
    }
    if (details) {
        run_write_members_of(&body, sql_buffer(db, details).data);
    }
    json_end_object(&body);
    SQL(db, "INSERT INTO events VALUES ($1, $2, $3)", sql_integer(id), sql_text(player),
        sql_buffer(db, &body));
    buffer_free(&body);
}

void events_write(sql *db, buffer *json, int64_t after, int64_t limit)
{
    sql_rows events = SQL(db, "SELECT id, body FROM events WHERE id > $1 ORDER BY id LIMIT $2",
                          sql_integer(after), sql_integer(limit));
    json_begin_object(json, NULL);
    json_begin_array(json, "events");
    for (size_t i = 0; i < events.count; i++) {
        const sql_value *event = sql_row(events, i);
        json_write_raw(json, NULL, bytes_of(event[1].data));
        after = event[0].integer;
    }
    json_end_array(json);
    json_write_integer(json, "next", after);
    json_end_object(json);
}
