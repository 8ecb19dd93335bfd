/* A board's settings are one table, from which their reading, writing and comparing follow. */
#include "server/boards/board.h"

#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/store/boards.h"
#include "server/support/timestamp.h"

#include <stdio.h>
#include <string.h>

enum {
    DEFAULT_CLOCK_SLACK_SECONDS = 30
};

typedef enum setting_type {
    SETTING_TEXT,
    SETTING_LIST,
    SETTING_WORD,
    SETTING_INTEGER,
    SETTING_MOMENT,
    SETTING_SECONDS,
    SETTING_SWITCH
} setting_type;

typedef struct setting {
    const char *key;
    size_t offset;
    size_t size;
    setting_type type;
    const char *expected;
    bool required;
    bool decides_places;
    int64_t least;
    const char *words[4];
} setting;

#define FIELD(name) offsetof(board, name), sizeof(((board *)NULL)->name)
#define A_MOMENT "a time such as \"2030-01-31T18:00:00Z\", or seconds since 1970"

static const setting settings_table[] = {
    {"game", FIELD(game), SETTING_TEXT, "a game's name", .required = true, .decides_places = true},
    {"gameVersions", FIELD(game_versions), SETTING_LIST, "a list of 1 to 16 versions, as text"},
    {"level", FIELD(level), SETTING_TEXT, "a level's name"},
    {"levelHash", FIELD(level_hash), SETTING_TEXT, "a level's hash, as GET /v1/games lists it",
     .required = true, .decides_places = true},
    {"rankBy", FIELD(rank_by), SETTING_TEXT, "\"endStep\" or the name of a channel",
     .required = true, .decides_places = true},
    {"order", FIELD(order), SETTING_WORD, "\"asc\" or \"desc\"", .required = true,
     .decides_places = true, .words = {"asc", "desc"}},
    {"endStates", FIELD(end_states), SETTING_LIST, "a list of 1 to 16 states such as \"complete\"",
     .decides_places = true},
    {"seed", FIELD(seed), SETTING_INTEGER, "a whole number from 0 to 4294967295",
     .decides_places = true},
    {"opensAt", FIELD(opens_at_ms), SETTING_MOMENT, A_MOMENT},
    {"closesAt", FIELD(closes_at_ms), SETTING_MOMENT, A_MOMENT},
    {"attempts", FIELD(attempts), SETTING_INTEGER, "a whole number from 1", .least = 1},
    {"tickets", FIELD(tickets), SETTING_WORD, "\"required\" or \"optional\"",
     .words = {"optional", "required"}},
    {"clockSlack", FIELD(clock_slack_seconds), SETTING_SECONDS, "a number of seconds from 0"},
    {"guests", FIELD(guests), SETTING_SWITCH, "true or false"},
    {"allowDuplicates", FIELD(allow_duplicates), SETTING_SWITCH, "true or false"},
    {"demos", FIELD(demos), SETTING_WORD, "\"private\", \"afterClose\" or \"public\"",
     .words = {"private", "afterClose", "public"}},
    {0},
};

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

static bool read_name(bytes value, char *out, size_t capacity)
{
    return json_read_text(value, out, capacity) && out[0] != '\0';
}

static bool read_list(bytes value, name_list *list)
{
    *list = (name_list){0};
    json_cursor cursor = json_enter(value);
    for (bytes item; json_next_item(&cursor, &item); list->count++) {
        if (list->count == BOARD_LIST_LENGTH ||
            !read_name(item, list->names[list->count], DEMO_NAME_SIZE)) {
            return false;
        }
    }
    return list->count > 0;
}

static bool read_word(bytes value, const char *const *words, int *index)
{
    for (*index = 0; words[*index]; ++*index) {
        if (json_string_is(value, words[*index])) {
            return true;
        }
    }
    return false;
}

static bool read_setting(const setting *row, bytes value, void *field)
{
    switch (row->type) {
    case SETTING_TEXT:
        return read_name(value, field, row->size);
    case SETTING_LIST:
        return read_list(value, field);
    case SETTING_WORD:
        return read_word(value, row->words, field);
    case SETTING_INTEGER:
        return json_read_integer(value, row->least, UINT32_MAX, field);
    case SETTING_MOMENT:
        return timestamp_read(value, field);
    case SETTING_SECONDS:
        return json_read_double(value, field) && *(double *)field >= 0;
    default:
        return json_read_bool(value, field);
    }
}

static bool read_member(bytes key, bytes value, board *out, reason *why)
{
    for (const setting *row = settings_table; row->key; row++) {
        if (json_string_is(key, row->key)) {
            return !json_is_set(value) || read_setting(row, value, (char *)out + row->offset) ||
                   refuse(why, REASON_MALFORMED, "%s must be %s", row->key, row->expected);
        }
    }
    /* What the service adds when it shows a board may be sent back. A misspelt "closesAt" may not
     * pass, or the board would never close. */
    return json_string_is(key, "board") || json_string_is(key, "size") ||
           refuse(why, REASON_MALFORMED, "a board has no setting %.*s", (int)key.size, key.data);
}

