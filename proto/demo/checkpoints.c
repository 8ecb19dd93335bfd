/* Reads a demo's checkpoints, and checks that none is missing, repeated or out of order. */
#include "proto/demo/checkpoints.h"

#include "proto/json/read.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum {
    CASE_BIT = 0x20, /* set in every digit and lower-case letter */
    ESCAPE_SIZE = 6  /* \u0041 */
};

static const bool is_hex[UCHAR_MAX + 1] = {
    ['0'] = 1, ['1'] = 1, ['2'] = 1, ['3'] = 1, ['4'] = 1, ['5'] = 1, ['6'] = 1, ['7'] = 1,
    ['8'] = 1, ['9'] = 1, ['a'] = 1, ['b'] = 1, ['c'] = 1, ['d'] = 1, ['e'] = 1, ['f'] = 1,
    ['A'] = 1, ['B'] = 1, ['C'] = 1, ['D'] = 1, ['E'] = 1, ['F'] = 1};

/* Walks the characters of a JSON string, as far as a digest can have them. */
typedef struct digit_cursor {
    const char *at;
    const char *end;
} digit_cursor;

static digit_cursor enter_digits(bytes value)
{
    return (digit_cursor){value.data + 1, value.data + value.size - 1};
}

/* The next character in lower case, 0 at the end, or '?' for one that is no hex digit. */
static int next_digit(digit_cursor *cursor)
{
    if (cursor->at >= cursor->end) {
        return 0;
    }
    long character = (unsigned char)*cursor->at;
    if (character == '\\' && cursor->at[1] == 'u') {
        char code[ESCAPE_SIZE] = {0};
        memcpy(code, cursor->at + 2, ESCAPE_SIZE - 2);
        character = strtol(code, NULL, 16);
        cursor->at += ESCAPE_SIZE - 1;
    }
    cursor->at++;
    return character <= UCHAR_MAX && is_hex[character] ? (int)(character | CASE_BIT) : '?';
}

static bool is_plain_hex(digit_cursor cursor)
{
    unsigned all = 1;
    for (const char *at = cursor.at; at < cursor.end; at++) {
        all &= is_hex[(unsigned char)*at];
    }
    return all != 0;
}

bool digest_is_hex(bytes value)
{
    if (json_type_of(value) != JSON_STRING || value.size == 2) {
        return false;
    }
    digit_cursor cursor = enter_digits(value);
    if (is_plain_hex(cursor)) {
        return true;
    }
    int digit = next_digit(&cursor);
    while (digit != 0 && digit != '?') {
        digit = next_digit(&cursor);
    }
    return digit == 0;
}

static int first_digit(digit_cursor *cursor, bool skip_zeros)
{
    int digit = next_digit(cursor);
    while (skip_zeros && digit == '0') {
        digit = next_digit(cursor);
    }
    return digit;
}

bool digests_match(bytes first, bytes second, bool ignore_leading_zeros)
{
    if (bytes_same(first, second)) {
        return true;
    }
    digit_cursor left = enter_digits(first);
    digit_cursor right = enter_digits(second);
    int left_digit = first_digit(&left, ignore_leading_zeros);
    int right_digit = first_digit(&right, ignore_leading_zeros);
    while (left_digit == right_digit && left_digit != 0) {
        left_digit = next_digit(&left);
        right_digit = next_digit(&right);
    }
    return left_digit == right_digit;
}

static bool count_digests(demo_checkpoints *checkpoints, uint32_t limit, reason *why)
{
    json_cursor cursor = json_enter(checkpoints->digests);
    for (bytes digest; json_next_item(&cursor, &digest); checkpoints->count++) {
        if (checkpoints->count == limit) {
            return refuse(why, REASON_TOO_LARGE,
                          "checkpoints.digests: over the limit of %" PRIu32 " checkpoints", limit);
        }
        if (!digest_is_hex(digest)) {
            return refuse(why, REASON_MALFORMED,
                          "checkpoints.digests[%" PRIu32 "]: expected a string of hex digits",
                          checkpoints->count);
        }
    }
    return true;
}

/* Decodes a base64 string that holds the low bits of `count` digests. */
static bool read_low_bits(bytes value, const char *path, uint32_t count, buffer *out, reason *why)
{
    size_t expected = (size_t)count * TRAIL_BYTES;
    /* Text too long to be right, even with every character escaped, is not worth decoding. */
    bool plausible = value.size / (2 * ESCAPE_SIZE) <= expected + 1;
    if (plausible && !json_read_base64(value, out)) {
        return out->failed ? refuse_out_of_memory(why)
                           : refuse(why, REASON_MALFORMED, "%s: expected a base64 string", path);
    }
    return (plausible && out->size == expected) ||
           refuse(why, REASON_MALFORMED,
                  "%s: expected %zu bytes, two for each of %" PRIu32 " digests", path, expected,
                  count);
}

static bool check_sections(const demo_checkpoints *checkpoints, reason *why)
{
    if (json_type_of(checkpoints->sections) != JSON_OBJECT) {
        return refuse(why, REASON_MALFORMED, "checkpoints.sections: expected an object");
    }
    static const char prefix[] = "checkpoints.sections.";
    buffer bits = {0};
    bool valid = true;
    json_cursor cursor = json_enter(checkpoints->sections);
    for (bytes key, value; valid && json_next_member(&cursor, &key, &value);) {
        char path[DEMO_LABEL_SIZE];
        memcpy(path, prefix, sizeof prefix);
        buffer_clear(&bits);
        valid = json_read_text(key, path + strlen(prefix), sizeof path - strlen(prefix))
                    ? read_low_bits(value, path, checkpoints->count, &bits, why)
                    : refuse(why, REASON_MALFORMED, "checkpoints.sections: a name is too long");
    }
    buffer_free(&bits);
    return valid;
}

