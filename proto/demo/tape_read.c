/* Reads a tape in any spelling. Frames and tracks are packed as they are read, so a replay has one
 * kind of tape to play. */
#include "proto/demo/tape.h"
#include "proto/json/write.h"

typedef struct frame_reader {
    const rp_game *game;
    buffer *warnings;
    uint32_t step;
    bool warned_of_action;
    bool warned_of_key;
    rp_frame frame;
    buffer call_data[RP_MAX_FRAME_CALLS];
} frame_reader;

static uint32_t find_action(frame_reader *reader, bytes name)
{
    char text[RP_MAX_NAME + 1];
    bool fits = json_read_text(name, text, sizeof text);
    uint32_t action = fits ? rp_action_find(reader->game, text) : RP_NOWHERE;
    if (action == RP_NOWHERE && !reader->warned_of_action) {
        warnings_add(reader->warnings, "step %u: the game ignores the unknown action %.*s",
                     reader->step, (int)name.size, name.data);
        reader->warned_of_action = true;
    }
    return action;
}

static bool read_actions(frame_reader *reader, bytes list, uint32_t *actions)
{
    json_cursor cursor = json_enter(list);
    for (bytes name; json_next_item(&cursor, &name);) {
        if (json_type_of(name) != JSON_STRING) {
            return false;
        }
        uint32_t action = find_action(reader, name);
        *actions |= action != RP_NOWHERE ? 1u << action : 0;
    }
    return json_type_of(list) == JSON_ARRAY || json_is_empty(list);
}

static bool read_pressed(frame_reader *reader, bytes value)
{
    return read_actions(reader, value, &reader->frame.pressed);
}

static bool read_released(frame_reader *reader, bytes value)
{
    return read_actions(reader, value, &reader->frame.released);
}

static bool read_move_x(frame_reader *reader, bytes value)
{
    return json_read_float(value, &reader->frame.move_x);
}

static bool read_move_y(frame_reader *reader, bytes value)
{
    return json_read_float(value, &reader->frame.move_y);
}

static bool read_look_x(frame_reader *reader, bytes value)
{
    return json_read_float(value, &reader->frame.look_x);
}

static bool read_look_y(frame_reader *reader, bytes value)
{
    return json_read_float(value, &reader->frame.look_y);
}

static bool read_slot(frame_reader *reader, bytes value)
{
    double slot;
    if (!json_read_double(value, &slot) || slot < INT32_MIN || slot > INT32_MAX) {
        return false;
    }
    reader->frame.has_slot = true;
    reader->frame.slot = (int32_t)slot;
    return true;
}

static bool read_values(frame_reader *reader, bytes object)
{
    json_cursor cursor = json_enter(object);
    for (bytes name, value; json_next_member(&cursor, &name, &value);) {
        float strength;
        if (!json_read_float(value, &strength)) {
            return false;
        }
        uint32_t action = find_action(reader, name);
        if (action != RP_NOWHERE) {
            reader->frame.valued |= 1u << action;
            reader->frame.values[action] = strength;
        }
    }
    return json_type_of(object) == JSON_OBJECT || json_is_empty(object);
}

static bool read_call(frame_reader *reader, bytes item)
{
    char name[RP_MAX_NAME + 1];
    if (reader->frame.call_count == RP_MAX_FRAME_CALLS ||
        !json_read_text(json_member(item, "name"), name, sizeof name)) {
        return false;
    }
    buffer *data = &reader->call_data[reader->frame.call_count];
    bytes encoded = json_member(item, "data");
    uint32_t command = rp_command_find(reader->game, name);
    buffer_clear(data);
    if (command == RP_NOWHERE || (json_is_set(encoded) && !json_read_base64(encoded, data)) ||
        data->size > RP_MAX_COMMAND_SIZE) {
        return false;
    }
    reader->frame.calls[reader->frame.call_count++] =
        (rp_call){command, (uint32_t)data->size, (const uint8_t *)data->data};
    return true;
}

static bool read_calls(frame_reader *reader, bytes list)
{
    json_cursor cursor = json_enter(list);
    for (bytes item; json_next_item(&cursor, &item);) {
        if (!read_call(reader, item)) {
            return false;
        }
    }
    return json_type_of(list) == JSON_ARRAY || json_is_empty(list);
}

static const struct frame_key {
    const char *name;
    bool (*read)(frame_reader *reader, bytes value);
    const char *expected;
} frame_keys[] = {
    {"sy", read_move_y, "a number that fits a 32-bit float"},
    {"sx", read_move_x, "a number that fits a 32-bit float"},
    {"lx", read_look_x, "a number that fits a 32-bit float"},
    {"ly", read_look_y, "a number that fits a 32-bit float"},
    {"pressed", read_pressed, "a list of action names"},
    {"released", read_released, "a list of action names"},
    {"values", read_values, "an object of numbers"},
    {"slot", read_slot, "a number that fits 32 bits"},
    {"commands", read_calls, "a list of at most 8 of the game's commands, as {\"name\", \"data\"}"},
    {0},
};

static bool ran_out_of_memory(const frame_reader *reader)
{
    uint32_t call = reader->frame.call_count;
    return call < RP_MAX_FRAME_CALLS && reader->call_data[call].failed;
}

