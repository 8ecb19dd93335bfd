/* Writes a tape in either spelling. */
#include "proto/base/utf8.h"
#include "proto/demo/tape.h"
#include "proto/json/write.h"

typedef struct names {
    const rp_tape_reader *reader;
    const rp_game *game;
} names;

static const char *action_name(names from, uint32_t action)
{
    return from.reader != NULL ? from.reader->action_names[action]
                               : from.game->actions[action].name;
}

static const char *command_name(names from, uint32_t command)
{
    return from.reader != NULL ? from.reader->command_names[command]
                               : from.game->commands[command].name;
}

static void write_actions(buffer *out, const char *key, uint32_t actions, names from)
{
    if (actions == 0) {
        return;
    }
    json_begin_array(out, key);
    for (uint32_t action = 0; action < RP_MAX_ACTIONS; action++) {
        if ((actions >> action & 1) != 0) {
            json_write_text(out, NULL, action_name(from, action));
        }
    }
    json_end_array(out);
}

static void write_unless_zero(buffer *out, const char *key, float value)
{
    if (value != 0) {
        json_write_float(out, key, value);
    }
}

static void write_values(buffer *out, const rp_frame *frame, names from)
{
    json_begin_object(out, "values");
    for (uint32_t action = 0; action < RP_MAX_ACTIONS; action++) {
        if ((frame->valued >> action & 1) != 0) {
            json_write_float(out, action_name(from, action), frame->values[action]);
        }
    }
    json_end_object(out);
}

static void write_calls(buffer *out, const rp_frame *frame, names from)
{
    json_begin_array(out, "commands");
    for (const rp_call *call = frame->calls; call < frame->calls + frame->call_count; call++) {
        json_begin_object(out, NULL);
        json_write_text(out, "name", command_name(from, call->command));
        if (call->size > 0) {
            json_write_base64(out, "data", (bytes){(const char *)call->data, call->size});
        }
        json_end_object(out);
    }
    json_end_array(out);
}

void frame_write_members(buffer *out, const rp_frame *frame, const rp_tape_reader *reader,
                         const rp_game *game)
{
    names from = {reader, game};
    write_actions(out, "pressed", frame->pressed, from);
    write_actions(out, "released", frame->released, from);
    write_unless_zero(out, "sx", frame->move_x);
    write_unless_zero(out, "sy", frame->move_y);
    write_unless_zero(out, "lx", frame->look_x);
    write_unless_zero(out, "ly", frame->look_y);
    if (frame->valued != 0) {
        write_values(out, frame, from);
    }
    if (frame->has_slot) {
        json_write_integer(out, "slot", frame->slot);
    }
    if (frame->call_count != 0) {
        write_calls(out, frame, from);
    }
}

static bool are_text(const char *const *list, uint32_t count)
{
    while (count > 0 && utf8_is_valid(bytes_of(list[count - 1]))) {
        count--;
    }
    return count == 0;
}

static bool write_frames(buffer *out, const rp_tape *tape, reason *why)
{
    rp_tape_reader reader;
    rp_error error;
    if (!rp_tape_open(&reader, tape, NULL, &error)) {
        return refuse(why, REASON_BAD_INPUT, "%s", error.message);
    }
    /* JSON could only replace the bad bytes, and two names might then become one. */
    if (!are_text(reader.action_names, reader.action_count) ||
        !are_text(reader.command_names, reader.command_count)) {
        return refuse(why, REASON_BAD_INPUT, "tape.packed: one of its names is not UTF-8");
    }
    json_begin_array(out, "frames");
    while (reader.step < tape->steps && !out->failed) {
        const rp_frame *frame = rp_tape_next(&reader, &error);
        if (frame == NULL) {
            return refuse(why, REASON_BAD_INPUT, "step %u: %s", reader.step, error.message);
        }
        json_begin_object(out, NULL);
        frame_write_members(out, frame, &reader, NULL);
        json_end_object(out);
    }
    json_end_array(out);
    return true;
}

bool tape_write(buffer *out, const char *key, const rp_tape *tape, bool readable, reason *why)
{
    json_begin_object(out, key);
    json_write_integer(out, "seed", tape->seed);
    if (!readable) {
        json_write_integer(out, "steps", tape->steps);
        json_write_base64(out, "packed", (bytes){(const char *)tape->packed, tape->size});
    } else if (!write_frames(out, tape, why)) {
        return false;
    }
    json_end_object(out);
    return !out->failed || refuse_out_of_memory(why);
}