static uint32_t expected_count(const demo *recording)
{
    uint32_t every = recording->checkpoints.every;
    uint32_t multiples = recording->steps / every;
    /* flutter3d takes none at the last step, but one that is there is compared. */
    bool has_last = recording->format == DEMO_RUNPROOF || recording->checkpoints.count > multiples;
    return multiples + (has_last && recording->steps % every != 0);
}

bool demo_read_checkpoints(bytes value, const demo_limits *limits, demo *recording, reason *why)
{
    enum {
        EVERY,
        STEPS,
        DIGESTS,
        TRAIL,
        SECTIONS,
        KEY_COUNT
    };
    static const char *const keys[KEY_COUNT] = {"every", "steps", "digests", "trail", "sections"};
    if (!json_is_set(value)) {
        return true;
    }
    if (json_type_of(value) != JSON_OBJECT) {
        return refuse(why, REASON_MALFORMED, "checkpoints: expected an object");
    }
    recording->checkpoints.json = value;
    bytes member[KEY_COUNT];
    json_members(value, keys, member, KEY_COUNT);
    int64_t every = 0;
    if (!json_read_integer(member[EVERY], 1, UINT32_MAX, &every)) {
        return refuse(why, REASON_MALFORMED, "checkpoints.every: expected a whole number from 1");
    }
    for (int list = STEPS; list <= DIGESTS; list++) {
        if (json_type_of(member[list]) != JSON_ARRAY) {
            return refuse(why, REASON_MALFORMED, "checkpoints.%s: expected a list", keys[list]);
        }
    }
    demo_checkpoints *checkpoints = &recording->checkpoints;
    checkpoints->every = (uint32_t)every;
    checkpoints->steps = member[STEPS];
    checkpoints->digests = member[DIGESTS];
    checkpoints->trail_text = member[TRAIL];
    bool has_sections = json_is_set(member[SECTIONS]) && !json_is_empty(member[SECTIONS]);
    checkpoints->sections = has_sections ? member[SECTIONS] : (bytes){0};
    return count_digests(checkpoints, limits->checkpoints, why) &&
           (!json_is_set(member[TRAIL]) ||
            read_low_bits(member[TRAIL], "checkpoints.trail", recording->steps, &checkpoints->trail,
                          why));
}

uint32_t demo_checkpoint_step(const demo *recording, uint32_t index)
{
    uint64_t multiple = ((uint64_t)index + 1) * recording->checkpoints.every;
    return multiple < recording->steps ? (uint32_t)multiple : recording->steps;
}

static bool check_steps(const demo *recording, uint32_t expected, reason *why)
{
    uint32_t index = 0;
    json_cursor cursor = json_enter(recording->checkpoints.steps);
    for (bytes item; json_next_item(&cursor, &item); index++) {
        int64_t step = 0;
        if (!json_read_integer(item, INT32_MIN, UINT32_MAX, &step)) {
            return refuse(why, REASON_MALFORMED,
                          "checkpoints.steps[%" PRIu32 "]: expected a whole number", index);
        }
        if (index == expected) {
            return refuse(why, REASON_INCOMPLETE_CHECKPOINTS,
                          "checkpoints.steps[%" PRIu32 "]: step %" PRId64
                          " is one checkpoint too many for a tape of %" PRIu32 " steps",
                          index, step, recording->steps);
        }
        if (step != demo_checkpoint_step(recording, index)) {
            return refuse(why, REASON_INCOMPLETE_CHECKPOINTS,
                          "checkpoints.steps[%" PRIu32 "]: expected step %" PRIu32
                          ", found %" PRId64 "; each checkpoint comes once, in order",
                          index, demo_checkpoint_step(recording, index), step);
        }
    }
    return index == expected ||
           refuse(why, REASON_INCOMPLETE_CHECKPOINTS,
                  "checkpoints.steps[%" PRIu32 "]: the checkpoint at step %" PRIu32 " is missing",
                  index, demo_checkpoint_step(recording, index));
}

bool demo_check(const demo *recording, reason *why)
{
    const demo_checkpoints *checkpoints = &recording->checkpoints;
    if (recording->unsupported != NULL) {
        return refuse(why, REASON_UNSUPPORTED_FEATURE, "a run with %s cannot be replayed",
                      recording->unsupported);
    }
    if (checkpoints->every == 0) {
        return refuse(why, REASON_INCOMPLETE_CHECKPOINTS,
                      "checkpoints: missing; a demo needs at least the digest of its last step");
    }
    uint32_t expected = expected_count(recording);
    if (!check_steps(recording, expected, why)) {
        return false;
    }
    if (checkpoints->count != expected) {
        return refuse(why, REASON_INCOMPLETE_CHECKPOINTS,
                      "checkpoints.digests: %" PRIu32 " digests for %" PRIu32 " checkpoints",
                      checkpoints->count, expected);
    }
    return checkpoints->sections.data == NULL || check_sections(checkpoints, why);
}
