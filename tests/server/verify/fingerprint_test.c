/* Which runs have the same fingerprints. */
#include "server/verify/fingerprint.h"

#include <string.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

typedef struct play {
    const char *tape;
    uint32_t steps;
    int64_t end_step;
    const char *result;
    const char *samples; /* the runner's digests, if it gives no fingerprint */
    const char *fingerprint;
    bool is_plain;
} play;

static verdict verdict_of(play given)
{
    tape_members members = tape_members_of(bytes_of(given.tape));
    demo recording = {.tape = bytes_of(given.tape),
                      .frames = members.frames,
                      .spelling = tape_spelling_of(&members),
                      .steps = given.steps};
    trace computed = {.has_fingerprint = given.fingerprint != NULL,
                      .fingerprint = bytes_of(given.fingerprint != NULL ? given.fingerprint : ""),
                      .is_distinctive = !given.is_plain};
    buffer_append_text(&computed.samples, given.samples != NULL ? given.samples : "");
    verdict outcome = {.result.end_step = given.end_step, .steps_per_second = 30};
    buffer_append_text(&outcome.result.json, given.result != NULL ? given.result : "{\"score\":1}");
    assert_true(note_fingerprints(&recording, &computed, &outcome));
    assert_true(note_input_changes(&recording, &computed, &outcome));
    note_old_fingerprint(&recording, &computed, &outcome);
    trace_free(&computed);
    return outcome;
}

static verdict fingerprinted(play given)
{
    verdict outcome = verdict_of(given);
    verdict_free(&outcome);
    return outcome;
}

static bool begins_with(play longer, play shorter)
{
    verdict whole = verdict_of(longer);
    verdict part = fingerprinted(shorter);
    bool is_found = strstr(whole.beginnings.data, part.fingerprints[1]) != NULL;
    verdict_free(&whole);
    return is_found;
}

/* A bit for each fingerprint by which one is a copy of the other. */
static int matches(play first, play second)
{
    verdict left = fingerprinted(first);
    verdict right = fingerprinted(second);
    int bits = 0;
    for (int which = 0; which < VERDICT_FINGERPRINTS; which++) {
        const char *text = left.fingerprints[which];
        bits |= (text[0] != '\0' && strcmp(text, right.fingerprints[which]) == 0) << which;
    }
    return bits;
}

enum {
    BY_INPUTS = 1,
    BY_EFFECT = 2
};

#define EIGHT "{\"a\":1},{\"a\":2},{\"a\":3},{\"a\":4},{\"a\":5},{\"a\":6},{\"a\":7},{\"a\":8}"
#define DIGESTS "\"1\",\"2\",\"3\",\"4\",\"5\",\"6\",\"7\",\"8\",\"9\""

static const play ORIGINAL = {"{\"seed\":1,\"frames\":[" EIGHT ",{\"a\":8}]}", 9, 9,
                              .samples = "[" DIGESTS "]"};

static void each_disguise_leaves_a_fingerprint(void **unused)
{
    (void)unused;
    play padded = {"{\"frames\":[" EIGHT ",{\"a\":8.0},{\"b\":1}]}", 10, 9,
                   .samples = "[" DIGESTS ",\"f\"]"};
    assert_int_equal(matches(ORIGINAL, padded), BY_INPUTS | BY_EFFECT);
    play reseeded = ORIGINAL;
    reseeded.samples = "[\"e\"," DIGESTS "]";
    assert_int_equal(matches(ORIGINAL, reseeded), BY_INPUTS);
    play annotated = ORIGINAL;
    annotated.tape = "{\"frames\":[" EIGHT ",{\"a\":8,\"note\":1}]}";
    assert_int_equal(matches(ORIGINAL, annotated), BY_EFFECT);

    play unfinished = {"{\"frames\":[" EIGHT "]}", 8, VERDICT_NO_END};
    play idling = {"{\"frames\":[" EIGHT ",{},{}]}", 10, VERDICT_NO_END};
    assert_int_equal(matches(unfinished, idling), BY_INPUTS);
}

