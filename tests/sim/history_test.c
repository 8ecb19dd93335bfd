/* The recorder's history: the snapshot of any step, from the live state or played again. */
#include "games/delve/delve.h"
#include "runproof/cook.h"
#include "runproof/snapshot.h"
#include "runproof/timeline.h"
#include "tests/support/toy.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum {
    MOST_STEPS = 600
};

/* A session, with a whole copy of its state after each step to hold the history to. */
typedef struct rig {
    toy_session session;
    rp_random random;
    size_t size;
    uint8_t *copies;
} rig;

static uint32_t steps_of(const rig *test)
{
    return toy_recording(test->session.recorder).tape.steps;
}

static void copy_state(rig *test)
{
    rp_state_save(test->session.world, test->copies + steps_of(test) * test->size);
}

static rig rig_open(size_t budget)
{
    rig test = {toy_open(3), rp_random_seeded(9)};
    test.size = rp_state_size(test.session.world);
    test.copies = calloc(MOST_STEPS + 1, test.size);
    assert_true(rp_recorder_set_history_budget(test.session.recorder, budget));
    copy_state(&test);
    return test;
}

static void rig_close(rig *test)
{
    free(test->copies);
    toy_close(&test->session);
}

static void play(rig *test, uint32_t steps)
{
    for (uint32_t i = 0; i < steps; i++) {
        toy_play(&test->session, &test->random, 1);
        copy_state(test);
    }
}

/* Holds every step to its copy, and returns the last that did not have to be played again. */
static uint32_t assert_every_step_is_given(const rig *test)
{
    void *snapshot = malloc(test->size);
    uint32_t live_count = 0;
    for (uint32_t step = 0; step <= steps_of(test); step++) {
        bool replayed;
        assert_true(rp_recorder_snapshot(test->session.recorder, step, snapshot, &replayed, NULL));
        assert_memory_equal(snapshot, test->copies + step * test->size, test->size);
        assert_true(replayed || live_count == step);
        live_count += !replayed;
    }
    free(snapshot);
    return live_count - 1;
}

static void a_write_from_outside_the_step_shows_even_if_no_restore_would_take_it(void **unused)
{
    (void)unused;
    rig test = rig_open(RP_DEFAULT_HISTORY_BUDGET);
    play(&test, 300);
    test.session.state->hero.debt = INT32_MAX / 2;
    test.session.state->hero.lit = 7;
    test.session.state->hero.mood = 99;
    play(&test, 1);
    char *live = rp_snapshot_to_json(test.session.world, NULL);
    play(&test, 299);
    assert_int_equal(assert_every_step_is_given(&test), 600);

    bool replayed = true;
    char *past = rp_recorder_snapshot_to_json(test.session.recorder, 301, &replayed, NULL, NULL);
    assert_false(replayed);
    assert_string_equal(past, live);
    assert_mentions(past, "\"debt\":10737418");
    rp_free(past);
    rp_free(live);
    rig_close(&test);
}

static void steps_past_the_budget_are_played_again_and_say_so(void **unused)
{
    (void)unused;
    static const size_t budgets[] = {0, 100, 2000, 4000};
    uint32_t live_steps[4];
    for (size_t i = 0; i < 4; i++) {
        rig test = rig_open(budgets[i]);
        play(&test, 200);
        live_steps[i] = assert_every_step_is_given(&test);
        assert_false(rp_recorder_set_history_budget(test.session.recorder, 1));
        rig_close(&test);
    }
    assert_int_equal(live_steps[0], 0);
    assert_int_equal(live_steps[1], 0);
    assert_in_range(live_steps[2], 1, live_steps[3] - 1);
    assert_in_range(live_steps[3], 1, 199);
}

static void a_rewind_drops_the_steps_undone_within_the_budget_or_past_it(void **unused)
{
    (void)unused;
    for (size_t budget = 2000; budget < 3500; budget += 700) {
        rig test = rig_open(budget);
        rp_timeline *timeline = rp_timeline_create(test.session.loop, 10, NULL);
        play(&test, 160);
        uint32_t live = assert_every_step_is_given(&test);
        const uint32_t targets[] = {live + 2, live + 1, live, live / 2, 1, 0};
        for (size_t i = 0; i < sizeof targets / sizeof *targets; i++) {
            assert_true(rp_timeline_preview(timeline, (float)(160 - targets[i]) / 60));
            assert_true(rp_timeline_release(timeline));
            assert_int_equal(steps_of(&test), targets[i]);
            play(&test, 160 - targets[i]);
            assert_true(assert_every_step_is_given(&test) > live / 2);
        }
        rp_timeline_destroy(timeline);
        rig_close(&test);
    }
}

static void a_recorder_made_in_mid_run_counts_from_its_own_start(void **unused)
{
    (void)unused;
    rig test = rig_open(0);
    play(&test, 50);
    rp_recorder *late = rp_recorder_create(test.session.world, 0);
    rp_recorder_set_history_budget(late, 0);
    rp_loop_listen(test.session.loop, rp_recorder_listener(late));
    play(&test, 50);

    void *snapshot = malloc(test.size);
    rp_error error;
    assert_true(rp_recorder_snapshot(late, 20, snapshot, NULL, &error));
    assert_memory_equal(snapshot, test.copies + 70 * test.size, test.size);
    assert_false(rp_recorder_snapshot(late, 51, snapshot, NULL, &error));
    assert_string_equal(error.message, "step 51 is past the recording's last, which is 50");
    free(snapshot);
    rp_recorder_destroy(late);
    rig_close(&test);
}

static void a_bot_run_through_two_scenes_is_kept_word_for_word(void **unused)
{
    (void)unused;
    enum {
        EVERY = 97,
        LONGEST_RUN = 200 * EVERY
    };
    rp_level *level = rp_level_load(&delve_game, "games/delve/levels/town.json", NULL, NULL);
    rp_world *world = rp_world_create(&delve_game, level, NULL);
    rp_recorder *recorder = rp_recorder_create(world, 0);
    rp_controls *controls = rp_controls_create(&delve_game);
    void *bot = delve_bot.create(world, 1);
    void *snapshot = malloc(rp_state_size(world));
    uint32_t scenes_seen = 0;
    while (world->run->state == RP_PLAYING && world->run->step < LONGEST_RUN) {
        delve_bot.play(bot, world, controls);
        const rp_frame *frame = rp_controls_take(controls, world);
        assert_true(rp_world_step(world, frame, NULL));
        rp_recorder_step(recorder, world, frame);
        if (world->run->step % EVERY == 0) {
            bool replayed = true;
            assert_true(
                rp_recorder_snapshot(recorder, world->run->step, snapshot, &replayed, NULL));
            assert_false(replayed);
            assert_memory_equal(snapshot, rp_state_data(world), rp_state_size(world));
            scenes_seen |= 1u << world->run->scene;
        }
    }
    assert_int_equal(scenes_seen, 3);
    free(snapshot);
    delve_bot.destroy(bot);
    rp_controls_destroy(controls);
    rp_recorder_destroy(recorder);
    rp_world_destroy(world);
    rp_level_close(level);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_write_from_outside_the_step_shows_even_if_no_restore_would_take_it),
        cmocka_unit_test(steps_past_the_budget_are_played_again_and_say_so),
        cmocka_unit_test(a_rewind_drops_the_steps_undone_within_the_budget_or_past_it),
        cmocka_unit_test(a_recorder_made_in_mid_run_counts_from_its_own_start),
        cmocka_unit_test(a_bot_run_through_two_scenes_is_kept_word_for_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
