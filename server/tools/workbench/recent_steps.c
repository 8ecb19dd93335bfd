/* Fetches the inputs and events of some steps, and prints them for a person. */
#include "server/tools/workbench/workbench.h"

#include "proto/json/write.h"
#include "server/support/command.h"

#include <string.h>

enum {
    LINES_SHOWN = 8
};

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

static void write_frames(buffer *out, bytes frames, step_range steps)
{
    json_cursor cursor = json_enter(frames);
    bytes frame;
    for (uint32_t step = 1; step < steps.first + steps.count; step++) {
        if (json_next_item(&cursor, &frame) && step >= steps.first) {
            write_frame(out, step, frame);
        }
    }
}

/* As frames that hold each input which is not 0. */
static void write_tracks(buffer *out, bytes tracks, step_range steps)
{
    track inputs[MOST_TRACKS];
    int32_t values[MOST_TRACKS] = {0};
    size_t count = tracks_open(tracks, inputs);
    for (uint32_t step = steps.first; step < steps.first + steps.count; step++) {
        json_begin_object(out, NULL);
        json_write_integer(out, "step", step);
        for (size_t i = 0; i < count; i++) {
            while (inputs[i].next_step <= step) {
                values[i] = track_advance(&inputs[i]);
            }
            char name[DEMO_NAME_SIZE];
            if (values[i] != 0 && json_read_text(inputs[i].name, name, sizeof name) &&
                strcmp(name, "step") != 0) {
                json_write_integer(out, name, values[i]);
            }
        }
        json_end_object(out);
    }
}

static bool take_inputs_from_tape(const demo *recorded, recent_steps *recent, reason *why)
{
    buffer unpacked = {0};
    bytes frames = {0};
    bool is_read = playback_frames(recorded, &unpacked, &frames, why);
    if (is_read && recorded->spelling != TAPE_CUSTOM) {
        json_begin_array(&recent->frames, NULL);
        if (recorded->spelling == TAPE_TRACKS) {
            write_tracks(&recent->frames, json_member(recorded->tape, "tracks"), recent->steps);
        } else {
            write_frames(&recent->frames, frames, recent->steps);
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

void append_as_words(buffer *line, bytes value)
{
    json_cursor cursor = json_enter(value);
    const char *gap = "";
    if (json_type_of(value) == JSON_ARRAY) {
        for (bytes item; json_next_item(&cursor, &item); gap = " ") {
            buffer_append_text(line, gap);
            append_as_words(line, item);
        }
    } else if (json_type_of(value) == JSON_OBJECT) {
        for (bytes key, member; json_next_member(&cursor, &key, &member);) {
            if (json_string_is(key, "step")) {
                continue;
            }
            buffer_append_text(line, gap);
            if (!json_string_is(key, "name")) {
                json_read_string(key, line);
                buffer_append_text(line, " ");
            }
            append_as_words(line, member);
            gap = ", ";
        }
    } else if (!json_read_string(value, line)) {
        buffer_append(line, value.data, value.size);
    }
}

/* Takes the items from the cursor on that say the same but for their step, as one line. */
static bool next_line(json_cursor *cursor, buffer *line)
{
    buffer texts[2] = {0};
    bytes first = {0}, last = {0}, item;
    unsigned count = 0;
    for (json_cursor ahead = *cursor; json_next_item(&ahead, &item); *cursor = ahead) {
        buffer *text = &texts[first.data != NULL];
        buffer_clear(text);
        buffer_append_text(text, "");
        append_as_words(text, item);
        if (text->failed || strcmp(text->data, texts[0].data) != 0) {
            break;
        }
        count++;
        last = item;
        first = first.data ? first : item;
    }
    buffer_clear(line);
    append_as_words(line, json_member(first, "step"));
    bool is_one_step = bytes_same(json_member(first, "step"), json_member(last, "step"));
    if (!is_one_step) {
        buffer_append_text(line, "-");
        append_as_words(line, json_member(last, "step"));
    }
    buffer_printf(line, ": %s", texts[0].size > 0 ? texts[0].data : "nothing");
    if (is_one_step && count > 1) {
        buffer_printf(line, " (%u times)", count);
    }
    buffer_free(&texts[0]);
    buffer_free(&texts[1]);
    return first.data && !line->failed;
}

static void print_latest(const char *what, const recent_steps *recent, bytes list)
{
    buffer line = {0};
    size_t left = 0;
    for (json_cursor cursor = json_enter(list); next_line(&cursor, &line);) {
        left++;
    }
    if (list.data) {
        cli_print(stdout, "%s", "");
        cli_print(stdout, "%s since step %u%s", what, recent->steps.first,
                  left == 0            ? ": none"
                  : left > LINES_SHOWN ? ", the latest:"
                                       : ":");
    }
    for (json_cursor cursor = json_enter(list); next_line(&cursor, &line); left--) {
        if (left <= LINES_SHOWN) {
            cli_print(stdout, "  %s", line.data);
        }
    }
    buffer_free(&line);
}

void recent_steps_print(const recent_steps *recent)
{
    print_latest("Inputs", recent, recent->inputs);
    print_latest("Events in the replay", recent, recent->events);
}
