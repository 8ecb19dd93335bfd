/* The fixed-step loop and its recorders. */
#include "tests/support/toy.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum {
    RUN_STEPS = 600
};

typedef struct script {
    rp_random random;
    rp_loop *loop;
} script;

static void follow_script(void *context, const rp_world *world, rp_controls *controls)
{
    script *player = context;
    toy_fiddle(controls, &player->random);
    rp_loop_set_paused(player->loop, world->run->step + 1 == RUN_STEPS);
}

static toy_session play_at(int frames_per_second)
{
    toy_session session = toy_open(8);
    script player = {rp_random_seeded(8), session.loop};
    rp_loop_listen(session.loop, (rp_listener){&player, .prepare = follow_script});
    int frames = 0;
    for (; !rp_loop_is_paused(session.loop); frames++) {
        assert_true(rp_loop_advance(session.loop, 1.0 / frames_per_second).dropped_seconds == 0);
    }
    rp_loop_unlisten(session.loop, &player);
    assert_int_equal(frames, RUN_STEPS / 60 * frames_per_second);
    return session;
}

static void same_inputs_at_30_60_and_144_frames_give_the_same_digests(void **unused)
{
    (void)unused;
    toy_session sessions[] = {play_at(30), play_at(60), play_at(144)};
    for (size_t i = 3; i-- > 0;) {
        assert_int_equal(toy_recording(sessions[i].recorder).tape.steps, RUN_STEPS);
        assert_memory_equal(toy_recording(sessions[i].recorder).trail,
                            toy_recording(sessions[0].recorder).trail,
                            RUN_STEPS * sizeof(uint16_t));
        assert_recording_replays(sessions[i].recorder);
        toy_close(&sessions[i]);
    }
}

static void long_frame_takes_five_steps_and_reports_the_time_dropped(void **unused)
{
    (void)unused;
    rp_clock clock = {60, 1};
    rp_tick tick = rp_clock_advance(&clock, 2.0);
    assert_int_equal(tick.steps, 5);
    assert_true(fabs(tick.dropped_seconds - (2.0 - 5.0 / 60)) < 1e-9);
    assert_int_equal(rp_clock_advance(&clock, 0).steps, 0);
    assert_int_equal(rp_clock_advance(&clock, -1).steps, 0);
    assert_int_equal(rp_clock_advance(&clock, NAN).steps, 0);

    /* At four steps a second the cap on the frame is the one that binds. */
    clock = (rp_clock){4, 1};
    assert_int_equal(rp_clock_advance(&clock, 1.0).steps, 1);
}

static void pause_scale_and_reset_change_the_pace(void **unused)
{
    (void)unused;
    toy_session session = toy_open(1);
    assert_false(rp_loop_step(session.loop));
    rp_loop_set_paused(session.loop, true);
    assert_int_equal(rp_loop_advance(session.loop, 0.2).steps, 0);
    assert_true(rp_loop_step(session.loop));
    rp_loop_set_paused(session.loop, false);

    rp_loop_set_time_scale(session.loop, 0.5);
    rp_tick tick = rp_loop_advance(session.loop, 2.5 / 60);
    assert_int_equal(tick.steps, 1);
    assert_true(rp_abs(tick.alpha - 0.25f) < 1e-6f);
    rp_loop_reset_clock(session.loop);
    assert_true(rp_loop_advance(session.loop, 0).alpha == 0);
    assert_int_equal(toy_recording(session.recorder).tape.steps, 2);
    toy_close(&session);
}

static void state_before_the_last_step_is_kept_for_interpolation(void **unused)
{
    (void)unused;
    toy_session session = toy_open(1);
    rp_controls_move(session.controls, 1, 0);
    toy_idle(&session, 2);
    const rp_vec3 *before = rp_loop_before(session.loop, &session.state->hero.at);
    assert_true(before->x == 1.0f / 60 && session.state->hero.at.x == 2.0f / 60);
    toy_close(&session);
}

static void second_recorder_starts_in_the_middle_of_a_run(void **unused)
{
    (void)unused;
    toy_session session = toy_open(2);
    rp_random random = rp_random_seeded(2);
    toy_play(&session, &random, 77);
    rp_recorder *clip = rp_recorder_create(session.world, 10);
    rp_loop_listen(session.loop, rp_recorder_listener(clip));
    toy_play(&session, &random, 61);
    rp_loop_unlisten(session.loop, clip);
    toy_play(&session, &random, 5000);

    assert_int_equal(toy_recording(clip).tape.steps, 61);
    assert_int_equal(toy_recording(clip).checkpoint_count, 7);
    assert_recording_replays(clip);
    assert_recording_replays(session.recorder);
    rp_recorder_destroy(clip);
    toy_close(&session);
}

typedef struct relay {
    toy_session *session;
    rp_recorder *successor;
} relay;

static void hand_over(void *context, rp_world *world, const rp_frame *frame)
{
    (void)frame;
    relay *self = context;
    rp_loop_unlisten(self->session->loop, self);
    self->successor = rp_recorder_create(world, 0);
    rp_loop_listen(self->session->loop, rp_recorder_listener(self->successor));
}

static void listener_that_adds_or_removes_one_costs_no_recorder_a_step(void **unused)
{
    (void)unused;
    toy_session session = toy_open(1);
    relay first = {&session};
    rp_loop_unlisten(session.loop, session.recorder);
    rp_loop_listen(session.loop, (rp_listener){&first, .stepped = hand_over});
    rp_loop_listen(session.loop, rp_recorder_listener(session.recorder));
    toy_idle(&session, 10);
    assert_int_equal(toy_recording(session.recorder).tape.steps, 10);
    assert_int_equal(toy_recording(first.successor).tape.steps, 9);
    assert_recording_replays(first.successor);
    rp_recorder_destroy(first.successor);
    toy_close(&session);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(same_inputs_at_30_60_and_144_frames_give_the_same_digests),
        cmocka_unit_test(long_frame_takes_five_steps_and_reports_the_time_dropped),
        cmocka_unit_test(pause_scale_and_reset_change_the_pace),
        cmocka_unit_test(state_before_the_last_step_is_kept_for_interpolation),
        cmocka_unit_test(second_recorder_starts_in_the_middle_of_a_run),
        cmocka_unit_test(listener_that_adds_or_removes_one_costs_no_recorder_a_step),
    };
    return cmocka_run_group_tests_name("loop", tests, NULL, NULL);
}
