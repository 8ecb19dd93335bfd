/* The tape is hashed by meaning: key order, white space, escapes, the spelling of numbers and
 * members that a writer may leave out make no difference. Boards store these hashes, so they are
 * part of the format. */
#include "server/verify/fingerprint.h"

#include "proto/json/read.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    NOTHING = 0 /* the hash of null, false, zero, and an object or list with nothing in it */
};

static uint64_t combine(uint64_t first, uint64_t second)
{
    unsigned char bits[sizeof first];
    for (size_t index = 0; index < sizeof bits; index++) {
        bits[index] = (unsigned char)(second >> 8 * index);
    }
    return XXH3_64bits_withSeed(bits, sizeof bits, first);
}

static uint64_t hash_string(bytes value)
{
    char text[DEMO_LABEL_SIZE];
    if (memchr(value.data, '\\', value.size) != NULL && json_read_text(value, text, sizeof text)) {
        return XXH3_64bits(text, strlen(text));
    }
    return XXH3_64bits(value.data + 1, value.size - 2);
}

static uint64_t hash_value(bytes value);

/* Members are summed, so that their order does not count. */
static uint64_t hash_member(bytes key, bytes value)
{
    uint64_t hash = hash_value(value);
    /* Slot 0 is a choice, whereas any other zero is the same as saying nothing. */
    bool says_something = hash != NOTHING || (json_is_set(value) && json_string_is(key, "slot"));
    return says_something ? combine(hash_string(key), hash) : NOTHING;
}

static uint64_t hash_value(bytes value)
{
    uint64_t hash = NOTHING;
    double number = 0;
    json_cursor cursor = json_enter(value);
    switch (json_type_of(value)) {
    case JSON_OBJECT:
        for (bytes key, member; json_next_member(&cursor, &key, &member);) {
            hash += hash_member(key, member);
        }
        break;
    case JSON_ARRAY:
        for (bytes item; json_next_item(&cursor, &item);) {
            hash = combine(hash, hash_value(item));
        }
        break;
    case JSON_NUMBER:
        if (json_read_double(value, &number) && number != 0) {
            memcpy(&hash, &number, sizeof hash);
        }
        break;
    case JSON_STRING:
        hash = hash_string(value);
        break;
    default:
        hash = bytes_equal(value, "true");
    }
    return hash;
}

/* A step is a change if a button moves in it, or anything else differs from the step before. */
static uint64_t hash_frames(bytes frames, uint32_t steps, int64_t *changes)
{
    uint64_t hash = NOTHING;
    uint64_t held_before = NOTHING;
    *changes = 0;
    json_cursor cursor = json_enter(frames);
    bytes frame;
    for (uint32_t step = 0; step < steps && json_next_item(&cursor, &frame); step++) {
        uint64_t edges = NOTHING;
        uint64_t held = json_type_of(frame) == JSON_OBJECT ? NOTHING : hash_value(frame);
        json_cursor members = json_enter(frame);
        for (bytes key, value; json_next_member(&members, &key, &value);) {
            bool is_edge = json_string_is(key, "pressed") || json_string_is(key, "released");
            *(is_edge ? &edges : &held) += hash_member(key, value);
        }
        *changes += edges != NOTHING || held != held_before;
        held_before = held;
        hash = combine(hash, edges + held);
    }
    return hash;
}

/* A tape in a game's own encoding cannot be cut at a step, so all of it counts but its seed. */
static uint64_t hash_own_encoding(bytes tape)
{
    uint64_t hash = NOTHING;
    json_cursor cursor = json_enter(tape);
    for (bytes key, value; json_next_member(&cursor, &key, &value);) {
        hash += json_string_is(key, "seed") ? NOTHING : hash_member(key, value);
    }
    return hash;
}

void fingerprint_run(const demo *recording, const trace *computed, verdict *outcome)
{
    int64_t end_step = outcome->result.end_step;
    uint32_t steps = end_step == VERDICT_NO_END ? recording->steps : (uint32_t)end_step;
    int64_t changes = -1;
    bool counted = json_read_integer(computed->input_changes, 0, UINT32_MAX, &changes);
    bool printed = json_type_of(computed->fingerprint) == JSON_STRING &&
                   !json_string_is(computed->fingerprint, "");

    uint64_t hash = NOTHING;
    if (json_type_of(recording->frames) == JSON_ARRAY && !(counted && printed)) {
        int64_t frame_changes = 0;
        hash = hash_frames(recording->frames, steps, &frame_changes);
        changes = counted ? changes : frame_changes;
    } else if (!printed) {
        hash = hash_own_encoding(recording->tape);
    }
    if (!json_read_text(computed->fingerprint, outcome->fingerprint, sizeof outcome->fingerprint) ||
        !printed) {
        snprintf(outcome->fingerprint, sizeof outcome->fingerprint, "%016" PRIx64,
                 printed ? hash_string(computed->fingerprint) : hash);
    }
    outcome->knows_input_changes = changes >= 0 && steps > 0;
    if (outcome->knows_input_changes) {
        uint64_t hundredths =
            (uint64_t)((double)changes * outcome->steps_per_second * 100 / steps + 0.5);
        outcome->input_changes_per_second = (double)hundredths / 100;
    }
}
