/* The packed tape, its JSON spellings, and replays of it. */
#include "proto/demo/tape.h"
#include "proto/json/read.h"
#include "runproof/replay.h"
#include "tests/support/toy.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static parsed_tape parse(const char *json)
{
    parsed_tape parsed = {0};
    reason why;
    if (!tape_read(bytes_of(json), &toy_game, &parsed, &why)) {
        fail_msg("%s", why.message);
    }
    return parsed;
}

static rp_replay_status replay(const rp_tape *tape, rp_replay_report *report, rp_error *error)
{
    rp_world *world = rp_world_create(&toy_game, &toy_level, NULL);
    rp_replay_status status = rp_replay(world, tape, NULL, report, error);
    rp_world_destroy(world);
    return status;
}

static rp_replay_report replay_json(const char *json)
{
    parsed_tape parsed = parse(json);
    rp_replay_report report;
    assert_int_equal(replay(&parsed.tape, &report, NULL), RP_REPLAY_DONE);
    parsed_tape_free(&parsed);
    return report;
}

static void tape_has_the_bytes_that_its_format_describes(void **unused)
{
    (void)unused;
    buffer out = {0};
    reason why;
    const char *frames = "{\"seed\":7,\"frames\":[{\"pressed\":[\"go\"],\"sy\":1},{\"sy\":1},"
                         "{\"released\":[\"go\"],\"lx\":-0.5,\"slot\":-1},{}]}";
    assert_true(tape_respell(&out, NULL, bytes_of(frames), false, false, &why));
    parsed_tape parsed = parse(out.data);
    const uint8_t expected[] = {1,    1,    'g',  'o',  0,    0, 0x20, 0x83, 0x02,
                                0x40, 0x80, 0xa0, 0xfe, 0x03, 0, 0xc0, 1};
    assert_int_equal(parsed.tape.steps, 4);
    assert_int_equal(parsed.tape.size, sizeof expected);
    assert_memory_equal(parsed.tape.packed, expected, sizeof expected);

    buffer back = {0};
    assert_true(tape_respell(&back, NULL, buffer_bytes(&out), true, false, &why));
    assert_string_equal(back.data, frames);
    parsed_tape_free(&parsed);
    buffer_free(&out);
    buffer_free(&back);
}

static void both_spellings_of_random_play_mean_the_same(void **unused)
{
    (void)unused;
    toy_session session = toy_open(5);
    rp_random random = rp_random_seeded(5);
    toy_play(&session, &random, 2000);
    rp_tape tape = toy_recording(session.recorder).tape;
    for (int readable = 0; readable < 2; readable++) {
        buffer json = {0};
        reason why;
        assert_true(tape_write(&json, NULL, &tape, readable, &why));
        parsed_tape parsed = parse(json.data);
        assert_int_equal(parsed.tape.steps, 2000);
        assert_int_equal(parsed.tape.size, tape.size);
        assert_memory_equal(parsed.tape.packed, tape.packed, tape.size);
        parsed_tape_free(&parsed);
        buffer_free(&json);
    }
    toy_close(&session);
}

static void respelling_refuses_what_packing_would_lose(void **unused)
{
    (void)unused;
    const char *const lossy[] = {"{\"frames\":[{\"tunes\":{\"a\":1}}]}",
                                 "{\"frames\":[{\"sx\":0.1234567890123}]}",
                                 "{\"frames\":[{}],\"mine\":1}"};
    for (size_t i = 0; i < 3; i++) {
        buffer out = {0};
        reason why;
        assert_false(tape_respell(&out, NULL, bytes_of(lossy[i]), false, false, &why));
        assert_int_equal(why.code, REASON_UNSUPPORTED_FEATURE);
        buffer_free(&out);
    }
}

static void overlong_move_axis_is_bad_input_at_its_step(void **unused)
{
    (void)unused;
    parsed_tape parsed = parse("{\"frames\":[{\"sx\":0.7071068,\"sy\":0.7071068},{\"sx\":3}]}");
    rp_replay_report report;
    rp_error error;
    assert_int_equal(replay(&parsed.tape, &report, &error), RP_REPLAY_BAD_INPUT);
    assert_string_equal(error.message, "step 2: the move axis has length 3");
    parsed_tape_free(&parsed);
}