static bool read_frame(frame_reader *reader, bytes object, uint32_t index, reason *why)
{
    if (json_type_of(object) != JSON_OBJECT && !json_is_empty(object)) {
        return refuse(why, REASON_BAD_INPUT, "step %u: tape.frames[%u] is not an object", index + 1,
                      index);
    }
    reader->frame = (rp_frame){0};
    reader->step = index + 1;
    json_cursor cursor = json_enter(object);
    for (bytes name, value; json_next_member(&cursor, &name, &value);) {
        const struct frame_key *key = frame_keys;
        while (key->name != NULL && !json_string_is(name, key->name)) {
            key++;
        }
        if (key->name == NULL && !reader->warned_of_key) {
            warnings_add(reader->warnings, "step %u: the game ignores the unknown key %.*s",
                         reader->step, (int)name.size, name.data);
            reader->warned_of_key = true;
        }
        if (key->name != NULL && json_is_set(value) && !key->read(reader, value)) {
            return ran_out_of_memory(reader)
                       ? refuse_out_of_memory(why)
                       : refuse(why, REASON_BAD_INPUT, "step %u: tape.frames[%u].%s must be %s",
                                index + 1, index, key->name, key->expected);
        }
    }
    return true;
}

static bool read_frames(bytes frames, const rp_game *game, parsed_tape *out, reason *why)
{
    if (json_type_of(frames) != JSON_ARRAY) {
        return refuse(why, REASON_MALFORMED, "tape.frames: expected a list");
    }
    out->writer = rp_tape_writer_create(game, out->tape.seed);
    if (out->writer == NULL) {
        return refuse_out_of_memory(why);
    }
    frame_reader reader = {game, &out->warnings};
    json_cursor cursor = json_enter(frames);
    bool read = true;
    bytes frame;
    for (uint32_t index = 0; read && json_next_item(&cursor, &frame); index++) {
        read = read_frame(&reader, frame, index, why) &&
               (rp_tape_write(out->writer, &reader.frame) || refuse_out_of_memory(why));
    }
    for (size_t i = 0; i < RP_MAX_FRAME_CALLS; i++) {
        buffer_free(&reader.call_data[i]);
    }
    out->tape = rp_tape_written(out->writer);
    return read;
}

static bool read_packed(const tape_members *members, parsed_tape *out, reason *why)
{
    if (!json_read_base64(members->packed, &out->packed)) {
        return out->packed.failed ? refuse_out_of_memory(why)
                                  : refuse(why, REASON_MALFORMED, "tape.packed: expected base64");
    }
    out->tape.steps = members->steps;
    out->tape.packed = (const uint8_t *)out->packed.data;
    out->tape.size = out->packed.size;
    return true;
}

static void warn_of_packed_actions(const rp_game *game, parsed_tape *parsed)
{
    rp_tape_reader reader;
    uint32_t count = rp_tape_open(&reader, &parsed->tape, NULL, NULL) ? reader.action_count : 0;
    for (uint32_t action = 0; action < count; action++) {
        if (rp_action_find(game, reader.action_names[action]) == RP_NOWHERE) {
            warnings_add(&parsed->warnings,
                         "tape.packed: the game ignores the unknown action \"%s\"",
                         reader.action_names[action]);
        }
    }
}

static bool read_tracks(const tape_members *members, const rp_game *game, parsed_tape *out,
                        reason *why)
{
    out->writer = rp_tape_writer_create(game, out->tape.seed);
    if (out->writer == NULL) {
        return refuse_out_of_memory(why);
    }
    bool read = tracks_write_frames(members->tracks, members->steps, game, out->writer, why);
    out->tape = rp_tape_written(out->writer);
    return read;
}

bool tape_read(bytes json, const rp_game *game, parsed_tape *out, reason *why)
{
    tape_members members = tape_members_of(json);
    int64_t number = 0;
    if (json_is_set(members.seed) && !json_read_integer(members.seed, 0, UINT32_MAX, &number)) {
        return refuse(why, REASON_MALFORMED,
                      "tape.seed: expected a whole number from 0 to 4294967295");
    }
    out->tape.seed = (uint32_t)number;
    bool has_frames = json_is_set(members.frames);
    bool is_packed = json_is_set(members.packed);
    if (has_frames ? is_packed : !is_packed && !json_is_set(members.tracks)) {
        return refuse(why, REASON_MALFORMED,
                      "tape: expected one of \"frames\", \"packed\" and \"tracks\"");
    }
    if (json_is_set(members.tracks) && (has_frames || is_packed)) {
        warnings_add(&out->warnings, "tape.tracks is ignored beside frames or packed");
    }
    if (has_frames) {
        return read_frames(members.frames, game, out, why);
    }
    if (!json_read_integer(members.steps_text, 0, UINT32_MAX, &number)) {
        return refuse(why, REASON_MALFORMED, "tape.steps: expected the number of steps");
    }
    if (!is_packed) {
        return read_tracks(&members, game, out, why);
    }
    if (!read_packed(&members, out, why)) {
        return false;
    }
    warn_of_packed_actions(game, out);
    return true;
}

void parsed_tape_free(parsed_tape *parsed)
{
    buffer_free(&parsed->packed);
    buffer_free(&parsed->warnings);
    rp_tape_writer_destroy(parsed->writer);
    *parsed = (parsed_tape){0};
}
