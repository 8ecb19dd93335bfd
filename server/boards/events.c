/* Each event is stored as the JSON that the feed shows. */
#include "server/boards/events.h"

#include "proto/json/write.h"
#include "server/boards/runs.h"
#include "server/store/events.h"
#include "server/support/timestamp.h"

void event_add(sql *db, const char *type, int64_t run, const char *board_name, const char *player,
               const buffer *details)
{
    int64_t id = events_take_number(db);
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
    events_insert(db, &(stored_event){id, sql_buffer(db, &body).data}, player);
    buffer_free(&body);
}

void events_write(sql *db, buffer *json, int64_t after, int64_t limit)
{
    event_list found = events_after(db, after, limit);
    json_begin_object(json, NULL);
    json_begin_array(json, "events");
    for (size_t i = 0; i < found.count; i++) {
        json_write_raw(json, NULL, bytes_of(found.events[i].body));
        after = found.events[i].id;
    }
    json_end_array(json);
    json_write_integer(json, "next", after);
    json_end_object(json);
}
