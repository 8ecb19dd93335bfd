/* From devices to frames to what a game's systems see. */
#include "tests/support/toy.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum {
    KEY_SPACE = 32,
    KEY_PAD = 900,
    KEY_W = 'w',
    KEY_D = 'd'
};

static toy_session open_bound(void)
{
    toy_session session = toy_open(1);
    assert_true(rp_controls_bind(session.controls, KEY_SPACE, "jump"));
    assert_true(rp_controls_bind(session.controls, KEY_PAD, "jump"));
    assert_true(rp_controls_bind(session.controls, KEY_W, "moveForward"));
    assert_true(rp_controls_bind(session.controls, KEY_D, "moveRight"));
    assert_false(rp_controls_bind(session.controls, 1, "fly"));
    return session;
}

static void press_between_two_steps_reaches_the_next_step(void **unused)
{
    (void)unused;
    toy_session session = open_bound();
    rp_controls_key(session.controls, KEY_SPACE, true);
    assert_int_equal(rp_loop_advance(session.loop, 0.001).steps, 0);
    rp_controls_key(session.controls, KEY_SPACE, false);
    toy_idle(&session, 1);
    uint32_t count;
    assert_string_equal(rp_world_events(session.world, &count)->name, "jumped");
    assert_int_equal(count, 1);

    toy_idle(&session, 1);
    rp_world_events(session.world, &count);
    assert_int_equal(count, 0);
    assert_int_equal(session.state->hero.jumps, 1);
    assert_int_equal(session.state->hero.landings, 1);
    assert_false(rp_held(session.world, TOY_JUMP));
    toy_close(&session);
}

static void action_on_two_keys_is_held_until_both_are_up(void **unused)
{
    (void)unused;
    toy_session session = open_bound();
    rp_controls_key(session.controls, KEY_SPACE, true);
    toy_idle(&session, 1);
    rp_controls_key(session.controls, KEY_SPACE, true);
    rp_controls_key(session.controls, KEY_PAD, true);
    rp_controls_key(session.controls, KEY_SPACE, false);
    toy_idle(&session, 1);
    assert_true(rp_held(session.world, TOY_JUMP));
    rp_controls_key(session.controls, KEY_PAD, false);
    toy_idle(&session, 1);
    assert_false(rp_held(session.world, TOY_JUMP));
    assert_int_equal(session.state->hero.jumps, 1);
    toy_close(&session);
}

static void presses_on_a_tape_are_counted_as_flutter3d_counts_them(void **unused)
{
    (void)unused;
    toy_session session = toy_open(1);
    const rp_frame press = {.pressed = 1u << TOY_JUMP};
    const rp_frame release = {.released = 1u << TOY_JUMP};
    rp_world_step(session.world, &press, NULL);
    rp_world_step(session.world, &press, NULL);
    rp_world_step(session.world, &release, NULL);
    assert_true(rp_held(session.world, TOY_JUMP));
    assert_int_equal(session.state->hero.landings, 0);
    rp_world_step(session.world, &release, NULL);
    assert_false(rp_held(session.world, TOY_JUMP));
    assert_int_equal(session.state->hero.landings, 1);
    toy_close(&session);
}

static void move_axis_is_never_longer_than_one(void **unused)
{
    (void)unused;
    toy_session session = open_bound();
    rp_controls_key(session.controls, KEY_W, true);
    rp_controls_key(session.controls, KEY_D, true);
    const rp_frame *frame = rp_controls_take(session.controls, session.world);
    assert_true(frame->move_x == RP_DIAGONAL && frame->move_y == RP_DIAGONAL);

    const float sticks[] = {0, 0.3f, -1, 0.7072f, 1e30f, -INFINITY, NAN};
    for (size_t i = 0; i < 49; i++) {
        rp_controls_move(session.controls, sticks[i % 7], sticks[i / 7]);
        rp_controls_look(session.controls, sticks[i % 7], sticks[i / 7]);
        frame = rp_controls_take(session.controls, session.world);
        assert_true(rp_world_step(session.world, frame, NULL));
    }
    toy_close(&session);
}

static void look_finer_than_the_tape_keeps_is_carried_into_later_steps(void **unused)
{
    (void)unused;
    toy_session session = toy_open(1);
    float total = 0;
    for (int i = 0; i < 1024; i++) {
        rp_controls_look(session.controls, 1.0f / 1024, 0);
        total += rp_controls_take(session.controls, session.world)->look_x;
    }
    assert_true(total == 1);
    toy_close(&session);
}

static void analog_value_lasts_and_otherwise_follows_the_button(void **unused)
{
    (void)unused;
    toy_session session = toy_open(1);
    rp_controls_hold(session.controls, TOY_THROTTLE, true);
    toy_idle(&session, 1);
    assert_true(rp_value(session.world, TOY_THROTTLE) == 1);
    rp_controls_value(session.controls, TOY_THROTTLE, 0.251f);
    toy_idle(&session, 5);
    assert_true(rp_value(session.world, TOY_THROTTLE) == 0.25f);
    rp_controls_release_all(session.controls);
    toy_idle(&session, 1);
    assert_true(rp_value(session.world, TOY_THROTTLE) == 0);
    toy_close(&session);
}

static void keyboard_play_packs_to_a_few_bytes_a_second(void **unused)
{
    (void)unused;
    toy_session session = open_bound();
    const uint32_t keys[] = {KEY_SPACE, KEY_W, KEY_D};
    rp_random random = rp_random_seeded(9);
    for (int change = 0; change < 60 * 4; change++) {
        uint32_t key = keys[rp_random_below(&random, 3)];
        rp_controls_key(session.controls, key, rp_random_bool(&random));
        toy_idle(&session, 15);
    }
    assert_in_range(toy_recording(session.recorder).tape.size, 60, 60 * 6);
    assert_recording_replays(session.recorder);
    toy_close(&session);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(press_between_two_steps_reaches_the_next_step),
        cmocka_unit_test(action_on_two_keys_is_held_until_both_are_up),
        cmocka_unit_test(presses_on_a_tape_are_counted_as_flutter3d_counts_them),
        cmocka_unit_test(move_axis_is_never_longer_than_one),
        cmocka_unit_test(look_finer_than_the_tape_keeps_is_carried_into_later_steps),
        cmocka_unit_test(analog_value_lasts_and_otherwise_follows_the_button),
        cmocka_unit_test(keyboard_play_packs_to_a_few_bytes_a_second),
    };
    return cmocka_run_group_tests_name("controls", tests, NULL, NULL);
}
