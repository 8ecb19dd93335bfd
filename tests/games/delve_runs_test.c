/* Whole runs of delve's shipped levels: the bot finishes them, and any moment of one can be saved
 * and restored. */
#include "tests/support/delver.h"

#include "runproof/breach.h"
#include "runproof/snapshot.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_STEPS = 6000,
    SEEDS = 25
};

typedef struct bot_run {
    uint32_t steps;
    rp_frame frames[MOST_STEPS + 1]; /* by step */
    uint8_t orders[MOST_STEPS + 1];
    uint64_t digests[MOST_STEPS + 1];
    uint32_t scene_switches;
    uint32_t purchases;
    bool breached;
} bot_run;

static bot_run run;

static rp_level *load(const char *path)
{
    rp_error error;
    rp_level *level = rp_level_load(&delve_game, path, NULL, &error);
    if (level == NULL) {
        fail_msg("%s", error.message);
    }
    return level;
}

static rp_world *new_world(const rp_level *level)
{
    rp_world *world = rp_world_create(&delve_game, level, NULL);
    assert_non_null(world);
    return world;
}

static void keep_step(rp_world *world, const rp_frame *frame)
{
    run.frames[++run.steps] = *frame;
    if (frame->call_count > 0) {
        assert_true(frame->call_count == 1 && frame->calls[0].size == 1);
        run.orders[run.steps] = frame->calls[0].data[0];
        run.frames[run.steps].calls[0].data = &run.orders[run.steps];
        run.purchases++;
    }
    run.digests[run.steps] = rp_state_digest(world, NULL);
    run.breached |= rp_breach_count(world) > 0;
}

static void play_with_bot(rp_world *world, uint32_t seed)
{
    memset(&run, 0, sizeof run);
    rp_world_begin(world, seed);
    void *bot = delve_bot.create(world, seed);
    rp_controls *controls = rp_controls_create(&delve_game);
    assert_true(bot != NULL && controls != NULL);

    while (world->run->state == RP_PLAYING && run.steps < MOST_STEPS) {
        uint32_t scene = world->run->scene;
        delve_bot.play(bot, world, controls);
        const rp_frame *frame = rp_controls_take(controls, world);
        assert_true(rp_world_step(world, frame, NULL));
        keep_step(world, frame);
        run.scene_switches += world->run->scene != scene;
    }
    rp_controls_destroy(controls);
    delve_bot.destroy(bot);
    assert_int_equal(world->run->state, RP_COMPLETE);
}

static void assert_bot_finishes(const char *path, uint32_t scene_switches)
{
    rp_level *level = load(path);
    rp_world *world = new_world(level);
    rp_vec3 ends[SEEDS];

    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        play_with_bot(world, seed);
        assert_true(run.breached && run.purchases > 0 && rp_actor_deaths(world) >= 5);
        assert_int_equal(run.scene_switches, scene_switches);

        ends[seed] = delve_game.player_at(world);
        for (uint32_t other = 0; other < seed; other++) {
            assert_memory_not_equal(&ends[seed], &ends[other], sizeof ends[0]);
        }
    }

    rp_world_destroy(world);
    rp_level_close(level);
}

static void bot_finishes_vault_differently_for_each_seed(void **unused)
{
    (void)unused;
    assert_bot_finishes("games/delve/levels/vault.json", 0);
}

static void bot_finishes_town_differently_for_each_seed(void **unused)
{
    (void)unused;
    assert_bot_finishes("games/delve/levels/town.json", 2);
}

static void runners_jump_the_chasm_of_vault_and_its_tank_stays(void **unused)
{
    (void)unused;
    rp_level *level = load("games/delve/levels/vault.json");
    rp_world *world = new_world(level);
    assert_true(rp_snapshot_poke(world, "player.body.at", "[17, 0.9, -15]", NULL));
    for (int step = 0; step < 900; step++) {
        inventory_of(world)->health = MOST_HEALTH;
        assert_true(rp_world_step(world, &WAIT, NULL));
    }
    int runners_across = 0;
    for (const rp_actor *actor = NULL; (actor = rp_actor_next(world, actor)) != NULL;) {
        runners_across += actor->body.at.x > 14 && actor->body.at.x < 21;
    }
    const rp_actor *tank = delver_find(world, "tank");
    assert_int_equal(runners_across, 2);
    assert_true(!tank->asleep && tank->body.at.x > 23.5f && tank->body.at.y > 0);
    rp_world_destroy(world);
    rp_level_close(level);
}

static void assert_continues(rp_world *world, uint32_t from, uint32_t steps)
{
    assert_int_equal(rp_state_digest(world, NULL), run.digests[from]);
    for (uint32_t step = from + 1; step <= from + steps && step <= run.steps; step++) {
        assert_true(rp_world_step(world, &run.frames[step], NULL));
        assert_int_equal(rp_state_digest(world, NULL), run.digests[step]);
    }
}

/* Baking a grid for every step would take a minute here, so between new worlds the copy is used
 * again, with the caches of the steps that it has run ahead. */
static void snapshot_of_any_step_continues_as_the_uninterrupted_run(void **unused)
{
    (void)unused;
    enum {
        NEW_WORLD_EVERY = 50,
        STEPS_AHEAD = 6
    };
    rp_level *level = load("games/delve/levels/town.json");
    rp_world *world = new_world(level);
    rp_world *copy = NULL;
    play_with_bot(world, 3);
    assert_true(run.breached && run.scene_switches > 0 && rp_actor_deaths(world) > 0);

    rp_world_begin(world, 3);
    for (uint32_t step = 1; step <= run.steps; step++) {
        assert_true(rp_world_step(world, &run.frames[step], NULL));
        bool is_new = step % NEW_WORLD_EVERY == 1;
        if (is_new) {
            rp_world_destroy(copy);
            copy = new_world(level);
        }
        size_t size = 0;
        char *json = rp_snapshot_to_json(world, &size);
        rp_error error;
        if (!rp_snapshot_from_json(copy, json, size, &error)) {
            fail_msg("step %u: %s", step, error.message);
        }
        free(json);
        assert_continues(copy, step, is_new ? MOST_STEPS : STEPS_AHEAD);
    }
    rp_world_destroy(copy);
    rp_world_destroy(world);
    rp_level_close(level);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bot_finishes_vault_differently_for_each_seed),
        cmocka_unit_test(bot_finishes_town_differently_for_each_seed),
        cmocka_unit_test(runners_jump_the_chasm_of_vault_and_its_tank_stays),
        cmocka_unit_test(snapshot_of_any_step_continues_as_the_uninterrupted_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
