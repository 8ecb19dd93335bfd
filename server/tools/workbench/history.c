/* Gathers the inputs and events of some steps. */
#include "server/tools/workbench/history.h"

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

static bool take_inputs_from_tape(const demo *run, history *told, reason *why)
{
    buffer unpacked = {0};
    bytes frames = {0};
    bool is_read = playback_frames(run, &unpacked, &frames, why);
    if (is_read && frames.data) {
        uint32_t end = told->steps.first + told->steps.count;
        json_cursor cursor = json_enter(frames);
        bytes frame;
        json_begin_array(&told->frames, NULL);
        for (uint32_t step = 1; step < end && json_next_item(&cursor, &frame); step++) {
            if (step >= told->steps.first) {
                write_frame(&told->frames, step, frame);
            }
        }
        json_end_array(&told->frames);
        told->inputs = buffer_bytes(&told->frames);
    }
    buffer_free(&unpacked);
    return is_read && (!told->frames.failed || refuse_out_of_memory(why));
}

static bytes list_in(const buffer *reply, const char *key)
{
    bytes list = json_member(buffer_bytes(reply), key);
    return json_type_of(list) == JSON_ARRAY ? list : (bytes){0};
}

bool history_gather(const playback *play, uint32_t first, uint32_t last, history *told, reason *why)
{
    first = first > 0 ? first : 1;
    told->steps = (step_range){first, last + 1 - first};
    playback_request request = {.states = {last, 1}, .events = told->steps};
    if (!playback_ask(play, request, &told->reply, why)) {
        return false;
    }
    told->state = playback_state_in(&told->reply, last);
    told->events = list_in(&told->reply, "events");
    told->inputs = list_in(&told->reply, "inputs");
    return told->inputs.data || take_inputs_from_tape(play->run, told, why);
}

void history_free(history *told)
{
    buffer_free(&told->reply);
    buffer_free(&told->frames);
}
