/* A run has two fingerprints, as each sees through disguises that the other does not. That of the
 * inputs survives another seed; that of their effect survives inputs and keys that do nothing. */
#include "server/verify/fingerprint.h"

#include "proto/demo/inputs.h"
#include "proto/json/write.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>

enum {
    /* With fewer steps in which the input changes, two honest players may well play alike. */
    DISTINCTIVE_CHANGES = 8,
    LONGEST_PERIOD = 8,
    OF_INPUTS = 0,
    OF_EFFECT = 1
};

typedef struct input_summary {
    bool is_read;
    bool out_of_memory;
    uint32_t changes; /* steps in which any input changed */
    uint32_t last_step;
    uint64_t sum;
    /* The sum through the last change to anything but 0, as idle steps after a run that has not
     * ended only let go of what was held. */
    uint64_t hash;
    uint32_t last_active_step;
} input_summary;

static void add_change(void *context, const input_change *change)
{
    input_summary *summary = context;
    summary->changes += change->step != summary->last_step;
    summary->last_step = change->step;
    summary->sum += hash_combine(change->hash, change->step);
    if (change->value != 0 || change->json.data != NULL) {
        summary->last_active_step = change->step;
    }
    if (summary->last_active_step == change->step) {
        summary->hash = summary->sum;
    }
}

uint32_t steps_played(const demo *recording, const verdict *outcome)
{
    int64_t end_step = outcome->result.end_step;
    return end_step == VERDICT_NO_END ? recording->steps : (uint32_t)end_step;
}

static input_summary summarise_inputs(const demo *recording, const verdict *outcome)
{
    input_summary summary = {0};
    inputs_status status =
        tape_read_changes(recording->tape, steps_played(recording, outcome), add_change, &summary);
    summary.is_read = status == INPUTS_READ;
    summary.out_of_memory = status == INPUTS_OUT_OF_MEMORY;
    return summary;
}

bool note_input_changes(const demo *recording, const trace *computed, verdict *outcome)
{
    int64_t changes = -1;
    if (!json_read_integer(computed->input_changes, 0, UINT32_MAX, &changes)) {
        input_summary summary = summarise_inputs(recording, outcome);
        if (summary.out_of_memory) {
            return false;
        }
        changes = summary.is_read ? (int64_t)summary.changes : -1;
    }
    uint32_t steps = steps_played(recording, outcome);
    outcome->knows_input_changes = changes >= 0 && steps > 0;
    if (outcome->knows_input_changes) {
        uint64_t hundredths =
            (uint64_t)((double)changes * outcome->steps_per_second * 100 / steps + 0.5);
        outcome->input_changes_per_second = (double)hundredths / 100;
    }
    return true;
}

/* The characters that break the text's best short period; base64 of a held input has one. */
static size_t count_surprises(bytes text)
{
    size_t fewest = text.size;
    for (size_t period = 1; period <= LONGEST_PERIOD; period++) {
        size_t count = 0;
        for (size_t at = period; at < text.size; at++) {
            count += text.data[at] != text.data[at - period];
        }
        fewest = count < fewest && period * 2 <= text.size ? count : fewest;
    }
    return fewest;
}

/* A guess at how often the input changes in a value of a game's own encoding. */
static size_t estimate_changes(bytes value)
{
    if (json_type_of(value) == JSON_STRING) {
        return count_surprises((bytes){value.data + 1, value.size - 2});
    }
    size_t count = 0;
    json_cursor cursor = json_enter(value);
    for (bytes key, member; json_next_member(&cursor, &key, &member);) {
        count += estimate_changes(member);
    }
    bytes before = {0};
    for (bytes item; count < DISTINCTIVE_CHANGES && json_next_item(&cursor, &item); before = item) {
        bool is_list = json_type_of(item) == JSON_ARRAY;
        size_t within =
            is_list && estimate_changes(item) >= DISTINCTIVE_CHANGES ? DISTINCTIVE_CHANGES : 0;
        count += bytes_same(item, before) ? 0 : 1 + within;
    }
    return count;
}

/* Members that hold no inputs, or that the summary has covered. */
static bool is_accounted_for(bytes key, const demo *recording, const input_summary *summary)
{
    static const char *const keys[] = {[TAPE_CUSTOM] = "seed",
                                       [TAPE_FRAMES] = "frames",
                                       [TAPE_PACKED] = "packed",
                                       [TAPE_TRACKS] = "tracks"};
    return json_string_is(key, "seed") ||
           (summary->is_read && json_string_is(key, keys[recording->spelling]));
}

/* Unless the runner has counted, the tape's other members count too: idle frames beside a game's
 * own encoding must not make a copy look like too little play. */
