/* Snapshots' findings as JSON: within a run, and grouped as a crash reporter groups crashes. */
#include "server/boards/desyncs.h"

#include "proto/json/read.h"
#include "proto/json/write.h"

#include <string.h>

void desync_write_verdict(sql *db, buffer *json, const stored_run *run)
{
    stored_snapshot snapshot;
    if (strcmp(run->outcome, verdict_kind_name(VERDICT_DIVERGED)) != 0 ||
        !snapshots_find(db, run->id, &snapshot)) {
        run_write_members_of(json, run->verdict);
        return;
    }
    json_cursor cursor = json_enter(bytes_of(run->verdict));
    for (bytes key, value; json_next_member(&cursor, &key, &value);) {
        bool is_divergence = json_string_is(key, "divergence");
        const char *end = value.data + value.size - (is_divergence ? strlen("}") : 0);
        json_write_raw(json, NULL, (bytes){key.data, (size_t)(end - key.data)});
        if (is_divergence) {
            run_write_members_of(json, snapshot.comparison);
            json_end_object(json);
        }
    }
}

void desyncs_write(buffer *json, desync_list list)
{
    json_begin_object(json, NULL);
    json_begin_array(json, "desyncs");
    for (size_t i = 0; i < list.count; i++) {
        const desync_group *group = &list.groups[i];
        json_begin_object(json, NULL);
        json_write_text(json, "field", group->field);
        json_write_text(json, "kind", group->kind);
        json_write_bool(json, "hasSnapshot", group->has_snapshot);
        json_write_text(json, "game", group->game);
        json_write_text(json, "gameVersion", group->game_version);
        json_write_text(json, "platform", group->platform);
        json_write_text(json, "buildStamp", group->build_stamp);
        json_write_integer(json, "runs", group->runs);
        json_write_integer(json, "players", group->players);
        run_write_id(json, "example", group->latest_run);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}
