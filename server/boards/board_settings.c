/* A board's settings are one table, from which their reading, writing and comparing follow. */
#include "server/boards/board.h"

#include "proto/base/suggest.h"
#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/support/timestamp.h"

#include <stdio.h>
#include <string.h>
#include <sys/param.h>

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
    SETTING_SWITCH,
    SETTING_SEED,
    SETTING_REVIEW,
    SETTING_LEVELS,
    SETTING_PERIODS
} setting_type;

typedef enum setting_owner {
    OF_BOTH,
    OF_BOARD,
    OF_SERIES
} setting_owner;

typedef struct setting {
    const char *key;
    size_t offset;
    size_t size;
    setting_type type;
    const char *expected;
    setting_owner owner;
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
    {"level", FIELD(level), SETTING_TEXT, "a level's name", OF_BOARD},
    {"levelHash", FIELD(level_hash), SETTING_TEXT, "a level's hash, as GET /v1/games lists it",
     OF_BOARD, .decides_places = true},
    {"levels", FIELD(levels), SETTING_LEVELS, "\"*\" or a list of levels' names", OF_SERIES,
     .required = true},
    {"periods", FIELD(periods), SETTING_PERIODS,
     "a list from \"all\", \"month\", \"week\" and \"day\"", OF_SERIES},
    {"rankBy", FIELD(rank_by), SETTING_TEXT, "\"endStep\" or the name of a channel",
     .required = true, .decides_places = true},
    {"order", FIELD(order), SETTING_WORD, "\"asc\" or \"desc\"", .required = true,
     .decides_places = true, .words = {"asc", "desc"}},
    {"endStates", FIELD(end_states), SETTING_LIST, "a list of 1 to 16 states such as \"complete\"",
     .decides_places = true},
    {"seed", FIELD(seed), SETTING_SEED,
     "a whole number from 0 to 4294967295, or in a series \"period\"", .decides_places = true},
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
    {"publicTop", FIELD(public_top), SETTING_INTEGER, "a whole number from 0"},
    {"review", FIELD(review), SETTING_REVIEW, "an object such as {\"top\": 10, \"similar\": true}"},
    {"accounts", FIELD(accounts), SETTING_SWITCH, "true or false"},
    {0},
};

static bool has_setting(const board *settings, const setting *row)
{
    return row->owner != (settings->is_series ? OF_BOARD : OF_SERIES);
}

static const char *kind_of(const board *settings)
{
    return settings->is_series ? "series" : "board";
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

static bool read_levels(bytes value, bytes *levels)
{
    *levels = value;
    size_t count = 0;
    json_cursor cursor = json_enter(value);
    for (bytes item; json_next_item(&cursor, &item); count++) {
        char name[DEMO_LABEL_SIZE];
        if (!read_name(item, name, sizeof name)) {
            return false;
        }
    }
    return count > 0 || json_string_is(value, "*");
}

static bool read_periods(bytes value, unsigned *periods)
{
    *periods = 0;
    json_cursor cursor = json_enter(value);
    for (bytes item; json_next_item(&cursor, &item);) {
        int kind = 0;
        if (!read_word(item, period_words, &kind)) {
            return false;
        }
        *periods |= 1U << kind;
    }
    return *periods != 0;
}

static bool read_seed(bytes value, int64_t *seed)
{
    *seed = SEED_OF_PERIOD;
    return json_string_is(value, "period") || json_read_integer(value, 0, UINT32_MAX, seed);
}

static bool read_review(bytes value, board_review *review)
{
    json_cursor cursor = json_enter(value);
    for (bytes key, member; json_next_member(&cursor, &key, &member);) {
        bool is_read =
            json_string_is(key, "top")
                ? json_read_integer(member, 0, UINT32_MAX, &review->top)
                : json_string_is(key, "similar") && json_read_bool(member, &review->similar);
        if (!is_read) {
            return false;
        }
    }
    return json_type_of(value) == JSON_OBJECT;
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
    case SETTING_SEED:
        return read_seed(value, field);
    case SETTING_REVIEW:
        return read_review(value, field);
    case SETTING_LEVELS:
        return read_levels(value, field);
    case SETTING_PERIODS:
        return read_periods(value, field);
    default:
        return json_read_bool(value, field);
    }
}

static bool read_member(bytes key, bytes value, board *out, reason *why)
{
    suggestion hint = {.typed = {key.data + 1, key.size - 2}};
    for (const setting *row = settings_table; row->key; row++) {
        if (has_setting(out, row) && json_string_is(key, row->key)) {
            return !json_is_set(value) || read_setting(row, value, (char *)out + row->offset) ||
                   refuse(why, REASON_MALFORMED, "%s must be %s", row->key, row->expected);
        }
    }
    /* What the service adds when it shows a board may be sent back. A misspelt "closesAt" may not
     * pass, or the board would never close. */
    if (json_string_is(key, kind_of(out)) ||
        json_string_is(key, out->is_series ? "editions" : "size")) {
        return true;
    }
    for (const setting *row = settings_table; row->key; row++) {
        if (has_setting(out, row)) {
            suggest(&hint, row->key);
        }
    }
    return refuse(why, REASON_MALFORMED, "a %s has no setting %.*s%s%s%s", kind_of(out),
                  (int)key.size, key.data, hint.nearest ? "; did you mean \"" : "",
                  hint.nearest ? hint.nearest : "", hint.nearest ? "\"?" : "");
}