static bool has_enough_play(const demo *recording, const trace *computed,
                            const input_summary *summary)
{
    int64_t counted = 0;
    bool has_count = json_read_integer(computed->input_changes, 0, UINT32_MAX, &counted);
    if (counted >= DISTINCTIVE_CHANGES || summary->changes >= DISTINCTIVE_CHANGES) {
        return true;
    }
    size_t estimate = 0;
    json_cursor cursor = json_enter(has_count ? (bytes){0} : recording->tape);
    for (bytes key, value; json_next_member(&cursor, &key, &value);) {
        estimate += is_accounted_for(key, recording, summary) ? 0 : estimate_changes(value);
    }
    return estimate >= DISTINCTIVE_CHANGES;
}

/* A tape in a game's own encoding cannot be cut at a step, so all of it counts but its seed. */
static uint64_t hash_own_encoding(bytes tape)
{
    uint64_t hash = 0;
    json_cursor cursor = json_enter(tape);
    for (bytes key, value; json_next_member(&cursor, &key, &value);) {
        hash += json_string_is(key, "seed") ? 0 : hash_json_member(key, value);
    }
    return hash;
}

static void set_fingerprint(verdict *outcome, int which, uint64_t play)
{
    uint64_t result = hash_json(buffer_bytes(&outcome->result.json));
    char text[DEMO_NAME_SIZE + 2 * VERDICT_FINGERPRINT_SIZE];
    int size = snprintf(text, sizeof text, "%d %016" PRIx64 " %016" PRIx64 " %s", which, play,
                        result, outcome->labels.level_hash);
    unsigned char hash[VERDICT_FINGERPRINT_SIZE / 2];
    crypto_generichash(hash, sizeof hash, (const unsigned char *)text, (size_t)size, NULL, 0);
    sodium_bin2hex(outcome->fingerprints[which], VERDICT_FINGERPRINT_SIZE, hash, sizeof hash);
}

/* Nothing tells where the play of a run that has not ended stops and its padding starts, as keys
 * that do nothing can fill the padding too. So each place is noted. */
static void note_samples(bytes samples, uint32_t last_step, verdict *outcome)
{
    bool may_be_padded = outcome->result.end_step == VERDICT_NO_END;
    uint64_t hash = 0;
    json_cursor cursor = json_enter(samples);
    bytes digest;
    if (may_be_padded) {
        json_begin_array(&outcome->beginnings, NULL);
    }
    for (uint64_t step = next_sample_step(0); step <= last_step && json_next_item(&cursor, &digest);
         step = next_sample_step(step)) {
        hash = hash_combine(hash, hash_json(digest));
        if (may_be_padded) {
            set_fingerprint(outcome, OF_EFFECT, hash);
            json_write_text(&outcome->beginnings, NULL, outcome->fingerprints[OF_EFFECT]);
        }
    }
    if (may_be_padded) {
        json_end_array(&outcome->beginnings);
    }
    set_fingerprint(outcome, OF_EFFECT, hash);
}

bool note_fingerprints(const demo *recording, const trace *computed, verdict *outcome)
{
    input_summary summary = summarise_inputs(recording, outcome);
    if (summary.out_of_memory || !has_enough_play(recording, computed, &summary)) {
        return !summary.out_of_memory;
    }
    if (!summary.is_read) {
        set_fingerprint(outcome, OF_INPUTS, hash_own_encoding(recording->tape));
    } else if (summary.changes >= DISTINCTIVE_CHANGES) {
        set_fingerprint(outcome, OF_INPUTS, summary.hash);
    }
    if (!computed->has_fingerprint && computed->samples.size > 0) {
        note_samples(buffer_bytes(&computed->samples), steps_played(recording, outcome), outcome);
    } else if (computed->has_fingerprint && computed->is_distinctive) {
        set_fingerprint(outcome, OF_EFFECT, hash_json(computed->fingerprint));
    }
    return !outcome->beginnings.failed;
}

static uint64_t hash_frames(bytes frames, uint32_t steps)
{
    uint64_t hash = 0;
    json_cursor cursor = json_enter(frames);
    bytes frame;
    for (uint32_t step = 0; step < steps && json_next_item(&cursor, &frame); step++) {
        hash = hash_combine(hash, hash_json(frame));
    }
    return hash;
}

void note_old_fingerprint(const demo *recording, const trace *computed, verdict *outcome)
{
    uint64_t hash = 0;
    if (computed->has_fingerprint) {
        hash = hash_json(computed->fingerprint);
    } else if (recording->spelling == TAPE_FRAMES) {
        hash = hash_frames(recording->frames, steps_played(recording, outcome));
    } else {
        hash = hash_own_encoding(recording->tape);
    }
    char *text = outcome->fingerprint;
    if (!computed->has_fingerprint ||
        !json_read_text(computed->fingerprint, text, sizeof outcome->fingerprint)) {
        snprintf(text, sizeof outcome->fingerprint, "%016" PRIx64, hash);
    }
}
