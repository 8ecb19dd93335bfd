/* Each key of game.json is a row. A refusal names the file, line, column and key. */
#include "server/catalog/game_file.h"

#include "proto/base/file.h"
#include "proto/base/suggest.h"
#include "proto/json/read.h"
#include "proto/json/scan.h"
#include "server/support/log.h"

#include <string.h>

enum {
    LARGEST_FILE = 1 << 20
};

static const double LARGEST_NUMBER = 1e9;

const game_file game_file_defaults = {.level_pattern = "levels/**/*.json",
                                      .startup_timeout_ms = 20000,
                                      .replay_timeout_ms = 10000,
                                      .step_timeout_ms = 1,
                                      .memory_mib = 2048};

static bool read_name(bytes value, void *out)
{
    return json_read_text(value, out, DEMO_NAME_SIZE) && *(char *)out != '\0';
}

static bool read_pattern(bytes value, void *out)
{
    return json_read_text(value, out, DEMO_LABEL_SIZE) && *(char *)out != '\0';
}

static bool read_flag(bytes value, void *out)
{
    return json_read_bool(value, out);
}

static bool read_amount(bytes value, void *out)
{
    double *number = out;
    return json_read_double(value, number) && *number >= 0 && *number <= LARGEST_NUMBER;
}

static bool read_positive(bytes value, void *out)
{
    return read_amount(value, out) && *(double *)out > 0;
}

static bool is_list_of_strings(bytes value)
{
    size_t words = 0;
    json_cursor cursor = json_enter(value);
    for (bytes word; json_next_item(&cursor, &word); words++) {
        if (json_type_of(word) != JSON_STRING) {
            return false;
        }
    }
    return words > 0;
}

static bool read_strings(bytes value, void *out)
{
    *(bytes *)out = value;
    return json_type_of(value) == JSON_STRING || json_is_empty(value) || is_list_of_strings(value);
}

static bool read_runners(bytes value, void *out)
{
    json_cursor cursor = json_enter(value);
    for (bytes key, command; json_next_member(&cursor, &key, &command);) {
        char version[DEMO_NAME_SIZE];
        if (!read_name(key, version) || !is_list_of_strings(command)) {
            return false;
        }
    }
    *(bytes *)out = value;
    return json_type_of(value) == JSON_OBJECT;
}

static bool read_environment(bytes value, void *out)
{
    json_cursor cursor = json_enter(value);
    for (bytes key, text; json_next_member(&cursor, &key, &text);) {
        char name[DEMO_NAME_SIZE];
        if (!read_name(key, name) || strchr(name, '=') != NULL ||
            json_type_of(text) != JSON_STRING) {
            return false;
        }
    }
    *(bytes *)out = value;
    return json_type_of(value) == JSON_OBJECT;
}

typedef struct game_key {
    const char *name;
    bool (*read)(bytes value, void *out);
    size_t offset;
    const char *expected;
} game_key;

static const game_key game_keys[] = {
    {"name", read_name, offsetof(game_file, name), "a string of 1 to 128 bytes"},
    {"latest", read_name, offsetof(game_file, latest), "a version as a string, such as \"2\""},
    {"levels", read_pattern, offsetof(game_file, level_pattern),
     "a pattern, such as \"levels/**/*.json\""},
    {"runners", read_runners, offsetof(game_file, runners),
     "a list of strings for each version, such as {\"1\": [\"node\", \"runner.js\"]}"},
    {"replays", read_strings, offsetof(game_file, replays),
     "a pattern such as \"*.lmp\", or a list of them"},
    {"confine", read_flag, offsetof(game_file, confine), "true or false"},
    {"readable", read_strings, offsetof(game_file, readable), "a path, or a list of them"},
    {"env", read_environment, offsetof(game_file, environment), "an object of strings"},
    {"stepsPerSecond", read_positive, offsetof(game_file, steps_per_second), "a number above 0"},
    {"startupTimeoutMs", read_positive, offsetof(game_file, startup_timeout_ms),
     "a number above 0"},
    {"replayTimeoutMs", read_positive, offsetof(game_file, replay_timeout_ms), "a number above 0"},
    {"stepTimeoutMs", read_amount, offsetof(game_file, step_timeout_ms), "a number from 0"},
    {"memoryMiB", read_amount, offsetof(game_file, memory_mib), "a number, or 0 for no cap"},
    {0}};

static void warn_of_unknown_key(const char *path, size_t line, bytes key)
{
    suggestion similar = {.typed = {key.data + 1, key.size - 2}};
    for (const game_key *known = game_keys; known->name != NULL; known++) {
        suggest(&similar, known->name);
    }
    bool has_similar = similar.nearest != NULL;
    log_message(LOG_WARNING, "%s:%zu: the key %.*s means nothing here and is ignored%s%s%s", path,
                line, (int)key.size, key.data, has_similar ? "; did you mean \"" : "",
                has_similar ? similar.nearest : "", has_similar ? "\"?" : "");
}

static bool read_member(const char *path, bytes key, bytes value, game_file *out, reason *why)
{
    size_t line = 0;
    size_t column = 0;
    json_position(buffer_bytes(&out->text), value.data, &line, &column);
    for (const game_key *known = game_keys; known->name != NULL; known++) {
        if (json_string_is(key, known->name)) {
            return !json_is_set(value) || known->read(value, (char *)out + known->offset) ||
                   refuse(why, REASON_MALFORMED, "%s:%zu:%zu: %s: expected %s, not %.*s", path,
                          line, column, known->name, known->expected, (int)value.size, value.data);
        }
    }
    if (!json_string_is(key, "$schema")) {
        warn_of_unknown_key(path, line, key);
    }
    return true;
}

bool game_file_read(const char *path, game_file *out, reason *why)
{
    if (!file_read(path, LARGEST_FILE, &out->text, why)) {
        return false;
    }
    bytes root;
    reason json_error;
    if (!json_scan(buffer_bytes(&out->text), JSON_DEFAULT_DEPTH, &root, &json_error)) {
        return refuse(why, json_error.code, "%s:%s", path, json_error.message);
    }
    if (json_type_of(root) != JSON_OBJECT) {
        return refuse(why, REASON_MALFORMED, "%s:1:1: expected an object", path);
    }
    json_cursor cursor = json_enter(root);
    for (bytes key, value; json_next_member(&cursor, &key, &value);) {
        if (!read_member(path, key, value, out, why)) {
            return false;
        }
    }
    return true;
}

void add_strings(path_list *list, bytes strings)
{
    buffer text = {0};
    if (json_read_string(strings, &text) && text.size > 0) {
        path_list_add(list, buffer_bytes(&text));
    }
    list->text.failed |= text.failed;
    buffer_free(&text);
    json_cursor cursor = json_enter(strings);
    for (bytes item; json_next_item(&cursor, &item);) {
        add_strings(list, item);
    }
}
