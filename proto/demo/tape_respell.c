/* Respells a tape with no game at hand, by taking the names from the tape itself. */
#include "proto/demo/tape.h"
#include "proto/json/read.h"
#include "proto/json/write.h"

/* A game that is only names. */
typedef struct tape_names {
    rp_game game;
    rp_action actions[RP_MAX_ACTIONS + 1];
    rp_command commands[RP_MAX_COMMANDS + 1];
    char names[RP_MAX_ACTIONS + RP_MAX_COMMANDS + 1][RP_MAX_NAME + 1];
    uint32_t action_count;
    uint32_t command_count;
    bool may_round;
    buffer scratch;
} tape_names;

static bool add_name(tape_names *known, bytes name, bool is_command)
{
    char *text = known->names[known->action_count + known->command_count];
    if (!json_read_text(name, text, sizeof known->names[0]) || text[0] == '\0') {
        return false;
    }
    if (is_command && rp_command_find(&known->game, text) == RP_NOWHERE) {
        if (known->command_count == RP_MAX_COMMANDS) {
            return false;
        }
        known->commands[known->command_count++].name = text;
    } else if (!is_command && rp_action_find(&known->game, text) == RP_NOWHERE) {
        if (known->action_count == RP_MAX_ACTIONS) {
            return false;
        }
        known->actions[known->action_count++].name = text;
    }
    return true;
}

/* A number is kept if it is a float, or the short way of writing one. */
static bool keeps_number(tape_names *known, bytes value)
{
    double exact;
    float rounded;
    if (!json_read_double(value, &exact) || !json_read_float(value, &rounded)) {
        return false;
    }
    if (known->may_round || exact == rounded) {
        return true;
    }
    double written;
    buffer_clear(&known->scratch);
    json_write_float(&known->scratch, NULL, rounded);
    return json_read_double(buffer_bytes(&known->scratch), &written) && written == exact;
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

static bool keeps_member(tape_names *known, bytes key, bytes value)
{
    json_cursor cursor = json_enter(value);
    bytes name;
    bytes item;
    int64_t slot;
    bool kept = true;
    if (json_string_is(key, "pressed") || json_string_is(key, "released")) {
        while (kept && json_next_item(&cursor, &name)) {
            kept = add_name(known, name, false);
        }
    } else if (json_string_is(key, "values")) {
        while (kept && json_next_member(&cursor, &name, &item)) {
            kept = add_name(known, name, false) && keeps_number(known, item);
        }
    } else if (json_string_is(key, "commands")) {
        while (kept && json_next_item(&cursor, &item)) {
            kept = add_name(known, json_member(item, "name"), true) &&
                   has_only(item, "name", "data", NULL);
        }
    } else if (json_string_is(key, "slot")) {
        kept = known->may_round || json_read_integer(value, INT32_MIN, INT32_MAX, &slot);
    } else {
        kept = (json_string_is(key, "sx") || json_string_is(key, "sy") ||
                json_string_is(key, "lx") || json_string_is(key, "ly")) &&
               keeps_number(known, value);
    }
    return kept;
}

static bool collect_names(tape_names *known, bytes frames, reason *why)
{
    json_cursor list = json_enter(frames);
    bytes frame;
    for (uint32_t index = 0; json_next_item(&list, &frame); index++) {
        json_cursor members = json_enter(frame);
        for (bytes key, value; json_next_member(&members, &key, &value);) {
            if (json_is_set(value) && !keeps_member(known, key, value)) {
                return known->scratch.failed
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
    tape_names known = {.may_round = may_round};
    known.game = (rp_game){.actions = known.actions, .commands = known.commands};
    parsed_tape parsed = {0};
    bool written = collect_names(&known, frames, why) &&
                   tape_read(json, &known.game, &parsed, why) &&
                   tape_write(out, key, &parsed.tape, readable, why);
    parsed_tape_free(&parsed);
    buffer_free(&known.scratch);
    return written;
}
