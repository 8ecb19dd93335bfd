/* A runner that takes any number as an input lets a forged tape cross the level in one step. */
#include "server/tools/runner_check/runner_check.h"

#include "proto/demo/checkpoints.h"
#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/tools/workbench/tapes.h"

#include <inttypes.h>

enum {
    PROBE_STEPS = 3,
    MOST_PROBES = 64,
    FRAMES_SEARCHED = 2000,
    LARGE_INPUT = 100000
};

/* Plays a few steps of a tape from a new game. `digest` gets the last one's, unless it is NULL. */
static bool play(runner_check *check, buffer *tape, buffer *digest, reason *why)
{
    const trace_request *first = &check->samples->request;
    trace_request request = {first->path, first->level_hash, .tape = buffer_bytes(tape),
                             .steps = PROBE_STEPS, .members = bytes_of("{\"digestsAt\":[3]}")};
    trace computed = {0};
    bool is_played = tape->failed ? refuse_out_of_memory(why)
                                  : runner_check_replay(check, &request, &computed, why);
    if (is_played && digest != NULL) {
        json_write_raw(digest, NULL, last_digest(&computed));
    }
    trace_free(&computed);
    buffer_free(tape);
    return is_played;
}

/* `name` is a JSON string. */
static bool play_track(runner_check *check, bytes name, int64_t value, buffer *digest, reason *why)
{
    buffer tape = {0};
    buffer_printf(&tape, "{\"seed\":1,\"steps\":%d,\"tracks\":{%.*s:[1,%" PRId64 "]}}", PROBE_STEPS,
                  (int)name.size, name.data, value);
    return play(check, &tape, digest, why);
}

static bool refuses(runner_check *check, bytes name, int64_t value, const char *fault, reason *why)
{
    if (value < INT32_MIN || value > INT32_MAX) {
        return true;
    }
    if (play_track(check, name, value, NULL, why)) {
        return wrong(why,
                     "it plays %.*s: %" PRId64 ", which is %s; answer with the error bad_input",
                     (int)name.size, name.data, value, fault);
    }
    return why->code == REASON_BAD_INPUT ||
           wrong(why,
                 "given %.*s: %" PRId64 ", which is %s, it fails with %s and not bad_input: %s",
                 (int)name.size, name.data, value, fault, reason_name(why->code), why->message);
}

static bool accepts(runner_check *check, bytes name, int64_t value, reason *why)
{
    return value == 0 || play_track(check, name, value, NULL, why) ||
           wrong(why, "it does not play %.*s: %" PRId64 ", which is in the declared range: %s",
                 (int)name.size, name.data, value, why->message);
}

static bool keeps_to_declared(runner_check *check, bytes inputs, reason *why)
{
    static const char outside[] = "outside the declared range";
    json_cursor cursor = json_enter(inputs);
    bytes name, range;
    for (int count = 0; count < MOST_PROBES && json_next_member(&cursor, &name, &range); count++) {
        int64_t least, most;
        if (!input_range_read(range, &least, &most)) {
            continue; /* which the check of the declarations reports */
        }
        if (!accepts(check, name, least, why) || !accepts(check, name, most, why)) {
            return false;
        }
        if (!refuses(check, name, most + 1, outside, why) ||
            !refuses(check, name, least - 1, outside, why) ||
            !refuses(check, name, most + LARGE_INPUT, outside, why)) {
            return false;
        }
    }
    return refuses(check, bytes_of("\"runproof-undeclared\""), 1, "not declared", why);
}

/* A place for a number in a tape: a track, or a number within a frame. */
typedef struct probe {
    bytes name; /* the track's, or the number's key; else absent */
    bytes frame;
    bytes number;
    size_t index; /* of a number without a key, in its list */
} probe;

typedef struct probe_list {
    probe items[MOST_PROBES];
    size_t count;
} probe_list;

static void add_probe(probe_list *probes, probe found)
{
    for (size_t i = 0; i < probes->count; i++) {
        if (bytes_same(probes->items[i].name, found.name) &&
            probes->items[i].index == found.index) {
            return;
        }
    }
    if (probes->count < MOST_PROBES) {
        probes->items[probes->count++] = found;
    }
}

