/* Respells a tape with no game at hand, by taking the names from the tape itself. */
#include "proto/demo/tape.h"
#include "proto/json/read.h"
#include "proto/json/write.h"

/* A game that is only names. */
typedef struct vocabulary {
    rp_game game;
    rp_action actions[RP_MAX_ACTIONS + 1];
    rp_command commands[RP_MAX_COMMANDS + 1];
    char names[RP_MAX_ACTIONS + RP_MAX_COMMANDS + 1][RP_MAX_NAME + 1];
    uint32_t action_count;
    uint32_t command_count;
    bool may_round;
    buffer scratch;
} vocabulary;

static bool learn(vocabulary *words, bytes name, bool is_command)
{
    char *text = words->names[words->action_count + words->command_count];
    if (!json_read_text(name, text, sizeof words->names[0]) || text[0] == '\0') {
        return false;
    }
    if (is_command && rp_command_find(&words->game, text) == RP_NOWHERE) {
        if (words->command_count == RP_MAX_COMMANDS) {
            return false;
        }
        words->commands[words->command_count++].name = text;
    } else if (!is_command && rp_action_find(&words->game, text) == RP_NOWHERE) {
        if (words->action_count == RP_MAX_ACTIONS) {
            return false;
        }
        words->actions[words->action_count++].name = text;
    }
    return true;
}

/* A number is kept if it is a float, or the short way of writing one. */
static bool keeps_number(vocabulary *words, bytes value)
{
    double exact;
    float rounded;
    if (!json_read_double(value, &exact) || !json_read_float(value, &rounded)) {
        return false;
    }
    if (words->may_round || exact == rounded) {
        return true;
    }
    double written;
    buffer_clear(&words->scratch);
    json_write_float(&words->scratch, NULL, rounded);
    return json_read_double(buffer_bytes(&words->scratch), &written) && written == exact;
}

static bool has_only(bytes object, const char *first, const char *second, const char *third)
{
    json_cursor cursor = json_enter(object);
    for (bytes key, value; json_next_member(&cursor, &key, &value);) {
        if (!json_string_is(key, first) && !json_string_is(key, second) &&
            (third == NULL || !json_string_is(key, third))) {
            return false;
        }
    }
    return true;
}

static bool keeps_member(vocabulary *words, bytes key, bytes value)
{
    json_cursor cursor = json_enter(value);
    bytes name;
    bytes item;
    int64_t slot;
    bool kept = true;
    if (json_string_is(key, "pressed") || json_string_is(key, "released")) {
        while (kept && json_next_item(&cursor, &name)) {
            kept = learn(words, name, false);
        }
    } else if (json_string_is(key, "values")) {
        while (kept && json_next_member(&cursor, &name, &item)) {
            kept = learn(words, name, false) && keeps_number(words, item);
        }
    } else if (json_string_is(key, "commands")) {
        while (kept && json_next_item(&cursor, &item)) {
            kept = learn(words, json_member(item, "name"), true) &&
                   has_only(item, "name", "data", NULL);
        }
    } else if (json_string_is(key, "slot")) {
        kept = words->may_round || json_read_integer(value, INT32_MIN, INT32_MAX, &slot);
    } else {
        kept = (json_string_is(key, "sx") || json_string_is(key, "sy") ||
                json_string_is(key, "lx") || json_string_is(key, "ly")) &&
               keeps_number(words, value);
    }
    return kept;
}

static bool learn_frames(vocabulary *words, bytes frames, reason *why)
{
    json_cursor list = json_enter(frames);
    bytes frame;
    for (uint32_t index = 0; json_next_item(&list, &frame); index++) {
        json_cursor members = json_enter(frame);
        for (bytes key, value; json_next_member(&members, &key, &value);) {
            if (json_is_set(value) && !keeps_member(words, key, value)) {
                return words->scratch.failed
                           ? refuse_out_of_memory(why)
                           : refuse(why, REASON_UNSUPPORTED_FEATURE,
                                    "tape.frames[%u]: a packed tape cannot hold its %.*s exactly",
                                    index, (int)key.size, key.data);
            }
        }
    }
    return true;
}

bool tape_respell(buffer *out, const char *key, bytes json, bool readable, bool may_round,
                  reason *why)
{
    bytes frames = json_member(json, "frames");
    if (json_is_set(readable ? frames : json_member(json, "packed"))) {
        json_write_raw(out, key, json);
        return !out->failed || refuse_out_of_memory(why);
    }
    if (!has_only(json, "seed", "steps", readable ? "packed" : "frames")) {
        return refuse(why, REASON_UNSUPPORTED_FEATURE, "tape: it has keys of the game's own");
    }
    vocabulary words = {.may_round = may_round};
    words.game = (rp_game){.actions = words.actions, .commands = words.commands};
    parsed_tape parsed = {0};
    bool written = learn_frames(&words, frames, why) &&
                   tape_read(json, &words.game, &parsed, why) &&
                   tape_write(out, key, &parsed.tape, readable, why);
    parsed_tape_free(&parsed);
    buffer_free(&words.scratch);
    return written;
}
