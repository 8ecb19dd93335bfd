/* The C kit's recorder, history, self-check and ghosts. */
#include "tests/kits/c/support.h"

enum {
    SMALL_HISTORY = 3000 /* enough for about thirty steps */
};

static rpk_error error;

static char *demo_of(const rpk_recorder *run)
{
    return rpk_recorder_demo(run, NULL, NULL);
}

static probe_world *world_of(const rpk_recorder *run)
{
    return rpk_recorder_world(run);
}

static void *begin_static(const char *level, size_t size, uint32_t seed)
{
    static probe_world only;
    probe_world *made = probe_game.begin(level, size, seed);
    only = *made;
    free(made);
    return &only;
}

static rpk_game static_game(void)
{
    rpk_game game = probe_game;
    game.begin = begin_static;
    game.end = NULL;
    return game;
}

static void input_out_of_range_is_refused_and_not_played(void **state)
{
    (void)state;
    rpk_recorder *run = begin_run(&probe_game, 0);
    rpk_recorder *clean = begin_run(&probe_game, 0);
    assert_null(rpk_recorder_demo(run, NULL, &error));
    assert_string_equal(error.message, "a demo needs at least one step");
    assert_false(rpk_recorder_step(run, (int32_t[]){1, 128, 0}, &error));
    assert_string_equal(error.message, "step 1: turn is 128, not a whole number from -127 to 127");
    play_until(run, 20, 0);
    play_until(clean, 20, 0);
    assert_same_text(demo_of(run), demo_of(clean));
    rpk_recorder_destroy(run);
    rpk_recorder_destroy(clean);
}

static void nan_ends_the_recording_until_a_rewind(void **state)
{
    (void)state;
    for (size_t budget = 0; budget <= RPK_NO_HISTORY; budget++) {
        const int32_t push[] = {1, 0, 0};
        probe_has_fault = PROBE_NAN;
        rpk_recorder *run = begin_run(&probe_game, budget);
        assert_true(rpk_recorder_step(run, push, NULL) && rpk_recorder_step(run, push, NULL));
        char *before = demo_of(run);
        assert_false(rpk_recorder_step(run, push, &error));
        assert_string_equal(error.message, "step 3: ship.body.x is NaN");
        assert_same_text(before, demo_of(run));
        probe_has_fault = PROBE_SOUND;
        assert_false(rpk_recorder_step(run, push, &error));
        assert_contains(error.message, "stopped at an error after step 2");
        assert_true(rpk_recorder_rewind(run, 2, NULL) && rpk_recorder_step(run, push, NULL));
        rpk_recorder_destroy(run);
    }
}

static void rewound_run_equals_one_that_never_went_astray(void **state)
{
    (void)state;
    rpk_game games[] = {probe_game, probe_game, static_game()};
    games[1].restores = false;
    const size_t budgets[] = {0, SMALL_HISTORY, RPK_NO_HISTORY};
    /* The run ends at about step 130, so the later ones undo an end or keep it. */
    const uint32_t targets[] = {0, 1, 14, 15, 60, 190, 200};
    for (size_t i = 0; i < 3 * 3 * 7; i++) {
        uint32_t target = targets[i / 9];
        rpk_recorder *run = begin_run(&games[i % 3], budgets[i / 3 % 3]);
        rpk_recorder *straight = begin_run(&probe_game, 0);
        play_until(run, 200, 1);
        assert_int_equal(rpk_recorder_result(run).state, RPK_COMPLETE);
        assert_true(rpk_recorder_rewind(run, target, NULL));
        play_until(straight, target, 1);
        play_until(run, target + 10, 2);
        play_until(straight, target + 10, 2);
        assert_same_text(demo_of(run), demo_of(straight));
        if (games[i % 3].end) {
            assert_same_text(rpk_recorder_snapshot(run, target + 5, NULL, NULL),
                             rpk_recorder_snapshot(straight, target + 5, NULL, NULL));
        }
        assert_false(rpk_recorder_rewind(run, target + 11, &error));
        assert_contains(error.message, "there is no step");
        rpk_recorder_destroy(run);
        rpk_recorder_destroy(straight);
    }
}

