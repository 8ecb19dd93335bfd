/* The input changes of a tape, in each of its spellings. */
#include "proto/demo/inputs.h"
#include "proto/demo/tape.h"

#include <stdlib.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

enum {
    ALL_STEPS = 1000
};

static void append_change(void *context, const input_change *change)
{
    buffer_printf(context, "%u:%s=", change->step, change->name);
    if (change->json.data != NULL) {
        buffer_printf(context, "%.*s ", (int)change->json.size, change->json.data);
    } else {
        buffer_printf(context, "%g ", change->value);
    }
}

/* `expected` is NULL for a tape that cannot be read. */
static void assert_changes(const char *tape, uint32_t last_step, const char *expected)
{
    buffer text = {0};
    buffer_append_text(&text, "");
    inputs_status status = tape_read_changes(bytes_of(tape), last_step, append_change, &text);
    assert_int_equal(status, expected != NULL ? INPUTS_READ : INPUTS_UNREADABLE);
    if (expected != NULL) {
        assert_string_equal(text.data, expected);
    }
    buffer_free(&text);
}

static void tracks_change_at_the_sum_of_their_waits(void **unused)
{
    (void)unused;
    const char *tape = "{\"steps\":90,\"tracks\":{\"thrust\":[1,1,40,0],\"turn\":[12,-3,8,-3]}}";
    assert_changes(tape, ALL_STEPS, "1:thrust=1 12:turn=-3 41:thrust=0 ");
    assert_changes(tape, 40, "1:thrust=1 12:turn=-3 ");
    assert_changes("{\"steps\":5,\"tracks\":{\"a\":[],\"b\":{}}}", UINT32_MAX, "");
}

static void any_other_use_of_tracks_is_a_games_own_encoding(void **unused)
{
    (void)unused;
    static const char *const others[] = {
        "[1]",           "{\"a\":[1]}",           "{\"a\":[0,1]}",
        "{\"a\":[6,1]}", "{\"a\":[3,1,3,0]}",     "{\"a\":[1,0.5]}",
        "{\"a\":\"x\"}", "{\"a\":[1,2147483648]}"};
    for (size_t index = 0; index < sizeof others / sizeof *others; index++) {
        buffer tape = {0};
        buffer_printf(&tape, "{\"steps\":5,\"tracks\":%s}", others[index]);
        assert_changes(tape.data, ALL_STEPS, NULL);
        buffer_free(&tape);
    }
}

static void member_that_a_frame_leaves_out_returns_to_zero(void **unused)
{
    (void)unused;
    assert_changes(
        "{\"frames\":[{\"a\":2},{\"a\":2.0},[],{\"b\":true},{\"b\":{\"x\":1}},{\"b\":0}]}",
        ALL_STEPS, "1:a=2 3:a=0 4:b=1 5:b={\"x\":1} 6:b=0 ");
    assert_changes("{\"frames\":[0,3,3,\"L\"]}", ALL_STEPS, "2:frame=3 4:frame=\"L\" ");
    assert_changes("{\"frames\":[{\"slot\":0},{},{\"slot\":0},{\"pressed\":[\"go\"]}]}", ALL_STEPS,
                   "1:slot=0 4:go=1 ");
}

static void more_than_256_inputs_cannot_be_read(void **unused)
{
    (void)unused;
    buffer tape = {0};
    buffer_append_text(&tape, "{\"frames\":[{}");
    for (int index = 0; index <= MOST_TRACKS; index++) {
        buffer_printf(&tape, ",{\"k%d\":0}", index);
    }
    buffer_append_text(&tape, "]}");
    assert_changes(tape.data, MOST_TRACKS + 1, "");
    assert_changes(tape.data, ALL_STEPS, NULL);
    buffer_free(&tape);
}

static void add_hash(void *context, const input_change *change)
{
    *(uint64_t *)context += hash_combine(change->hash, change->step);
}

static uint64_t sum_of_changes(bytes tape)
{
    uint64_t sum = 0;
    assert_int_equal(tape_read_changes(tape, ALL_STEPS, add_hash, &sum), INPUTS_READ);
    return sum;
}

static void packing_frames_keeps_their_changes(void **unused)
{
    (void)unused;
    static const char *const frames[] = {
        "{}",
        "{\"sx\":0.1}",
        "{\"sx\":0.1,\"sy\":-1e-1,\"pressed\":[\"jump\"]}",
        "{\"lx\":3,\"released\":[\"jump\",\"fire\"]}",
        "{\"ly\":0.3,\"slot\":0,\"values\":{\"fire\":0.25}}",
        "{\"slot\":2,\"commands\":[{\"name\":\"buy\",\"data\":\"AQ==\"},{\"name\":\"buy\"}]}"};
    uint64_t before = 0;
    for (unsigned seed = 1; seed <= 100; seed++) {
        unsigned state = seed;
        buffer tape = {0};
        buffer_append_text(&tape, "{\"seed\":1,\"frames\":[{}");
        for (int step = 0; step < 40; step++) {
            buffer_printf(&tape, ",%s", frames[rand_r(&state) % (sizeof frames / sizeof *frames)]);
        }
        buffer_append_text(&tape, "]}");
        buffer packed = {0};
        reason why;
        assert_true(tape_respell(&packed, NULL, buffer_bytes(&tape), false, true, &why));
        uint64_t sum = sum_of_changes(buffer_bytes(&tape));
        assert_int_equal(sum_of_changes(buffer_bytes(&packed)), sum);
        assert_int_not_equal(sum, before);
        before = sum;
        buffer_free(&packed);
        buffer_free(&tape);
    }
}

static void tracks_and_frames_of_one_play_have_the_same_changes(void **unused)
{
    (void)unused;
    const char *tracks = "{\"steps\":3,\"tracks\":{\"jump\":[1,1,2,0],\"sx\":[2,-1]}}";
    const char *frames = "{\"frames\":[{\"pressed\":[\"jump\"]},{\"sx\":-1},"
                         "{\"sx\":-1,\"released\":[\"jump\"]}]}";
    assert_int_equal(sum_of_changes(bytes_of(tracks)), sum_of_changes(bytes_of(frames)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tracks_change_at_the_sum_of_their_waits),
        cmocka_unit_test(any_other_use_of_tracks_is_a_games_own_encoding),
        cmocka_unit_test(member_that_a_frame_leaves_out_returns_to_zero),
        cmocka_unit_test(more_than_256_inputs_cannot_be_read),
        cmocka_unit_test(packing_frames_keeps_their_changes),
        cmocka_unit_test(tracks_and_frames_of_one_play_have_the_same_changes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
