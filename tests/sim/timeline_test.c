/* Rewinding, previews, releases and the kill camera. */
#include "runproof/timeline.h"
#include "tests/support/toy.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum {
    HISTORY_SECONDS = 3
};

typedef struct rig {
    toy_session session;
    rp_timeline *timeline;
    rp_random random;
} rig;

static rig rig_after(uint32_t steps)
{
    rig test = {toy_open(3), .random = rp_random_seeded(steps)};
    test.timeline = rp_timeline_create(test.session.loop, HISTORY_SECONDS, NULL);
    toy_play(&test.session, &test.random, steps);
    return test;
}

static void rig_close(rig *test)
{
    rp_timeline_destroy(test->timeline);
    toy_close(&test->session);
}

static void assert_shows_step(const rig *test, uint32_t step)
{
    rp_world *view = (rp_world *)rp_timeline_view(test->timeline);
    assert_int_equal(view->run->step, step);
    assert_int_equal(rp_state_digest(view, NULL) & 0xffff,
                     toy_recording(test->session.recorder).trail[step - 1]);
}

static void preview_shows_each_past_step_and_changes_nothing(void **unused)
{
    (void)unused;
    rig test = rig_after(1000);
    for (uint32_t back = 0; back <= HISTORY_SECONDS * 60; back++) {
        assert_true(rp_timeline_preview(test.timeline, (float)back / 60));
        assert_int_equal(rp_timeline_advance(test.timeline, 0.1).steps, 0);
        assert_shows_step(&test, 1000 - back);
    }
    assert_false(rp_timeline_step(test.timeline));
    rp_timeline_resume(test.timeline);
    assert_shows_step(&test, 1000);
    rig_close(&test);
}

static void history_is_bounded_and_never_shorter_than_asked(void **unused)
{
    (void)unused;
    rig test = rig_after(HISTORY_SECONDS * 60);
    const rp_rewind *history = rp_timeline_history(test.timeline);
    for (int i = 0; i < 500; i++) {
        toy_play(&test.session, &test.random, 1);
        assert_in_range(rp_rewind_newest(history) - rp_rewind_oldest(history), HISTORY_SECONDS * 60,
                        HISTORY_SECONDS * 60 + 59);
    }
    assert_false(rp_timeline_preview(test.timeline, HISTORY_SECONDS + 1));
    assert_false(rp_timeline_preview(test.timeline, -1));
    assert_false(rp_timeline_release(test.timeline));
    rig_close(&test);
}

static void recording_replays_after_any_releases_and_manual_steps(void **unused)
{
    (void)unused;
    rig test = rig_after(200);
    rp_recorder *late = rp_recorder_create(test.session.world, 0);
    rp_loop_listen(test.session.loop, rp_recorder_listener(late));
    uint32_t steps = 200;
    for (int round = 0; round < 60; round++) {
        uint32_t back = rp_random_below(&test.random, 130);
        if (rp_timeline_preview(test.timeline, (float)back / 60)) {
            assert_true(rp_timeline_release(test.timeline));
            assert_int_equal(rp_timeline_mode_of(test.timeline), RP_TIMELINE_RUNNING);
            steps -= back;
            assert_recording_replays(test.session.recorder);
        }
        assert_false(rp_timeline_step(test.timeline));
        rp_timeline_pause(test.timeline);
        assert_true(rp_timeline_step(test.timeline));
        rp_timeline_resume(test.timeline);
        toy_play(&test.session, &test.random, 79);
        steps += 80;
        assert_int_equal(toy_recording(test.session.recorder).tape.steps, steps);
        assert_recording_replays(late);
    }
    rp_recorder_destroy(late);
    rig_close(&test);
}

static void release_from_before_the_end_makes_the_run_unfinished_again(void **unused)
{
    (void)unused;
    rig test = rig_after(100);
    rp_controls_hold(test.session.controls, TOY_WIN, true);
    toy_idle(&test.session, 61);
    rp_controls_hold(test.session.controls, TOY_WIN, false);

    assert_true(rp_timeline_preview(test.timeline, 1) && rp_timeline_release(test.timeline));
    assert_int_equal(toy_recording(test.session.recorder).result.state, RP_COMPLETE);
    assert_true(rp_timeline_preview(test.timeline, 0.5f) && rp_timeline_release(test.timeline));
    assert_int_equal(toy_recording(test.session.recorder).result.state, RP_PLAYING);
    assert_recording_replays(test.session.recorder);
    rig_close(&test);
}

static void kill_camera_replays_deaf_and_unrecorded_then_puts_the_present_back(void **unused)
{
    (void)unused;
    rig test = rig_after(500);
    rp_controls_hold(test.session.controls, TOY_JUMP, false);
    toy_idle(&test.session, 1);
    assert_true(rp_timeline_kill_camera(test.timeline, 2));
    for (uint32_t step = 381; step <= 501; step++) {
        assert_int_equal(rp_timeline_mode_of(test.timeline), RP_TIMELINE_KILL_CAMERA);
        assert_shows_step(&test, step);
        rp_controls_hold(test.session.controls, TOY_JUMP, step % 2 == 0);
        rp_timeline_advance(test.timeline, 1.0 / 60);
    }
    assert_ptr_equal(rp_timeline_view(test.timeline), test.session.world);
    assert_int_equal(toy_recording(test.session.recorder).tape.steps, 501);

    uint32_t jumps = test.session.state->hero.jumps;
    assert_int_equal(rp_timeline_advance(test.timeline, 1.0 / 60).steps, 1);
    assert_int_equal(test.session.state->hero.jumps, jumps);
    assert_recording_replays(test.session.recorder);
    rig_close(&test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(preview_shows_each_past_step_and_changes_nothing),
        cmocka_unit_test(history_is_bounded_and_never_shorter_than_asked),
        cmocka_unit_test(recording_replays_after_any_releases_and_manual_steps),
        cmocka_unit_test(release_from_before_the_end_makes_the_run_unfinished_again),
        cmocka_unit_test(kill_camera_replays_deaf_and_unrecorded_then_puts_the_present_back),
    };
    return cmocka_run_group_tests_name("timeline", tests, NULL, NULL);
}