static void rewind_that_misses_the_recorded_state_keeps_the_recording(void **state)
{
    (void)state;
    rpk_recorder *run = begin_run(&probe_game, RPK_NO_HISTORY);
    world_of(run)->random++;
    play_until(run, 20, 0);
    char *before = demo_of(run);
    assert_false(rpk_recorder_rewind(run, 10, &error));
    assert_contains(error.message, "did not come back to how it was after step 10");
    assert_same_text(before, demo_of(run));
    rpk_recorder_destroy(run);
}

static void history_gives_what_a_replay_gives_and_says_when_it_is_spent(void **state)
{
    (void)state;
    rpk_recorder *run = begin_run(&probe_game, SMALL_HISTORY);
    rpk_recorder *replayed = begin_run(&probe_game, RPK_NO_HISTORY);
    play_until(run, 100, 5);
    play_until(replayed, 100, 5);
    uint32_t live_steps = 0;
    for (uint32_t step = 0; step <= 100; step++) {
        bool is_live = false;
        assert_same_text(rpk_recorder_snapshot(run, step, &is_live, NULL),
                         rpk_recorder_snapshot(replayed, step, NULL, NULL));
        assert_true(!is_live || live_steps++ == step);
    }
    assert_in_range(live_steps, 20, 80);
    assert_null(rpk_recorder_snapshot(run, 101, NULL, NULL));
    rpk_recorder_destroy(run);
    rpk_recorder_destroy(replayed);
}

static void static_world_is_never_reset_for_a_snapshot(void **state)
{
    (void)state;
    rpk_game game = static_game();
    rpk_recorder *run = begin_run(&game, RPK_NO_HISTORY);
    play_until(run, 20, 0);
    assert_null(rpk_recorder_snapshot(run, 3, NULL, &error));
    assert_contains(error.message, "one world");
    assert_int_equal(world_of(run)->age, 20);
    assert_int_equal(rpk_self_check(run).status, RPK_CHECK_PASSED);
    rpk_recorder_destroy(run);
}

static rpk_check check_with_write(size_t history_bytes)
{
    rpk_recorder *run = begin_run(&probe_game, history_bytes);
    play_until(run, 40, 0);
    world_of(run)->mask = 9000;
    play_until(run, 50, 0);
    rpk_check check = rpk_self_check(run);
    rpk_recorder_destroy(run);
    return check;
}

static void self_check_names_a_write_from_outside_the_step(void **state)
{
    (void)state;
    rpk_check check = check_with_write(0);
    assert_int_equal(check.status, RPK_CHECK_OUTSIDE_WRITE);
    assert_int_equal(check.step, 41);
    assert_string_equal(check.field, "world.mask");
    assert_contains(check.message,
                    "world.mask was \"9000\" live and \"18446744073709551615\" in a");

    check = check_with_write(RPK_NO_HISTORY);
    assert_int_equal(check.status, RPK_CHECK_OUTSIDE_WRITE);
    assert_int_equal(check.step, 41);
    assert_contains(check.message, "a larger history_bytes");
}

static void self_check_names_nondeterminism(void **state)
{
    (void)state;
    probe_has_fault = PROBE_LEAKY;
    rpk_recorder *run = begin_run(&probe_game, RPK_NO_HISTORY);
    play_until(run, 50, 0);
    rpk_check check = rpk_self_check(run);
    probe_has_fault = PROBE_SOUND;
    assert_int_equal(check.status, RPK_CHECK_NONDETERMINISTIC);
    assert_int_equal(check.step, 30);
    assert_string_equal(check.field, "world.score");
    rpk_recorder_destroy(run);
}

static rpk_result result_from_age(void *world)
{
    return (rpk_result){RPK_PLAYING, {((probe_world *)world)->age}};
}

static void self_check_names_a_result_from_outside_the_state(void **state)
{
    (void)state;
    rpk_game game = probe_game;
    game.result = result_from_age;
    rpk_recorder *run = begin_run(&game, 0);
    world_of(run)->age = 100;
    play_until(run, 5, 0);
    assert_string_equal(rpk_self_check(run).field, "result.score");
    rpk_recorder_destroy(run);
}

static rpk_ghost *ghost_of(const rpk_game *game, size_t level_size, const char *demo)
{
    return rpk_ghost_create(game, probe_level, level_size, demo, strlen(demo), &error);
}