static void result_is_frozen_at_the_end_step(void **unused)
{
    (void)unused;
    rp_replay_report report =
        replay_json("{\"frames\":[{\"pressed\":[\"jump\",\"unheard of\"]},{\"pressed\":[\"win\"]},"
                    "{\"pressed\":[\"jump\"],\"commands\":[{\"name\":\"cheat\"}]}]}");
    assert_true(report.fresh && !report.result.unranked);
    assert_int_equal(report.result.state, RP_COMPLETE);
    assert_int_equal(report.result.step, 2);
    assert_int_equal(report.result.channels[0].i32, 1);
    assert_int_equal(report.input_changes, 2);
}

static void fingerprint_ignores_seed_padding_and_inputs_that_move_nothing(void **unused)
{
    (void)unused;
    uint64_t original =
        replay_json("{\"frames\":[{\"sx\":1},{\"sy\":1,\"pressed\":[\"win\"]}]}").fingerprint;
    assert_int_equal(replay_json("{\"seed\":9,\"frames\":[{},{\"sx\":1,\"slot\":2},"
                                 "{\"sy\":1,\"pressed\":[\"win\"]},{\"sx\":1}]}")
                         .fingerprint,
                     original);
    assert_int_not_equal(
        replay_json("{\"frames\":[{\"sy\":1},{\"sx\":1,\"pressed\":[\"win\"]}]}").fingerprint,
        original);
}

static void damaged_tape_is_refused_or_played_and_never_read_past(void **unused)
{
    (void)unused;
    toy_session session = toy_open(6);
    rp_random random = rp_random_seeded(6);
    toy_play(&session, &random, 100);
    rp_tape tape = toy_recording(session.recorder).tape;
    int refused = 0;
    for (int round = 0; round < 2000; round++) {
        rp_tape damaged = tape;
        damaged.size = 1 + rp_random_below(&random, (uint32_t)tape.size);
        uint8_t *copy = memcpy(malloc(damaged.size), tape.packed, damaged.size);
        uint32_t at = rp_random_below(&random, (uint32_t)damaged.size);
        copy[at] = (uint8_t)rp_random_next(&random);
        damaged.packed = copy;
        rp_replay_report report;
        refused += replay(&damaged, &report, NULL) == RP_REPLAY_BAD_INPUT;
        free(copy);
    }
    assert_in_range(refused, 200, 1900);
    toy_close(&session);
}

static rp_input seen;

static void keep_input(rp_world *world)
{
    seen = *world->input;
}

static void step_sees_only_what_the_tape_keeps_of_a_frame(void **unused)
{
    (void)unused;
    rp_game game = toy_game;
    game.systems = (const rp_system[]){{"keep", keep_input}, {0}};
    rp_world *world = rp_world_create(&game, &toy_level, NULL);
    rp_frame frame = {
        .move_x = -0.0f, .move_y = -0.0f, .look_x = -0.0f, .look_y = -0.0f, .slot = 3};
    assert_true(rp_world_step(world, &frame, NULL));
    assert_false(signbit(seen.move_x) || signbit(seen.move_y));
    assert_false(signbit(seen.look_x) || signbit(seen.look_y));
    assert_int_equal(seen.slot, 0);

    rp_error error;
    assert_false(rp_world_step(world, &(rp_frame){.released = 1u << 3}, &error));
    assert_string_equal(error.message, "the game has only 3 actions");
    frame = (rp_frame){.valued = 1u << TOY_THROTTLE, .values[TOY_THROTTLE] = NAN};
    assert_false(rp_world_step(world, &frame, &error));
    assert_string_equal(error.message, "the value of \"throttle\" is not finite");
    rp_world_destroy(world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tape_has_the_bytes_that_its_format_describes),
        cmocka_unit_test(both_spellings_of_random_play_mean_the_same),
        cmocka_unit_test(respelling_refuses_what_packing_would_lose),
        cmocka_unit_test(overlong_move_axis_is_bad_input_at_its_step),
        cmocka_unit_test(result_is_frozen_at_the_end_step),
        cmocka_unit_test(fingerprint_ignores_seed_padding_and_inputs_that_move_nothing),
        cmocka_unit_test(damaged_tape_is_refused_or_played_and_never_read_past),
        cmocka_unit_test(step_sees_only_what_the_tape_keeps_of_a_frame),
    };
    return cmocka_run_group_tests_name("tape", tests, NULL, NULL);
}