static void find_numbers(probe_list *probes, probe place)
{
    json_cursor cursor = json_enter(place.number);
    if (json_type_of(place.number) == JSON_NUMBER) {
        add_probe(probes, place);
    }
    while (json_next_member(&cursor, &place.name, &place.number)) {
        find_numbers(probes, place);
    }
    for (place.index = 0; json_next_item(&cursor, &place.number); place.index++) {
        find_numbers(probes, place);
    }
}

static void find_probes(probe_list *probes, bytes tape)
{
    json_cursor cursor = json_enter(json_member(tape, "tracks"));
    for (bytes name, pairs; json_next_member(&cursor, &name, &pairs);) {
        add_probe(probes, (probe){name});
    }
    cursor = json_enter(json_member(tape, "frames"));
    bytes frame;
    for (int count = 0; count < FRAMES_SEARCHED && json_next_item(&cursor, &frame); count++) {
        find_numbers(probes, (probe){.frame = frame, .number = frame});
    }
}

static bool play_probe(runner_check *check, const probe *place, int64_t value, buffer *digest,
                       reason *why)
{
    if (place->frame.data == NULL) {
        return play_track(check, place->name, value, digest, why);
    }
    const char *after = place->number.data + place->number.size;
    buffer tape = {0};
    buffer_append_text(&tape, "{\"seed\":1,\"frames\":[");
    for (int step = 1; step <= PROBE_STEPS; step++) {
        buffer_append(&tape, place->frame.data, (size_t)(place->number.data - place->frame.data));
        buffer_printf(&tape, "%" PRId64, value);
        buffer_append(&tape, after, (size_t)(place->frame.data + place->frame.size - after));
        buffer_append_text(&tape, step < PROBE_STEPS ? "," : "]}");
    }
    return play(check, &tape, digest, why);
}

/* A runner that refuses or clamps the input ends alike on two large values. Sets `is_read` if the
 * input makes any difference. */
static bool is_bounded(runner_check *check, const probe *place, bool *is_read, reason *why)
{
    static const int64_t values[] = {0, LARGE_INPUT, 2 * (int64_t)LARGE_INPUT};
    buffer digests[3] = {0};
    bool is_sound = true;
    for (int i = 0; i < 3 && is_sound; i++) {
        is_sound =
            play_probe(check, place, values[i], &digests[i], why) || !reason_is_error(why->code);
    }
    bytes name = place->name.data != NULL ? place->name : bytes_of("a frame's number");
    bytes large = buffer_bytes(&digests[1]);
    *is_read |= !bytes_same(buffer_bytes(&digests[0]), large);
    if (is_sound && large.size > 0 && !bytes_same(large, buffer_bytes(&digests[2]))) {
        is_sound = wrong(why,
                         "it plays %.*s: %d as it is; unless a client can send that, answer with "
                         "the error bad_input",
                         (int)name.size, name.data, LARGE_INPUT);
    }
    for (int i = 0; i < 3; i++) {
        buffer_free(&digests[i]);
    }
    return is_sound;
}

/* Only the game knows whether a large value is fair, as a mouse's may be, so this only warns. */
static bool bounds_undeclared(runner_check *check, reason *why)
{
    probe_list probes = {0};
    for (size_t i = 0; i < check->sample_count; i++) {
        find_probes(&probes, check->samples[i].request.tape);
    }
    check->shortfall = CHECK_WARNING;
    bool is_read = false;
    for (size_t i = 0; i < probes.count; i++) {
        if (!is_bounded(check, &probes.items[i], &is_read, why)) {
            return false;
        }
    }
    return is_read || runner_check_skip(check, why,
                                        "no number that it reads is known; declare \"inputs\" in "
                                        "the greeting, or give a demo");
}

bool check_input_ranges(runner_check *check, reason *why)
{
    bytes inputs = json_member(buffer_bytes(&check->greeting), "inputs");
    return json_type_of(inputs) == JSON_OBJECT ? keeps_to_declared(check, inputs, why)
                                               : bounds_undeclared(check, why);
}
