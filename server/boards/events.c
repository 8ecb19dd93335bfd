/* Each event is stored as the JSON that the feed shows. */
#include "server/boards/events.h"

#include "proto/json/write.h"
#include "server/boards/runs.h"
#include "server/support/timestamp.h"

void event_add(sql *db, const run_event *added)
{
    buffer body = {0};
    json_begin_object(&body, NULL);
    json_write_text(&body, "type", added->type);
    timestamp_write(&body, "at", sql_now_ms(db));
    run_write_id(&body, "run", added->run);
    json_write_text(&body, "board", added->board);
    if (added->player) {
        json_write_text(&body, "player", added->player);
    }
    run_write_members_of(&body, added->details);
    json_end_object(&body);
    const char *text = sql_buffer(db, &body).data;
    if (added->offer) {
        events_insert_ranked(db, text, added->offer, added->was_first);
    } else {
        events_insert(db, text, added->player);
    }
    buffer_free(&body);
}

void event_write(buffer *json, const stored_event *event)
{
    json_begin_object(json, NULL);
    run_write_members_of(json, event->body);
    if (event->former_holder) {
        json_write_text(json, "formerHolder", event->former_holder);
    }
    json_end_object(json);
}

void events_write(sql *db, buffer *json, int64_t after, int64_t limit)
{
    event_list found = events_after(db, after, limit);
    json_begin_object(json, NULL);
    json_begin_array(json, "events");
    for (size_t i = 0; i < found.count; i++) {
        event_write(json, &found.events[i]);
        after = found.events[i].id;
    }
    json_end_array(json);
    json_write_integer(json, "next", after);
    json_end_object(json);
}