static void ghost_plays_a_demo_of_the_same_game_and_level(void **state)
{
    (void)state;
    size_t size = strlen(probe_level);
    rpk_recorder *run = begin_run(&probe_game, 0);
    play_until(run, 50, 3);
    char *demo = demo_of(run);
    rpk_ghost *ghost = ghost_of(&probe_game, size, demo);
    while (rpk_ghost_step(ghost)) {
    }
    const probe_world *world = rpk_ghost_world(ghost);
    assert_int_equal(world->age, 50);
    assert_int_equal(world->total, world_of(run)->total);
    assert_true(world->x == world_of(run)->x);

    rpk_game patched = probe_game;
    patched.version = "2";
    assert_null(ghost_of(&patched, size, demo));
    assert_string_equal(error.message, "the demo's gameVersion is not \"2\"");
    assert_null(ghost_of(&probe_game, size - 1, demo));
    assert_contains(error.message, "another level");
    assert_null(ghost_of(&probe_game, size, "\x28\xb5\x2f\xfd"));
    assert_contains(error.message, "compressed");
    rpk_ghost_destroy(ghost);
    rpk_free(demo);
    rpk_recorder_destroy(run);
}

static void assert_refused_game(rpk_game game, const char *message)
{
    assert_null(rpk_recorder_create(&game, "", 0, 0, NULL, &error));
    assert_contains(error.message, message);
    assert_null(rpk_runner_greeting(&game, NULL));
}

static void game_that_contradicts_itself_is_refused(void **state)
{
    (void)state;
    rpk_game games[] = {probe_game, probe_game, probe_game, probe_game, probe_game};
    games[0].version = NULL;
    games[1].step = NULL;
    games[2].inputs[1].min = 1;
    games[3].inputs[2].name = "push";
    games[4].channels[1] = "endStep";
    assert_refused_game(games[0], "a name and a version");
    assert_refused_game(games[1], "the functions begin, step");
    assert_refused_game(games[2], "\"turn\" starts at 0");
    assert_refused_game(games[3], "\"push\" is declared twice");
    assert_refused_game(games[4], "cannot be called \"endStep\"");
}

static char *expected_demo;

/* A step that failed is tried again, after a rewind if it had been played. */
static void record_despite_failure(void)
{
    rpk_recorder_options options = {.history_bytes = SMALL_HISTORY};
    rpk_recorder *run = rpk_recorder_create(&probe_game, "0123456789", 10, 7, &options, &error);
    while (run && rpk_recorder_steps(run) < 70) {
        int32_t step = (int32_t)rpk_recorder_steps(run);
        if (!rpk_recorder_step(run, (int32_t[]){step % 2, step, 0}, &error)) {
            assert_contains(error.message, "out of memory");
            assert_true(rpk_recorder_rewind(run, (uint32_t)step, NULL));
        }
    }
    char *demo = run ? rpk_recorder_demo(run, NULL, &error) : NULL;
    if (!demo) {
        assert_contains(error.message, "out of memory");
    } else if (expected_demo) {
        assert_string_equal(demo, expected_demo);
        rpk_check_status status = rpk_self_check(run).status;
        assert_true(status == RPK_CHECK_PASSED || status == RPK_CHECK_ERROR);
        rpk_free(rpk_recorder_snapshot(run, 3, NULL, NULL));
        rpk_ghost_destroy(
            rpk_ghost_create(&probe_game, "0123456789", 10, demo, strlen(demo), NULL));
    } else {
        expected_demo = strdup(demo);
    }
    rpk_free(demo);
    rpk_recorder_destroy(run);
}

static void failed_allocation_spoils_and_leaks_nothing(void **state)
{
    (void)state;
    record_despite_failure();
    fail_each_allocation(record_despite_failure);
    free(expected_demo);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(input_out_of_range_is_refused_and_not_played),
        cmocka_unit_test(nan_ends_the_recording_until_a_rewind),
        cmocka_unit_test(rewound_run_equals_one_that_never_went_astray),
        cmocka_unit_test(rewind_that_misses_the_recorded_state_keeps_the_recording),
        cmocka_unit_test(history_gives_what_a_replay_gives_and_says_when_it_is_spent),
        cmocka_unit_test(static_world_is_never_reset_for_a_snapshot),
        cmocka_unit_test(self_check_names_a_write_from_outside_the_step),
        cmocka_unit_test(self_check_names_nondeterminism),
        cmocka_unit_test(self_check_names_a_result_from_outside_the_state),
        cmocka_unit_test(ghost_plays_a_demo_of_the_same_game_and_level),
        cmocka_unit_test(game_that_contradicts_itself_is_refused),
        cmocka_unit_test(failed_allocation_spoils_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
