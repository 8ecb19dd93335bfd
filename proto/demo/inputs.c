/* Each spelling reports the values that it holds, and one table turns those into changes. */
#include "proto/demo/inputs.h"

#include "proto/base/utf8.h"
#include "proto/demo/tape.h"
#include "proto/json/read.h"

#include <stdio.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    NAME_SIZE = 128,
    TABLE_SIZE = 2 * MOST_TRACKS
};

/* How long a value that a frame gives stays in force. */
typedef enum lifetime {
    FOR_ONE_STEP,   /* a frame that leaves it out means 0 */
    UNTIL_THE_NEXT, /* a slot, an analogue strength or a track's value */
    AN_EVENT        /* a press, a release or a command, which is a change each time */
} lifetime;

typedef struct input {
    char name[NAME_SIZE];
    uint64_t name_hash;
    uint64_t value_hash;
    uint32_t given_at; /* the last step that gave it FOR_ONE_STEP */
} input;

typedef struct input_reader {
    input_visitor *visit;
    void *context;
    uint32_t step;
    bool overflowed;
    bool out_of_memory;
    buffer name;
    uint32_t count;
    uint32_t held_count; /* inputs FOR_ONE_STEP that are not 0 */
    uint32_t held_in_step;
    uint16_t table[TABLE_SIZE]; /* one more than an index of `inputs`, by the name's hash */
    input inputs[MOST_TRACKS];
} input_reader;

static uint64_t hash_number(double number)
{
    uint64_t bits = 0;
    if (number != 0) {
        memcpy(&bits, &number, sizeof bits);
    }
    return bits;
}

/* The input that `reader->name` names, or NULL if there are too many. */
static input *find_input(input_reader *reader)
{
    bytes name = buffer_bytes(&reader->name);
    uint64_t hash = XXH3_64bits(name.data, name.size);
    size_t slot = hash % TABLE_SIZE;
    for (; reader->table[slot] != 0; slot = (slot + 1) % TABLE_SIZE) {
        if (reader->inputs[reader->table[slot] - 1].name_hash == hash) {
            return &reader->inputs[reader->table[slot] - 1];
        }
    }
    if (reader->count == MOST_TRACKS || reader->name.failed) {
        reader->overflowed = true;
        return NULL;
    }
    input *added = &reader->inputs[reader->count++];
    reader->table[slot] = (uint16_t)reader->count;
    *added = (input){.name_hash = hash};
    name = utf8_cut(name, NAME_SIZE - 1);
    snprintf(added->name, sizeof added->name, "%.*s", (int)name.size, name.data);
    return added;
}

static void report(input_reader *reader, const input *changed, input_change change)
{
    change.step = reader->step;
    change.name = changed->name;
    change.name_hash = changed->name_hash;
    change.hash = hash_combine(changed->name_hash, change.hash);
    reader->visit(reader->context, &change);
}

/* Gives the named input a value, whose own hash is in `value.hash`. */
static void give(input_reader *reader, lifetime lasts, input_change value)
{
    input *named = find_input(reader);
    if (named == NULL) {
        return;
    }
    if (lasts == FOR_ONE_STEP) {
        reader->held_count += (value.hash != 0) - (named->given_at != 0);
        reader->held_in_step += value.hash != 0;
        named->given_at = value.hash != 0 ? reader->step : 0;
    }
    if (lasts == AN_EVENT || value.hash != named->value_hash) {
        report(reader, named, value);
    }
    if (lasts != AN_EVENT) {
        named->value_hash = value.hash;
    }
}

/* Returns to 0 each input that the frame before held and this one leaves out. */
static void end_frame(input_reader *reader)
{
    for (input *each = reader->inputs; reader->held_count > reader->held_in_step; each++) {
        if (each->given_at != 0 && each->given_at != reader->step) {
            each->given_at = 0;
            each->value_hash = 0;
            reader->held_count--;
            report(reader, each, (input_change){0});
        }
    }
    reader->held_in_step = 0;
}