static bool check_settings(bytes json, const board *read, reason *why)
{
    for (const setting *row = settings_table; row->key; row++) {
        if (row->required && !json_is_set(json_member(json, row->key))) {
            return refuse(why, REASON_MALFORMED, "a board needs %s: %s", row->key, row->expected);
        }
    }
    if (read->closes_at_ms != BOARD_UNSET && read->closes_at_ms <= read->opens_at_ms) {
        return refuse(why, REASON_MALFORMED, "closesAt must be later than opensAt");
    }
    if (strcmp(read->rank_by, "state") == 0) {
        return refuse(why, REASON_MALFORMED, "rankBy must be a number, which \"state\" is not");
    }
    return true;
}

bool board_read(const char *name, bytes json, board *out, reason *why)
{
    *out = (board){
        .end_states = {1, {"complete"}},
        .seed = BOARD_UNSET,
        .opens_at_ms = BOARD_UNSET,
        .closes_at_ms = BOARD_UNSET,
        .attempts = BOARD_UNSET,
        .clock_slack_seconds = DEFAULT_CLOCK_SLACK_SECONDS,
    };
    snprintf(out->name, sizeof out->name, "%s", name);
    if (json_type_of(json) != JSON_OBJECT) {
        return refuse(why, REASON_MALFORMED, "a board is a JSON object");
    }
    json_cursor cursor = json_enter(json);
    for (bytes key, value; json_next_member(&cursor, &key, &value);) {
        if (!read_member(key, value, out, why)) {
            return false;
        }
    }
    return check_settings(json, out, why);
}

static void write_list(buffer *json, const char *key, const name_list *list)
{
    json_begin_array(json, key);
    for (int i = 0; i < list->count; i++) {
        json_write_text(json, NULL, list->names[i]);
    }
    json_end_array(json);
}

static void write_setting(buffer *json, const setting *row, const void *field)
{
    switch (row->type) {
    case SETTING_TEXT:
        if (*(const char *)field != '\0') {
            json_write_text(json, row->key, field);
        }
        break;
    case SETTING_LIST:
        write_list(json, row->key, field);
        break;
    case SETTING_WORD:
        json_write_text(json, row->key, row->words[*(const int *)field]);
        break;
    case SETTING_INTEGER:
    case SETTING_MOMENT:
        if (*(const int64_t *)field != BOARD_UNSET) {
            (row->type == SETTING_MOMENT ? timestamp_write : json_write_integer)(
                json, row->key, *(const int64_t *)field);
        }
        break;
    case SETTING_SECONDS:
        json_write_double(json, row->key, *(const double *)field);
        break;
    default:
        json_write_bool(json, row->key, *(const bool *)field);
    }
}

void board_write_members(buffer *json, const board *settings)
{
    json_write_text(json, "board", settings->name);
    for (const setting *row = settings_table; row->key; row++) {
        write_setting(json, row, (const char *)settings + row->offset);
    }
}

static bool list_is_within(const name_list *part, const name_list *whole)
{
    for (int i = 0; i < part->count; i++) {
        if (!name_list_has(whole, part->names[i])) {
            return false;
        }
    }
    return true;
}

static bool setting_is_same(const setting *row, const void *left, const void *right)
{
    switch (row->type) {
    case SETTING_TEXT:
        return strcmp(left, right) == 0;
    case SETTING_LIST:
        return list_is_within(left, right) && list_is_within(right, left);
    default:
        return memcmp(left, right, row->size) == 0;
    }
}

const char *board_ranking_difference(const board *before, const board *after)
{
    for (const setting *row = settings_table; row->key; row++) {
        if (row->decides_places && !setting_is_same(row, (const char *)before + row->offset,
                                                    (const char *)after + row->offset)) {
            return row->key;
        }
    }
    return NULL;
}

static bool has_closed(const board *settings, int64_t now_ms)
{
    return settings->closes_at_ms != BOARD_UNSET && now_ms >= settings->closes_at_ms;
}

bool board_is_open(const board *settings, int64_t now_ms, reason *why)
{
    char moment[TIMESTAMP_SIZE];
    if (now_ms < settings->opens_at_ms) {
        return refuse(why, REASON_BOARD_CLOSED, "board %s opens at %s", settings->name,
                      timestamp_format(settings->opens_at_ms, moment));
    }
    if (has_closed(settings, now_ms)) {
        return refuse(why, REASON_BOARD_CLOSED, "board %s closed at %s", settings->name,
                      timestamp_format(settings->closes_at_ms, moment));
    }
    return true;
}

bool board_shows_demos(const board *settings, int64_t now_ms)
{
    return settings->demos == DEMOS_PUBLIC ||
           (settings->demos == DEMOS_AFTER_CLOSE && has_closed(settings, now_ms));
}

bool board_load(sql *db, const char *name, board *out)
{
    if (!board_name_is_valid(name)) {
        return false;
    }
    const char *stored = boards_find(db, name);
    reason why;
    if (stored && !board_read(name, bytes_of(stored), out, &why)) {
        sql_fail(db, "the settings of board %s are damaged: %s", name, why.message);
        return false;
    }
    return stored != NULL;
}

void board_save(sql *db, const board *settings)
{
    buffer json = {0};
    json_begin_object(&json, NULL);
    board_write_members(&json, settings);
    json_end_object(&json);
    boards_put(db, settings->name, sql_buffer(db, &json).data);
    buffer_free(&json);
}
