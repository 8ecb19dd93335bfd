/* The runner: its greeting, one request at a time, and the loop over standard input. */
#include "kits/c/src/game.h"
#include "kits/c/src/level.h"
#include "kits/c/src/memory.h"
#include "kits/c/src/operations.h"
#include "kits/c/src/system.h"
#include "proto/json/scan.h"
#include "proto/json/write.h"

enum {
    LEVEL_PATH_SIZE = 4096,
    LINE_PIECE_SIZE = 64 * 1024,
    RUNNER_TROUBLE = 2
};

static void write_greeting(const rpk_game *game, buffer *out)
{
    json_begin_object(out, NULL);
    json_write_integer(out, "protocol", 1);
    json_begin_object(out, "inputs");
    for (size_t i = 0, count = game_input_count(game); i < count; i++) {
        json_begin_array(out, game->inputs[i].name);
        json_write_integer(out, NULL, game->inputs[i].min);
        json_write_integer(out, NULL, game->inputs[i].max);
        json_end_array(out);
    }
    json_end_object(out);
    json_begin_array(out, "channels");
    for (size_t i = 0, count = game_channel_count(game); i < count; i++) {
        json_write_text(out, NULL, game->channels[i]);
    }
    json_end_array(out);
    json_begin_array(out, "ops");
    json_write_text(out, NULL, "pokes");
    if (game->restores) {
        json_write_text(out, NULL, "synctest");
    }
    if (game->import_replay) {
        json_write_text(out, NULL, "import");
    }
    buffer_append_text(out, "]}\n");
}

char *rpk_runner_greeting(const rpk_game *game, rpk_error *error)
{
    reason why;
    if (!game_check(game, &why)) {
        kit_fail(error, &why);
        return NULL;
    }
    buffer out = {0};
    write_greeting(game, &out);
    return kit_take_text(&out, NULL, error);
}

static bool load_requested_level(bytes request, hashed_level *level, reason *why)
{
    char path[LEVEL_PATH_SIZE];
    if (!json_read_text(json_member(request, "path"), path, sizeof path)) {
        return refuse(why, REASON_MALFORMED, "path: expected the path of a level");
    }
    buffer file = {0};
    bool is_loaded =
        system_read_file(path, &file, why) && level_take(level, buffer_bytes(&file), why);
    buffer_free(&file);
    bytes expected = json_member(request, "levelHash");
    if (is_loaded && json_is_set(expected) && !level_has_hash(level, expected)) {
        return refuse(why, REASON_UNREADABLE, "%s has changed, and now has the hash %s", path,
                      level->hash);
    }
    return is_loaded;
}

static bool answer_request(const rpk_game *game, bytes request, buffer *out, reason *why)
{
    bytes operation = json_member(request, "op");
    if (json_string_is(operation, "import")) {
        return answer_kit_import(game, request, out, why);
    }
    bool is_replay = json_string_is(operation, "replay");
    if (!is_replay && !json_string_is(operation, "level")) {
        return refuse(why, REASON_UNSUPPORTED_FEATURE,
                      "op: expected \"level\", \"replay\" or \"import\"");
    }
    hashed_level level = {0};
    bool is_answered = load_requested_level(request, &level, why);
    if (is_answered && is_replay) {
        is_answered = answer_kit_replay(game, level.content, request, out, why);
    } else if (is_answered) {
        json_write_text(out, "levelHash", level.hash);
    }
    buffer_free(&level.words);
    return is_answered;
}

static void begin_answer(buffer *out, bytes request)
{
    buffer_clear(out);
    json_begin_object(out, NULL);
    json_write_raw(out, "id", json_member(request, "id"));
}

char *rpk_runner_answer(const rpk_game *game, const char *line, size_t size, rpk_error *error)
{
    reason why;
    if (!game_check(game, &why)) {
        kit_fail(error, &why);
        return NULL;
    }
    bytes request = {0};
    bool is_answered = json_scan((bytes){line, size}, JSON_GREATEST_DEPTH, &request, &why);
    buffer out = {0};
    begin_answer(&out, request);
    is_answered = is_answered && answer_request(game, request, &out, &why);
    if (out.failed) {
        is_answered = refuse_out_of_memory(&why);
    }
    if (!is_answered) {
        begin_answer(&out, request);
        json_begin_object(&out, "error");
        json_write_text(&out, "code", reason_name(why.code));
        json_write_text(&out, "message", why.message);
        json_end_object(&out);
    }
    buffer_append_text(&out, "}\n");
    return kit_take_text(&out, NULL, error);
}

/* Leaves `line` empty at the end of the input. */
static bool read_request_line(buffer *line, rpk_error *error)
{
    while (line->size == 0 || line->data[line->size - 1] != '\n') {
        char *room = line->size <= RPK_MAX_FILE ? buffer_reserve(line, LINE_PIECE_SIZE) : NULL;
        if (!room) {
            snprintf(error->message, sizeof error->message,
                     "a request is larger than the memory, or the limit of %d bytes", RPK_MAX_FILE);
            return false;
        }
        if (!fgets(room, LINE_PIECE_SIZE, stdin)) {
            break;
        }
        buffer_commit(line, strlen(room));
    }
    return true;
}

/* Frees the text, which is NULL if it could not be made. */
static bool send_line(FILE *protocol, char *text, rpk_error *error)
{
    if (!text) {
        return false;
    }
    fflush(stdout);
    bool is_sent = fputs(text, protocol) >= 0 && fflush(protocol) == 0;
    rpk_free(text);
    if (!is_sent) {
        snprintf(error->message, sizeof error->message, "cannot write to standard output");
    }
    return is_sent;
}

int rpk_serve(const rpk_game *game)
{
    rpk_error error = {"cannot take standard output for the protocol"};
    FILE *protocol = system_take_stdout();
    bool is_working = protocol && send_line(protocol, rpk_runner_greeting(game, &error), &error);
    for (bool has_ended = false; is_working && !has_ended;) {
        buffer line = {0};
        is_working = read_request_line(&line, &error);
        has_ended = line.size == 0;
        if (is_working && !has_ended && strspn(line.data, " \t\r\n") < line.size) {
            char *answer = rpk_runner_answer(game, line.data, line.size, &error);
            is_working = send_line(protocol, answer, &error);
        }
        buffer_free(&line);
    }
    if (!is_working) {
        fprintf(stderr, "runproof kit: %s\n", error.message);
    }
    return is_working ? 0 : RUNNER_TROUBLE;
}