static input_reader *named(input_reader *reader, const char *prefix, const char *name)
{
    reader->name.size = 0;
    buffer_append_text(&reader->name, prefix);
    buffer_append_text(&reader->name, name);
    return reader;
}

static input_reader *named_by_key(input_reader *reader, const char *prefix, bytes key)
{
    json_read_string(key, &named(reader, prefix, "")->name);
    return reader;
}

static input_change number(double value)
{
    return (input_change){.value = value, .hash = hash_number(value)};
}

/* Slot 0 is a choice, so it must not hash as nothing. */
static input_change slot_choice(double slot)
{
    return (input_change){.value = slot, .hash = hash_combine(1, hash_number(slot))};
}

static input_change command_use(const void *data, size_t size)
{
    return (input_change){.value = 1, .hash = XXH3_64bits(data, size)};
}

/* Numbers are rounded as a packed tape would, if `as_float`. */
static input_change json_value(bytes value, bool as_float)
{
    float rounded = 0;
    double exact = 0;
    bool flag = false;
    if (as_float && json_read_float(value, &rounded)) {
        return number(rounded);
    }
    if (json_read_double(value, &exact)) {
        return number(exact);
    }
    if (json_read_bool(value, &flag) || hash_json(value) == 0) {
        return number(flag);
    }
    return (input_change){.json = value, .hash = hash_json(value)};
}

static void read_actions(input_reader *reader, bytes list, double value)
{
    json_cursor cursor = json_enter(list);
    for (bytes name; json_next_item(&cursor, &name);) {
        if (json_type_of(name) == JSON_STRING) {
            give(named_by_key(reader, "", name), AN_EVENT, number(value));
        } else {
            give(named(reader, "", value != 0 ? "pressed" : "released"), AN_EVENT,
                 json_value(name, false));
        }
    }
}

static void read_commands(input_reader *reader, bytes list)
{
    buffer data = {0};
    json_cursor cursor = json_enter(list);
    for (bytes call; json_next_item(&cursor, &call);) {
        bytes name = json_member(call, "name");
        data.size = 0;
        json_read_base64(json_member(call, "data"), &data);
        give(named_by_key(reader, "commands.", name), AN_EVENT,
             json_is_set(name) ? command_use(data.data, data.size) : json_value(call, false));
    }
    reader->out_of_memory |= data.failed;
    buffer_free(&data);
}

static bool is_axis(bytes key)
{
    return json_string_is(key, "sx") || json_string_is(key, "sy") || json_string_is(key, "lx") ||
           json_string_is(key, "ly");
}

static void read_member(input_reader *reader, bytes key, bytes value)
{
    json_type type = json_type_of(value);
    if (type == JSON_ARRAY && json_string_is(key, "pressed")) {
        read_actions(reader, value, 1);
    } else if (type == JSON_ARRAY && json_string_is(key, "released")) {
        read_actions(reader, value, 0);
    } else if (type == JSON_ARRAY && json_string_is(key, "commands")) {
        read_commands(reader, value);
    } else if (type == JSON_NUMBER && json_string_is(key, "slot")) {
        give(named(reader, "", "slot"), UNTIL_THE_NEXT,
             slot_choice(json_value(value, false).value));
    } else if (type == JSON_OBJECT && json_string_is(key, "values")) {
        json_cursor cursor = json_enter(value);
        for (bytes name, strength; json_next_member(&cursor, &name, &strength);) {
            give(named_by_key(reader, "values.", name), UNTIL_THE_NEXT, json_value(strength, true));
        }
    } else {
        give(named_by_key(reader, "", key), FOR_ONE_STEP, json_value(value, is_axis(key)));
    }
}

static bool read_frames(input_reader *reader, bytes frames, uint32_t last_step)
{
    json_cursor cursor = json_enter(frames);
    bytes frame;
    while (reader->step < last_step && !reader->overflowed && json_next_item(&cursor, &frame)) {
        reader->step++;
        if (json_type_of(frame) != JSON_OBJECT) {
            give(named(reader, "", "frame"), FOR_ONE_STEP, json_value(frame, false));
        }
        json_cursor members = json_enter(frame);
        for (bytes key, value; json_next_member(&members, &key, &value);) {
            read_member(reader, key, value);
        }
        end_frame(reader);
    }
    return true;
}

