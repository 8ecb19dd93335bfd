/* Whole runs of climb: the bot on the tower and on other levels, and restoring in the middle. */
#include "runproof/state.h"
#include "tests/support/climber.h"

#include <stdlib.h>
#include <unistd.h>

#define TOWER "games/climb/levels/tower.json"
#define FIRST_STEPS "../shared/fixtures/flutter3d/levels/first_steps.json"

enum {
    SEEDS = 12,
    MINUTE = 3600
};

typedef struct bot_run {
    climber *game;
    void *bot;
    rp_controls *controls;
} bot_run;

static bot_run start_bot(rp_level *level, uint32_t seed)
{
    climber *game = climber_start_in(level);
    rp_world_begin(game->world, seed);
    return (bot_run){game, climb_bot.create(game->world, seed), rp_controls_create(&climb_game)};
}

static rp_frame step_bot(bot_run run)
{
    climb_bot.play(run.bot, run.game->world, run.controls);
    rp_frame frame = *rp_controls_take(run.controls, run.game->world);
    climber_play(run.game, 1, frame);
    return frame;
}

static bool is_playing(bot_run run)
{
    return run.game->world->run->state == RP_PLAYING && run.game->world->run->step < 5 * MINUTE;
}

static void stop_bot(bot_run run)
{
    climb_bot.destroy(run.bot);
    rp_controls_destroy(run.controls);
}

static rp_level *load(const char *path)
{
    return rp_level_load(&climb_game, path, NULL, NULL);
}

static void tower_has_no_findings_and_every_mechanism(void **unused)
{
    (void)unused;
    static const char *const types[] = {"door",   "lift",   "platform", "button",      "trigger",
                                        "key",    "pickup", "exit",     "collectible", "checkpoint",
                                        "hazard", "spring", "oneway"};
    rp_cooked cooked;
    assert_true(rp_cook(&climb_game, TOWER, NULL, &cooked, NULL));
    assert_int_equal(cooked.finding_count, 0);
    for (size_t i = 0; i < sizeof types / sizeof types[0]; i++) {
        assert_non_null(rp_scene_next(cooked.level->scenes, types[i], NULL));
    }
    rp_cooked_free(&cooked);
}

static void bot_climbs_the_tower_in_about_a_minute_differently_for_each_seed(void **unused)
{
    (void)unused;
    rp_vec3 early[SEEDS];
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        bot_run run = start_bot(load(TOWER), seed);
        early[seed] = rp_vec(0, 0, 0);
        while (is_playing(run)) {
            step_bot(run);
            if (run.game->world->run->step < MINUTE / 6) {
                early[seed] = rp_add(early[seed], climber_feet(run.game));
            }
        }
        assert_int_equal(run.game->world->run->state, RP_COMPLETE);
        assert_in_range(run.game->world->run->step, MINUTE * 2 / 3, MINUTE * 3 / 2);
        assert_int_equal(run.game->player->lives, CLIMB_LIVES);
        for (uint32_t other = 0; other < seed; other++) {
            assert_true(rp_length(rp_sub(early[seed], early[other])) > 0);
        }
        stop_bot(run);
    }
}

static void bot_keeps_moving_after_the_end(void **unused)
{
    (void)unused;
    bot_run run = start_bot(load(TOWER), 3);
    while (is_playing(run)) {
        step_bot(run);
    }
    int moving = 0;
    for (int step = 0; step < MINUTE; step++) {
        rp_vec3 before = climber_feet(run.game);
        step_bot(run);
        moving += rp_length(rp_sub(climber_feet(run.game), before)) > 0.01f;
    }
    assert_in_range(moving, MINUTE * 4 / 5, MINUTE);
    stop_bot(run);
}

static void assert_bot_finishes(rp_level *level, int least_coins)
{
    bot_run run = start_bot(level, 1);
    while (is_playing(run)) {
        step_bot(run);
    }
    assert_int_equal(run.game->world->run->state, RP_COMPLETE);
    assert_true(run.game->player->coins >= least_coins);
    stop_bot(run);
}

static void bot_fetches_a_key_for_the_exit_of_a_level_that_it_does_not_know(void **unused)
{
    (void)unused;
    assert_bot_finishes(
        level_from_json(&climb_game, YARD("{'type':'key','color':'red','at':[9,1,9]},"
                                          "{'type':'collectible','what':'coin','at':[-2,1,0]},{'"
                                          "type':'exit','key':'red','at':[-9,1,-9]}")),
        1);
}

static void bot_finishes_first_steps_of_flutter3d(void **unused)
{
    (void)unused;
    if (access(FIRST_STEPS, R_OK) != 0) {
        print_message("%s is not here\n", FIRST_STEPS);
        skip();
    }
    assert_bot_finishes(load(FIRST_STEPS), 10);
}

static void restoring_at_any_step_of_the_tower_equals_never_having_stopped(void **unused)
{
    (void)unused;
    bot_run run = start_bot(load(TOWER), 7);
    rp_world *other = rp_world_create(&climb_game, run.game->level, NULL);
    void *snapshot = malloc(rp_state_size(other));
    while (is_playing(run)) {
        rp_state_save(run.game->world, snapshot);
        assert_true(rp_state_restore(other, snapshot, NULL));
        rp_frame frame = step_bot(run);
        assert_true(rp_world_step(other, &frame, NULL));
        assert_int_equal(rp_state_digest(other, NULL), rp_state_digest(run.game->world, NULL));
    }
    free(snapshot);
    rp_world_destroy(other);
    stop_bot(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CLIMBER_TEST(tower_has_no_findings_and_every_mechanism),
        CLIMBER_TEST(bot_climbs_the_tower_in_about_a_minute_differently_for_each_seed),
        CLIMBER_TEST(bot_keeps_moving_after_the_end),
        CLIMBER_TEST(bot_fetches_a_key_for_the_exit_of_a_level_that_it_does_not_know),
        CLIMBER_TEST(bot_finishes_first_steps_of_flutter3d),
        CLIMBER_TEST(restoring_at_any_step_of_the_tower_equals_never_having_stopped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
