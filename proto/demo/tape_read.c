/* Reads a tape in either spelling. Frames are packed as they are read, so a replay has one kind of
 * tape to play. */
#include "proto/demo/tape.h"
#include "proto/json/read.h"

typedef struct frame_reader {
    const rp_game *game;
    rp_frame frame;
    buffer call_data[RP_MAX_FRAME_CALLS];
} frame_reader;

static uint32_t find_action(const rp_game *game, bytes name)
{
    char text[RP_MAX_NAME + 1];
    return json_read_text(name, text, sizeof text) ? rp_action_find(game, text) : RP_NOWHERE;
}

static bool read_actions(const rp_game *game, bytes list, uint32_t *actions)
{
    json_cursor cursor = json_enter(list);
    for (bytes name; json_next_item(&cursor, &name);) {
        if (json_type_of(name) != JSON_STRING) {
            return false;
        }
        uint32_t action = find_action(game, name);
        *actions |= action != RP_NOWHERE ? 1u << action : 0;
    }
    return json_type_of(list) == JSON_ARRAY;
}

static bool read_pressed(frame_reader *reader, bytes value)
{
    return read_actions(reader->game, value, &reader->frame.pressed);
}

static bool read_released(frame_reader *reader, bytes value)
{
    return read_actions(reader->game, value, &reader->frame.released);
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
        uint32_t action = find_action(reader->game, name);
        if (action != RP_NOWHERE) {
            reader->frame.valued |= 1u << action;
            reader->frame.values[action] = strength;
        }
    }
    return json_type_of(object) == JSON_OBJECT;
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
    return json_type_of(list) == JSON_ARRAY;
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
    if (json_type_of(object) != JSON_OBJECT) {
        return refuse(why, REASON_BAD_INPUT, "step %u: tape.frames[%u] is not an object", index + 1,
                      index);
    }
    reader->frame = (rp_frame){0};
    json_cursor cursor = json_enter(object);
    for (bytes name, value; json_next_member(&cursor, &name, &value);) {
        const struct frame_key *key = frame_keys;
        while (key->name != NULL && !json_string_is(name, key->name)) {
            key++;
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
    frame_reader reader = {game};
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

static bool read_packed(bytes packed, bytes steps, parsed_tape *out, reason *why)
{
    int64_t count;
    if (!json_read_integer(steps, 0, UINT32_MAX, &count)) {
        return refuse(why, REASON_MALFORMED, "tape.steps: expected the number of steps");
    }
    if (!json_read_base64(packed, &out->packed)) {
        return out->packed.failed ? refuse_out_of_memory(why)
                                  : refuse(why, REASON_MALFORMED, "tape.packed: expected base64");
    }
    out->tape.steps = (uint32_t)count;
    out->tape.packed = (const uint8_t *)out->packed.data;
    out->tape.size = out->packed.size;
    return true;
}

bool tape_read(bytes json, const rp_game *game, parsed_tape *out, reason *why)
{
    enum {
        SEED,
        STEPS,
        PACKED,
        FRAMES,
        COUNT
    };
    static const char *const names[COUNT] = {"seed", "steps", "packed", "frames"};
    bytes members[COUNT];
    json_members(json, names, members, COUNT);

    int64_t seed = 0;
    if (json_is_set(members[SEED]) && !json_read_integer(members[SEED], 0, UINT32_MAX, &seed)) {
        return refuse(why, REASON_MALFORMED, "tape.seed: expected an integer from 0 to 4294967295");
    }
    out->tape.seed = (uint32_t)seed;
    if (json_is_set(members[PACKED]) == json_is_set(members[FRAMES])) {
        return refuse(why, REASON_MALFORMED, "tape: expected either \"frames\" or \"packed\"");
    }
    return json_is_set(members[PACKED]) ? read_packed(members[PACKED], members[STEPS], out, why)
                                        : read_frames(members[FRAMES], game, out, why);
}

void parsed_tape_free(parsed_tape *parsed)
{
    buffer_free(&parsed->packed);
    rp_tape_writer_destroy(parsed->writer);
    *parsed = (parsed_tape){0};
}