static void a_run_that_has_not_ended_begins_with_the_run_that_was_padded(void **unused)
{
    (void)unused;
    play original = {"{\"frames\":[" EIGHT ",{}]}", 9, VERDICT_NO_END, .samples = "[" DIGESTS "]"};
    play copy = {"{\"frames\":[" EIGHT ",{},{\"note\":1}]}", 10, VERDICT_NO_END,
                 .samples = "[" DIGESTS ",\"f\"]"};
    assert_int_equal(matches(original, copy), 0);
    assert_true(begins_with(copy, original));
    assert_false(begins_with(original, copy));

    play better = copy;
    better.result = "{\"score\":2}";
    assert_false(begins_with(better, original));
    play other = copy;
    other.samples = "[\"0\"," DIGESTS "]";
    assert_false(begins_with(other, original));
}

static void another_result_or_another_play_is_no_copy(void **unused)
{
    (void)unused;
    play better = ORIGINAL;
    better.result = "{\"score\":2}";
    assert_int_equal(matches(ORIGINAL, better), 0);
    play later = {"{\"frames\":[{}," EIGHT "]}", 9, 9, .samples = "[\"0\"," DIGESTS "]"};
    assert_int_equal(matches(ORIGINAL, later), 0);
}

static void too_little_play_is_never_a_copy(void **unused)
{
    (void)unused;
    play seven = ORIGINAL;
    seven.end_step = 7;
    assert_int_equal(matches(seven, seven), 0);
    play held = {"{\"steps\":20,\"keys\":\"AQEBAQEBAQEBAQEBAQEBAQEB\"}", 20, 20,
                 .samples = "[" DIGESTS "]"};
    assert_int_equal(matches(held, held), 0);

    play standing = {ORIGINAL.tape, 9, 9, .fingerprint = "\"ab\"", .is_plain = true};
    play also_standing = standing;
    also_standing.tape = "{\"frames\":[{\"b\":1}," EIGHT "]}";
    assert_int_equal(matches(standing, also_standing), 0);
    standing.is_plain = also_standing.is_plain = false;
    assert_int_equal(matches(standing, also_standing), BY_EFFECT);
}

static void idle_frames_beside_an_own_encoding_hide_no_copy(void **unused)
{
    (void)unused;
    play own = {"{\"steps\":2,\"keys\":\"LRRULDDRULLRUDDDLURLRU\"}", 2, 2,
                .samples = "[" DIGESTS "]"};
    play decoyed = own;
    decoyed.tape = "{\"frames\":[{},{}],\"keys\":\"LRRULDDRULLRUDDDLURLRU\"}";
    assert_int_equal(matches(own, own), BY_INPUTS | BY_EFFECT);
    assert_int_equal(matches(own, decoyed), BY_EFFECT);
}

static void input_changes_are_steps_in_which_anything_changed(void **unused)
{
    (void)unused;
    play frames = {"{\"frames\":[{\"pressed\":[\"a\"],\"sx\":0.5},{\"sx\":0.5},{},{\"sx\":1}]}", 4,
                   3};
    play tracks = {"{\"steps\":4,\"tracks\":{\"a\":[1,1],\"b\":[1,5,2,0,1,1]}}", 4, 3};
    /* Steps 1 and 3, in a tenth of a second. */
    assert_true(fingerprinted(frames).input_changes_per_second == 20);
    assert_true(fingerprinted(tracks).input_changes_per_second == 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_disguise_leaves_a_fingerprint),
        cmocka_unit_test(a_run_that_has_not_ended_begins_with_the_run_that_was_padded),
        cmocka_unit_test(another_result_or_another_play_is_no_copy),
        cmocka_unit_test(too_little_play_is_never_a_copy),
        cmocka_unit_test(idle_frames_beside_an_own_encoding_hide_no_copy),
        cmocka_unit_test(input_changes_are_steps_in_which_anything_changed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
