/* Writes random tapes, and cuts or lengthens given ones. */
#include "server/tools/workbench/tapes.h"

#include "proto/demo/demo.h"
#include "proto/demo/tape.h"
#include "proto/json/read.h"
#include "proto/json/write.h"
#include "runproof/random.h"

enum {
    LONGEST_SPELL_STEPS = 30,
    /* Seeds that lie close together give the generator similar first numbers. */
    WARM_UP_DRAWS = 8
};

bool input_range_read(bytes range, int64_t *least, int64_t *most)
{
    json_cursor cursor = json_enter(range);
    bytes ends[3] = {0};
    for (int i = 0; i < 3; i++) {
        json_next_item(&cursor, &ends[i]);
    }
    return ends[2].data == NULL && json_read_integer(ends[0], INT32_MIN, INT32_MAX, least) &&
           json_read_integer(ends[1], *least, INT32_MAX, most);
}

static void write_random_track(buffer *out, bytes range, rp_random random, uint32_t steps)
{
    int64_t least = 0;
    int64_t most = 0;
    if (!input_range_read(range, &least, &most)) {
        return;
    }
    int64_t held = 0;
    uint32_t changed_at = 0;
    for (uint32_t step = 1; step <= steps;
         step += 1 + rp_random_below(&random, LONGEST_SPELL_STEPS)) {
        uint64_t choices = (uint64_t)(most - least) + 1;
        int64_t value = least + (int64_t)(rp_random_next(&random) * choices >> 32);
        if (value != held) {
            json_write_integer(out, NULL, step - changed_at);
            json_write_integer(out, NULL, value);
            held = value;
            changed_at = step;
        }
    }
}

/* Begins a list under a key that is JSON already. */
static void begin_list(buffer *out, bytes key)
{
    buffer name = {0};
    json_read_string(key, &name);
    json_begin_array(out, name.data != NULL ? name.data : "");
    out->failed |= name.failed;
    buffer_free(&name);
}

void tape_write_random(buffer *out, bytes inputs, uint32_t seed, uint32_t steps)
{
    rp_random seeds = rp_random_seeded(seed);
    for (int draw = 0; draw < WARM_UP_DRAWS; draw++) {
        rp_random_next(&seeds);
    }
    json_begin_object(out, NULL);
    json_write_integer(out, "seed", seed);
    json_write_integer(out, "steps", steps);
    json_begin_object(out, "tracks");
    json_cursor cursor = json_enter(inputs);
    for (bytes name, range; json_next_member(&cursor, &name, &range);) {
        begin_list(out, name);
        /* The next number itself would make each track the one before, a draw later. */
        write_random_track(out, range, rp_random_seeded(rp_random_next(&seeds) + seed + 1), steps);
        json_end_array(out);
    }
    json_end_object(out);
    json_end_object(out);
}

/* Reads a tape as the verifier would, in a demo that has nothing else. */
static bool read_as_demo(bytes tape, buffer *text, demo *wrapped, reason *why)
{
    buffer_append_text(text, "{\"format\":\"runproof.demo\",\"version\":1,\"levelHash\":\"0\"");
    json_write_raw(text, "tape", tape);
    json_end_object(text);
    demo_limits limits = demo_default_limits;
    limits.upload_size = limits.expanded_size = text->size;
    return text->failed ? refuse_out_of_memory(why)
                        : demo_read(buffer_bytes(text), &limits, wrapped, why);
}

bool tape_count_steps(bytes tape, uint32_t *steps, reason *why)
{
    buffer text = {0};
    demo wrapped = {0};
    bool is_read = read_as_demo(tape, &text, &wrapped, why);
    *steps = wrapped.steps;
    demo_free(&wrapped);
    buffer_free(&text);
    return is_read;
}

static void write_frames(buffer *out, bytes frames, uint32_t steps)
{
    json_cursor cursor = json_enter(frames);
    json_begin_array(out, "frames");
    for (uint32_t step = 0; step < steps; step++) {
        bytes frame;
        json_write_raw(out, NULL, json_next_item(&cursor, &frame) ? frame : bytes_of("{}"));
    }
    json_end_array(out);
}

static void write_track(buffer *out, track *input, uint32_t old_steps, uint32_t steps)
{
    int64_t step = 0;
    int32_t value = 0;
    begin_list(out, input->name);
    while (input->next_step <= steps) {
        json_write_integer(out, NULL, (int64_t)input->next_step - step);
        step = (int64_t)input->next_step;
        value = track_advance(input);
        json_write_integer(out, NULL, value);
    }
    if (steps > old_steps && value != 0) {
        json_write_integer(out, NULL, old_steps + 1 - step);
        json_write_integer(out, NULL, 0);
    }
    json_end_array(out);
}

static bool write_inputs(buffer *out, const demo *wrapped, uint32_t steps, reason *why)
{
    if (wrapped->spelling == TAPE_CUSTOM) {
        return refuse(
            why, REASON_UNSUPPORTED_FEATURE,
            "this tape is in the game's own encoding, so --steps cannot change its %u steps",
            wrapped->steps);
    }
    if (wrapped->spelling == TAPE_TRACKS) {
        json_write_integer(out, "steps", steps);
        json_begin_object(out, "tracks");
        track inputs[MOST_TRACKS];
        size_t count = tracks_open(json_member(wrapped->tape, "tracks"), inputs);
        for (size_t i = 0; i < count; i++) {
            write_track(out, &inputs[i], wrapped->steps, steps);
        }
        json_end_object(out);
        return true;
    }
    buffer readable = {0};
    bool is_read = tape_respell(&readable, NULL, wrapped->tape, true, false, why);
    if (is_read) {
        write_frames(out, json_member(buffer_bytes(&readable), "frames"), steps);
    }
    buffer_free(&readable);
    return is_read;
}

static bool holds_inputs(bytes key)
{
    return json_string_is(key, "steps") || json_string_is(key, "tracks") ||
           json_string_is(key, "frames") || json_string_is(key, "packed");
}

static bool write_adjusted(buffer *out, const demo *wrapped, int64_t seed, uint32_t steps,
                           reason *why)
{
    bool is_resized = steps != 0 && steps != wrapped->steps;
    json_begin_object(out, NULL);
    if (seed >= 0) {
        json_write_integer(out, "seed", seed);
    }
    json_cursor cursor = json_enter(wrapped->tape);
    for (bytes key, value; json_next_member(&cursor, &key, &value);) {
        char name[DEMO_LABEL_SIZE];
        bool is_replaced =
            json_string_is(key, "seed") ? seed >= 0 : is_resized && holds_inputs(key);
        if (!is_replaced && json_read_text(key, name, sizeof name)) {
            json_write_raw(out, name, value);
        }
    }
    if (is_resized && !write_inputs(out, wrapped, steps, why)) {
        return false;
    }
    json_end_object(out);
    return !out->failed || refuse_out_of_memory(why);
}

bool tape_write_adjusted(buffer *out, bytes tape, int64_t seed, uint32_t steps, reason *why)
{
    buffer text = {0};
    demo wrapped = {0};
    bool is_written =
        read_as_demo(tape, &text, &wrapped, why) && write_adjusted(out, &wrapped, seed, steps, why);
    demo_free(&wrapped);
    buffer_free(&text);
    return is_written;
}