static void read_packed_frame(input_reader *reader, const rp_tape_reader *tape,
                              const rp_frame *frame)
{
    for (uint32_t action = 0; action < tape->action_count; action++) {
        const char *name = tape->action_names[action];
        if ((frame->pressed >> action & 1) != 0) {
            give(named(reader, "", name), AN_EVENT, number(1));
        }
        if ((frame->released >> action & 1) != 0) {
            give(named(reader, "", name), AN_EVENT, number(0));
        }
        if ((frame->valued >> action & 1) != 0) {
            give(named(reader, "values.", name), UNTIL_THE_NEXT, number(frame->values[action]));
        }
    }
    give(named(reader, "", "sx"), UNTIL_THE_NEXT, number(frame->move_x));
    give(named(reader, "", "sy"), UNTIL_THE_NEXT, number(frame->move_y));
    if (frame->look_x != 0 || frame->look_y != 0) {
        give(named(reader, "", "lx"), FOR_ONE_STEP, number(frame->look_x));
        give(named(reader, "", "ly"), FOR_ONE_STEP, number(frame->look_y));
    }
    if (frame->has_slot) {
        give(named(reader, "", "slot"), UNTIL_THE_NEXT, slot_choice(frame->slot));
    }
    for (const rp_call *call = frame->calls; call < frame->calls + frame->call_count; call++) {
        give(named(reader, "commands.", tape->command_names[call->command]), AN_EVENT,
             command_use(call->data, call->size));
    }
}

static bool read_packed(input_reader *reader, const tape_members *members, uint32_t last_step)
{
    buffer packed = {0};
    bool is_read = json_read_base64(members->packed, &packed);
    rp_tape tape = {0, members->steps, (const uint8_t *)packed.data, packed.size};
    rp_tape_reader frames;
    is_read = is_read && rp_tape_open(&frames, &tape, NULL, NULL);
    while (is_read && reader->step < last_step && reader->step < tape.steps) {
        reader->step++;
        const rp_frame *frame = rp_tape_next(&frames, NULL);
        is_read = frame != NULL;
        if (is_read && frames.changed) {
            read_packed_frame(reader, &frames, frame);
        }
        end_frame(reader);
    }
    reader->out_of_memory |= packed.failed;
    buffer_free(&packed);
    return is_read;
}

static bool read_tracks(input_reader *reader, bytes json, uint32_t last_step)
{
    track tracks[MOST_TRACKS];
    size_t count = tracks_open(json, tracks);
    for (uint64_t step = 0; step <= last_step && !reader->overflowed;) {
        reader->step = (uint32_t)step;
        step = TRACK_ENDED;
        for (track *each = tracks; each < tracks + count; each++) {
            if (each->next_step == reader->step) {
                give(named_by_key(reader, "", each->name), UNTIL_THE_NEXT,
                     number(track_advance(each)));
            }
            step = each->next_step < step ? each->next_step : step;
        }
    }
    return true;
}

inputs_status tape_read_changes(bytes tape, uint32_t last_step, input_visitor *visit, void *context)
{
    tape_members members = tape_members_of(tape);
    input_reader reader = {visit, context};
    bool is_read = false;
    switch (tape_spelling_of(&members)) {
    case TAPE_FRAMES:
        is_read = read_frames(&reader, members.frames, last_step);
        break;
    case TAPE_PACKED:
        is_read = read_packed(&reader, &members, last_step);
        break;
    case TAPE_TRACKS:
        is_read = read_tracks(&reader, members.tracks, last_step);
        break;
    case TAPE_CUSTOM:
        break;
    }
    reader.out_of_memory |= reader.name.failed;
    buffer_free(&reader.name);
    if (reader.out_of_memory) {
        return INPUTS_OUT_OF_MEMORY;
    }
    return is_read && !reader.overflowed ? INPUTS_READ : INPUTS_UNREADABLE;
}
