/* Gathers the inputs and events of some steps. */
#include "server/tools/workbench/workbench.h"

#include "proto/json/write.h"

static void write_frame(buffer *out, uint32_t step, bytes frame)
{
    json_begin_object(out, NULL);
    json_write_integer(out, "step", step);
    json_cursor cursor = json_enter(frame);
    for (bytes key, value; json_next_member(&cursor, &key, &value);) {
        char name[DEMO_NAME_SIZE];
        if (json_read_text(key, name, sizeof name) && !json_string_is(key, "step")) {
            json_write_raw(out, name, value);
        }
    }
    if (json_type_of(frame) != JSON_OBJECT) {
        json_write_raw(out, "frame", frame);
    }
    json_end_object(out);
}

static bool take_inputs_from_tape(const demo *recorded, recent_steps *recent, reason *why)
{
    buffer unpacked = {0};
    bytes frames = {0};
    bool is_read = playback_frames(recorded, &unpacked, &frames, why);
    if (is_read && frames.data) {
        uint32_t end = recent->steps.first + recent->steps.count;
        json_cursor cursor = json_enter(frames);
        bytes frame;
        json_begin_array(&recent->frames, NULL);
        for (uint32_t step = 1; step < end && json_next_item(&cursor, &frame); step++) {
            if (step >= recent->steps.first) {
                write_frame(&recent->frames, step, frame);
            }
        }
        json_end_array(&recent->frames);
        recent->inputs = buffer_bytes(&recent->frames);
    }
    buffer_free(&unpacked);
    return is_read && (!recent->frames.failed || refuse_out_of_memory(why));
}

static bytes list_in(const buffer *reply, const char *key)
{
    bytes list = json_member(buffer_bytes(reply), key);
    return json_type_of(list) == JSON_ARRAY ? list : (bytes){0};
}

bool recent_steps_fetch(const playback *play, uint32_t first, uint32_t last, recent_steps *recent,
                        reason *why)
{
    first = first > 0 ? first : 1;
    recent->steps = (step_range){first, last + 1 - first};
    playback_request request = {.states = {last, 1}, .events = recent->steps};
    if (!playback_ask(play, request, &recent->reply, why)) {
        return false;
    }
    recent->state = playback_state_in(&recent->reply, last);
    recent->events = list_in(&recent->reply, "events");
    recent->inputs = list_in(&recent->reply, "inputs");
    return recent->inputs.data || take_inputs_from_tape(play->demo, recent, why);
}

void recent_steps_free(recent_steps *recent)
{
    buffer_free(&recent->reply);
    buffer_free(&recent->frames);
}