static bool check_series(const board *read, reason *why)
{
    bool has_one_period = (read->periods & (read->periods - 1)) == 0;
    if (!has_one_period && read->attempts != BOARD_UNSET) {
        return refuse(why, REASON_MALFORMED, "attempts needs a series of one period");
    }
    if (!has_one_period && read->seed == SEED_OF_PERIOD) {
        return refuse(why, REASON_MALFORMED, "a seed for each period needs a series of one period");
    }
    return true;
}

static bool check_board(const board *read, reason *why)
{
    if (!read->level[0] && !read->level_hash[0]) {
        return refuse(why, REASON_MALFORMED,
                      "a board needs levelHash or level, as GET /v1/games lists them");
    }
    if (read->seed == SEED_OF_PERIOD) {
        return refuse(why, REASON_MALFORMED, "seed must be a number; only a series has periods");
    }
    return true;
}

static bool check_settings(bytes json, const board *read, reason *why)
{
    for (const setting *row = settings_table; row->key; row++) {
        if (row->required && has_setting(read, row) && !json_is_set(json_member(json, row->key))) {
            return refuse(why, REASON_MALFORMED, "a %s needs %s: %s", kind_of(read), row->key,
                          row->expected);
        }
    }
    if (read->closes_at_ms != BOARD_UNSET && read->closes_at_ms <= read->opens_at_ms) {
        return refuse(why, REASON_MALFORMED, "closesAt must be later than opensAt");
    }
    if (strcmp(read->rank_by, "state") == 0) {
        return refuse(why, REASON_MALFORMED, "rankBy must be a number, which \"state\" is not");
    }
    return read->is_series ? check_series(read, why) : check_board(read, why);
}

bool board_read(const char *name, bool is_series, bytes json, board *out, reason *why)
{
    *out = (board){
        .end_states = {1, {"complete"}},
        .seed = BOARD_UNSET,
        .opens_at_ms = BOARD_UNSET,
        .closes_at_ms = BOARD_UNSET,
        .attempts = BOARD_UNSET,
        .clock_slack_seconds = DEFAULT_CLOCK_SLACK_SECONDS,
        .public_top = BOARD_UNSET,
        .is_series = is_series,
        .periods = 1U << PERIOD_ALL,
        .period = {PERIOD_ALL, 0, INT64_MAX},
    };
    snprintf(out->name, sizeof out->name, "%s", name);
    snprintf(out->series, sizeof out->series, "%s", is_series ? name : "");
    if (json_type_of(json) != JSON_OBJECT) {
        return refuse(why, REASON_MALFORMED, "a %s is a JSON object", kind_of(out));
    }
    json_cursor cursor = json_enter(json);
    for (bytes key, value; json_next_member(&cursor, &key, &value);) {
        if (!read_member(key, value, out, why)) {
            return false;
        }
    }
    return check_settings(json, out, why);
}

static void write_review(buffer *json, const char *key, const board_review *review)
{
    if (review->top > 0 || review->similar) {
        json_begin_object(json, key);
        json_write_integer(json, "top", review->top);
        json_write_bool(json, "similar", review->similar);
        json_end_object(json);
    }
}

static void write_periods(buffer *json, const char *key, unsigned periods)
{
    json_begin_array(json, key);
    for (int kind = 0; kind < PERIOD_KIND_COUNT; kind++) {
        if (periods & 1U << kind) {
            json_write_text(json, NULL, period_words[kind]);
        }
    }
    json_end_array(json);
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
    case SETTING_REVIEW:
        write_review(json, row->key, field);
        break;
    case SETTING_LEVELS:
        json_write_raw(json, row->key, *(const bytes *)field);
        break;
    case SETTING_PERIODS:
        write_periods(json, row->key, *(const unsigned *)field);
        break;
    case SETTING_SEED:
    case SETTING_INTEGER:
    case SETTING_MOMENT:
        if (*(const int64_t *)field == SEED_OF_PERIOD) {
            json_write_text(json, row->key, "period");
        } else if (*(const int64_t *)field != BOARD_UNSET) {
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
    board shown = *settings;
    json_write_text(json, kind_of(settings), settings->name);
    if (settings->series[0] && !settings->is_series) {
        json_write_text(json, "series", settings->series);
        json_write_text(json, "period", period_words[settings->period.kind]);
    }
    if (settings->period.kind != PERIOD_ALL) {
        shown.opens_at_ms = MAX(settings->opens_at_ms, settings->period.starts_at_ms);
        shown.closes_at_ms = board_closes_at_ms(settings);
    }
    for (const setting *row = settings_table; row->key; row++) {
        if (has_setting(settings, row)) {
            write_setting(json, row, (const char *)&shown + row->offset);
        }
    }
}

void board_write_changed(buffer *json, const board *settings, bytes changes)
{
    bool names_level = json_is_set(json_member(changes, "level"));
    json_begin_object(json, NULL);
    for (const setting *row = settings_table; row->key; row++) {
        bool is_replaced = json_member(changes, row->key).data ||
                           (names_level && strcmp(row->key, "levelHash") == 0);
        if (has_setting(settings, row) && !is_replaced) {
            write_setting(json, row, (const char *)settings + row->offset);
        }
    }
    bytes key;
    bytes value;
    json_cursor cursor = json_enter(changes);
    while (json_next_member(&cursor, &key, &value)) {
        json_write_raw(json, NULL, (bytes){key.data, (size_t)(value.data + value.size - key.data)});
    }
    json_end_object(json);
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
