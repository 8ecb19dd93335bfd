/* What follows from a board's settings, and how they are kept. A series' board stores only its
 * level, period and seed, so a change to the series reaches all its boards at once. */
#include "server/boards/board.h"

#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/store/boards.h"
#include "server/store/outages.h"
#include "server/support/timestamp.h"

#include <sodium.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

bool name_list_has(const name_list *list, const char *name)
{
    for (int i = 0; i < list->count; i++) {
        if (strcmp(list->names[i], name) == 0) {
            return true;
        }
    }
    return false;
}

bool board_name_is_valid(const char *name)
{
    size_t size =
        strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.:");
    return size > 0 && size < BOARD_NAME_SIZE && name[size] == '\0';
}

bool board_is_open(const board *settings, int64_t now_ms, reason *why)
{
    char moment[TIMESTAMP_SIZE];
    if (now_ms < settings->opens_at_ms) {
        return refuse(why, REASON_BOARD_CLOSED, "board %s opens at %s", settings->name,
                      timestamp_format(settings->opens_at_ms, moment));
    }
    if (settings->closes_at_ms != BOARD_UNSET && now_ms >= settings->closes_at_ms) {
        return refuse(why, REASON_BOARD_CLOSED, "board %s closed at %s", settings->name,
                      timestamp_format(settings->closes_at_ms, moment));
    }
    return true;
}

int64_t board_closes_at_ms(const board *settings)
{
    int64_t closes_at_ms =
        settings->closes_at_ms == BOARD_UNSET ? INT64_MAX : settings->closes_at_ms;
    return MIN(closes_at_ms, settings->period.ends_at_ms);
}

bool board_shows_demos(const board *settings, int64_t now_ms)
{
    return settings->demos == DEMOS_PUBLIC ||
           (settings->demos == DEMOS_AFTER_CLOSE && now_ms >= board_closes_at_ms(settings));
}

void board_scope(const board *settings, char scope[BOARD_NAME_SIZE])
{
    if (settings->series[0]) {
        snprintf(scope, BOARD_NAME_SIZE, "%s:%.64s", settings->series, settings->level_hash);
    } else {
        memcpy(scope, settings->name, BOARD_NAME_SIZE);
    }
}

static bool read_stored(sql *db, const char *name, bool is_series, const char *json, board *out)
{
    reason why;
    if (!board_read(name, is_series, bytes_of(json), out, &why)) {
        sql_fail(db, "the settings of %s are damaged: %s", name, why.message);
        return false;
    }
    return true;
}

static void read_own_part(bytes json, board *out)
{
    char label[sizeof out->period.label] = "";
    json_read_text(json_member(json, "level"), out->level, sizeof out->level);
    json_read_text(json_member(json, "levelHash"), out->level_hash, sizeof out->level_hash);
    json_read_text(json_member(json, "period"), label, sizeof label);
    period_read(label, 0, &out->period);
    if (out->seed == SEED_OF_PERIOD) {
        json_read_integer(json_member(json, "seed"), 0, UINT32_MAX, &out->seed);
    }
}

static void write_own_part(buffer *json, const board *settings)
{
    json_write_text(json, "level", settings->level);
    json_write_text(json, "levelHash", settings->level_hash);
    json_write_text(json, "period", settings->period.label);
    json_write_integer(json, "seed", randombytes_random());
}

bool board_load(sql *db, const char *name, board *out)
{
    stored_board stored;
    if (!board_name_is_valid(name) || !boards_find(db, name, &stored)) {
        return false;
    }
    if (!stored.series_settings) {
        return read_stored(db, name, false, stored.settings, out);
    }
    if (!read_stored(db, stored.series, true, stored.series_settings, out)) {
        return false;
    }
    out->is_series = false;
    snprintf(out->name, sizeof out->name, "%s", name);
    read_own_part(bytes_of(stored.settings), out);
    return true;
}

bool board_load_series(sql *db, const char *name, board *out)
{
    const char *stored = board_name_is_valid(name) ? series_find(db, name) : NULL;
    return stored && read_stored(db, name, true, stored, out);
}

void board_save(sql *db, const board *settings)
{
    bool is_of_series = settings->series[0] && !settings->is_series;
    buffer json = {0};
    json_begin_object(&json, NULL);
    (is_of_series ? write_own_part : board_write_members)(&json, settings);
    json_end_object(&json);
    const char *text = sql_buffer(db, &json).data;
    if (is_of_series) {
        boards_insert(db, settings->name, settings->series, text);
    } else if (settings->is_series) {
        series_put(db, settings->name, text);
    } else if (!boards_insert(db, settings->name, NULL, text)) {
        boards_update(db, settings->name, text);
    }
    if (!is_of_series) {
        outages_note_close(db, settings->closes_at_ms);
    }
    buffer_free(&json);
}
