/* The checkpoints and the trail each give a first difference, and the earlier one is the
 * divergence. */
#include "server/verify/compare.h"

#include "proto/demo/checkpoints.h"
#include "proto/json/read.h"
#include "proto/json/write.h"

#include <string.h>

enum {
    LONGEST_QUOTED_DIGEST = 1024
};

/* The first step at which the trails differ, or 0. */
static uint32_t first_trail_difference(bytes claimed, bytes computed)
{
    if (bytes_same(claimed, computed)) {
        return 0;
    }
    size_t at = 0;
    while (claimed.data[at] == computed.data[at]) {
        at++;
    }
    return (uint32_t)(at / TRAIL_BYTES) + 1;
}

/* A verdict is stored and sent on, so an upload must not be able to make it large. */
static void quote_digest(bytes digest, buffer *out)
{
    if (digest.size <= LONGEST_QUOTED_DIGEST + 2) {
        json_read_string(digest, out);
    } else {
        buffer_printf(out, "%.*s...", LONGEST_QUOTED_DIGEST, digest.data + 1);
    }
}

/* The index of the first checkpoint that differs, with its two digests, or their count. */
static uint32_t first_checkpoint_difference(const demo *recording, const trace *computed,
                                            divergence *difference)
{
    bytes theirs = recording->checkpoints.digests;
    if (bytes_same(theirs, computed->digests)) {
        return recording->checkpoints.count;
    }
    json_cursor claimed_cursor = json_enter(theirs);
    json_cursor computed_cursor = json_enter(computed->digests);
    uint32_t index = 0;
    for (bytes claimed, own;
         json_next_item(&claimed_cursor, &claimed) && json_next_item(&computed_cursor, &own);
         index++) {
        /* flutter3d reads a digest as a number. */
        if (!digests_match(claimed, own, recording->format == DEMO_FLUTTER3D)) {
            quote_digest(claimed, &difference->claimed);
            quote_digest(own, &difference->computed);
            break;
        }
    }
    return index;
}

/* The member of `object` that has the name in the JSON string `key`. */
static bytes member_by_key(bytes object, bytes key)
{
    char name[DEMO_LABEL_SIZE];
    return json_read_text(key, name, sizeof name) ? json_member(object, name) : (bytes){0};
}

static bool name_sections(const demo *recording, const trace *computed, uint32_t index,
                          buffer *names)
{
    buffer claimed = {0};
    buffer own = {0};
    size_t offset = (size_t)index * TRAIL_BYTES;
    bool failed = false;
    json_begin_array(names, NULL);
    json_cursor cursor = json_enter(computed->sections);
    for (bytes key, value; !failed && json_next_member(&cursor, &key, &value);) {
        buffer_clear(&claimed);
        buffer_clear(&own);
        if (json_read_base64(member_by_key(recording->checkpoints.sections, key), &claimed) &&
            json_read_base64(value, &own) && own.size == claimed.size &&
            memcmp(claimed.data + offset, own.data + offset, TRAIL_BYTES) != 0) {
            json_write_raw(names, NULL, key);
        }
        failed = claimed.failed || own.failed;
    }
    json_end_array(names);
    buffer_free(&claimed);
    buffer_free(&own);
    return !failed && !names->failed;
}

static void write_low_bits(buffer *out, bytes trail, uint32_t step)
{
    const unsigned char *bits =
        (const unsigned char *)trail.data + (size_t)(step - 1) * TRAIL_BYTES;
    buffer_printf(out, "%02x%02x", bits[1], bits[0]);
}

bool compare_digests(const demo *recording, const trace *computed, verdict *outcome)
{
    const demo_checkpoints *checkpoints = &recording->checkpoints;
    divergence *difference = &outcome->divergence;
    bool has_trails = checkpoints->trail.size > 0 && computed->trail.size > 0;
    if (has_trails) {
        outcome->checked_through = recording->steps;
        difference->step =
            first_trail_difference(buffer_bytes(&checkpoints->trail), computed->trail);
    } else if (checkpoints->count > 0) {
        outcome->checked_through = demo_checkpoint_step(recording, checkpoints->count - 1);
    }

    uint32_t index = first_checkpoint_difference(recording, computed, difference);
    if (index < checkpoints->count) {
        difference->checkpoint = demo_checkpoint_step(recording, index);
        if (difference->step == 0 || difference->checkpoint < difference->step) {
            difference->step = difference->checkpoint;
        }
        if (!name_sections(recording, computed, index, &difference->sections)) {
            return false;
        }
    } else if (difference->step > 0) {
        write_low_bits(&difference->claimed, buffer_bytes(&checkpoints->trail), difference->step);
        write_low_bits(&difference->computed, computed->trail, difference->step);
    }
    if (difference->claimed.failed || difference->computed.failed) {
        return false;
    }
    if (difference->step > 0) {
        difference->last_good_step = has_trails ? difference->step - 1 : index * checkpoints->every;
    }
    outcome->kind = difference->step > 0 ? VERDICT_DIVERGED : VERDICT_VERIFIED;
    return true;
}

static bool same_text(bytes left, bytes right)
{
    char text[REASON_MESSAGE_SIZE];
    if (json_read_text(left, text, sizeof text)) {
        return json_string_is(right, text);
    }
    return bytes_same(left, right);
}

static bool same_items(bytes left, bytes right)
{
    json_cursor left_cursor = json_enter(left);
    json_cursor right_cursor = json_enter(right);
    bytes left_item;
    bytes right_item;
    while (json_next_item(&left_cursor, &left_item)) {
        if (!json_next_item(&right_cursor, &right_item) || !same_value(left_item, right_item)) {
            return false;
        }
    }
    return !json_next_item(&right_cursor, &right_item);
}

bool same_value(bytes left, bytes right)
{
    if (!json_is_set(left) || !json_is_set(right) || json_type_of(left) != json_type_of(right)) {
        return !json_is_set(left) && !json_is_set(right);
    }
    double numbers[2];
    bytes unused[3];
    switch (json_type_of(left)) {
    case JSON_NUMBER:
        return json_read_double(left, &numbers[0]) && json_read_double(right, &numbers[1]) &&
               numbers[0] == numbers[1];
    case JSON_ARRAY:
        return same_items(left, right);
    case JSON_OBJECT:
        return !find_unmet_member(left, right, &unused[0], &unused[1], &unused[2]) &&
               !find_unmet_member(right, left, &unused[0], &unused[1], &unused[2]);
    default:
        return same_text(left, right);
    }
}

bool find_unmet_member(bytes expected, bytes result, bytes *key, bytes *wanted, bytes *found)
{
    json_cursor cursor = json_enter(expected);
    while (json_next_member(&cursor, key, wanted)) {
        *found = member_by_key(result, *key);
        if (!same_value(*wanted, *found)) {
            return true;
        }
    }
    return false;
}
