/* Actors, brains, damage, projectiles and spawners, mostly through delve's monsters. */
#include "tests/support/delver.h"
#include "tests/support/toy.h"

#include "runproof/snapshot.h"

#include <stdlib.h>
#include <string.h>

#define WALL "{'at':[0,2,-3],'size':[30,4,0.5]}"
#define CORRIDOR HALL_FLOOR ",{'at':[-1,2,0],'size':[1,4,30]},{'at':[1,2,0],'size':[1,4,30]}"

static void hurt(rp_world *world, const rp_actor *actor, int32_t damage)
{
    rp_damage(world, rp_actor_owner(world, actor), (rp_blow){damage, player_owner()});
}

static const char *state_of(const rp_world *world, const rp_actor *actor)
{
    return rp_machine_state_name(rp_actor_type_of(world, actor)->brain->machine, actor);
}

/* ---- A brain of three functions, in an actor with no body ---- */

static struct {
    int thoughts[9];
    int acts;
    int32_t damage;
} counted;

static void count_thought(rp_world *world, rp_actor *actor)
{
    (void)actor;
    counted.thoughts[(world->run->step - 1) % 9]++;
}

static void count_act(rp_world *world, rp_actor *actor)
{
    (void)world;
    (void)actor;
    counted.acts++;
}

static void count_damage(rp_world *world, rp_actor *actor, rp_blow blow)
{
    counted.damage += blow.damage;
    if (actor->health == 0) {
        rp_actor_remove(world, actor);
    }
}

static rp_world *start_counting(uint32_t stride_steps)
{
    static const rp_brain brain = {9, count_thought, count_act, count_damage};
    static const rp_actor_type types[] = {{"counter", .health = 10, .brain = &brain}, {0}};
    static const rp_troupe troupes[] = {RP_TROUPE(delve_state, props), {0}};
    static rp_actor_options options = {troupes, types};
    static const rp_use modules[] = {{&rp_collision_module}, {&rp_actor_module, &options}, {0}};
    static const rp_system systems[] = {{"actors", rp_actors_step}, {0}};
    static rp_game game;
    game = delve_game;
    game.modules = modules;
    game.systems = systems;
    options.stride_steps = stride_steps;

    rp_world *world = delver_start_game(&game, HALL(""));
    for (int count = 0; count < 18; count++) {
        assert_non_null(rp_actor_spawn(world, 0, rp_vec(0, 0, 0), 0));
    }
    delver_play(world, 9, WAIT);
    memset(&counted, 0, sizeof counted);
    return world;
}

static void thinking_is_throttled_and_spread_evenly_over_the_steps(void **unused)
{
    (void)unused;
    for (uint32_t stride = 1; stride <= 3; stride += 2) {
        delver_play(start_counting(stride), 90, WAIT);
        assert_int_equal(counted.acts, 18 * 90 / stride);
        for (int step = 0; step < 9; step++) {
            assert_int_equal(counted.thoughts[step], 18 * 10 / 9);
        }
    }
}

static void brain_hears_of_every_blow_and_may_remove_its_actor(void **unused)
{
    (void)unused;
    rp_world *world = start_counting(1);
    rp_owner first = rp_actor_owner(world, rp_actor_next(world, NULL));
    for (int blow = 0; blow < 3; blow++) {
        rp_damage(world, first, (rp_blow){6});
    }
    assert_int_equal(counted.damage, 12);
    assert_null(rp_actor_owning(world, first));
    assert_int_equal(rp_actor_deaths(world), 1);
}

/* ---- delve's ---- */

static void actor_with_no_health_is_alive_and_stays_so(void **unused)
{
    (void)unused;
    rp_world *world = delver_start(HALL(",{'type':'monster','kind':'sentry','at':[0,2,-5]}"));
    hurt(world, delver_find(world, "sentry"), 1000);
    assert_true(rp_actor_is_alive(world, delver_find(world, "sentry")));
    delver_play(world, 120, WAIT);
    assert_true(inventory_of(world)->health < MOST_HEALTH);
}

static void corpse_is_counted_once_and_blocks_no_corridor(void **unused)
{
    (void)unused;
    rp_world *world = delver_start(SCENE(CORRIDOR, MONSTER("runner", 0, -3, SPARRING)));
    delver_play(world, 60, WALK);
    assert_true(delve_player_feet(world).z > -3);

    hurt(world, delver_find(world, "runner"), 45);
    hurt(world, delver_find(world, "runner"), 45);
    delver_play(world, 60, WALK);
    assert_true(delve_player_feet(world).z < -6);
    assert_int_equal(rp_actor_deaths(world), 1);
    assert_string_equal(state_of(world, delver_find(world, "runner")), "dead");
}

static void sleeper_wakes_on_sight_or_sound_unless_it_is_deaf(void **unused)
{
    (void)unused;
    rp_world *world =
        delver_start(SCENE(HALL_FLOOR "," WALL,
                           MONSTER("runner", 3, -6, "") MONSTER("tank", -3, -6, ",'flags':['deaf']")
                               MONSTER("shooter", 0, 12, "")));
    delver_play(world, 40, WAIT);
    assert_false(delver_find(world, "shooter")->asleep);
    assert_true(delver_find(world, "runner")->asleep);

    delver_play(world, 1, SHOOT(DELVE_PISTOL));
    delver_play(world, 40, WAIT);
    assert_false(delver_find(world, "runner")->asleep);
    assert_true(delver_find(world, "tank")->asleep);
}

static void sleeper_rides_a_platform(void **unused)
{
    (void)unused;
    rp_world *world =
        delver_start(HALL(",{'type':'platform','at':[20,-0.25,20],'size':[2,0.5,2],'travel':[4,0,0]"
                          ",'speed':2,'wait':5}" MONSTER("tank", 20, 20, "")));
    delver_play(world, 200, WAIT);
    assert_true(delver_find(world, "tank")->asleep);
    assert_float_equal(delver_find(world, "tank")->body.at.x, 24, 0.1f);
}

static void striding_monster_keeps_its_speed_and_is_drawn_smoothly(void **unused)
{
    (void)unused;
    rp_world *world = delver_start(HALL(MONSTER("runner", 0, -14, SPARRING)));
    const rp_actor *runner = delver_find(world, "runner");
    delver_play(world, 12, WAIT);
    for (int step = 0; step < 30; step++) {
        float before = rp_actor_shown_box(world, runner).min.z;
        delver_play(world, 1, WAIT);
        assert_float_equal(rp_actor_shown_box(world, runner).min.z - before, 5.0f / 60, 1e-4f);
    }
}

static void rat_goes_through_every_state_of_its_machine(void **unused)
{
    (void)unused;
    rp_world *world = delver_start(HALL(MONSTER("rat", 0, -13, "")));
    const rp_actor *rat = delver_find(world, "rat");
    const char *const history[] = {"alive.idle", "alive.turning", "alive.walking",  "alive.idle",
                                   "alive.hit",  "alive.running", "alive.pouncing", "alive.biting"};
    for (size_t part = 0; part < sizeof history / sizeof history[0]; part++) {
        if (strcmp(history[part], "alive.hit") == 0) {
            hurt(world, rat, 5);
        }
        assert_string_equal(state_of(world, rat), history[part]);
        for (int step = 0; step < 600 && strcmp(state_of(world, rat), history[part]) == 0; step++) {
            delver_play(world, strcmp(history[part], "alive.idle") == 0 ? 3 : 1, WAIT);
        }
    }
    assert_int_equal(inventory_of(world)->health, MOST_HEALTH - 3);
    hurt(world, rat, 9);
    assert_string_equal(state_of(world, rat), "dead");
    assert_float_equal(rat->drive.speed, 0, 0);
}

static void ghost_rat_goes_through_the_wall_that_stops_another(void **unused)
{
    (void)unused;
    rp_world *world =
        delver_start(SCENE(HALL_FLOOR "," WALL, MONSTER("rat", 2, -6, ",'flags':['awake','ghost']")
                                                    MONSTER("rat", -2, -6, ",'flags':['awake']")));
    delver_play(world, 180, WAIT);
    const rp_actor *ghost = rp_actor_next(world, NULL);
    assert_true(ghost->body.at.z > -2);
    assert_true(rp_actor_next(world, ghost)->body.at.z < -3.5f);
}

static void snapshot_names_the_state_and_restoring_it_fires_no_hook(void **unused)
{
    (void)unused;
    rp_world *world = delver_start(HALL(MONSTER("rat", 0, -5, "")));
    hurt(world, delver_find(world, "rat"), 11);
    char *json = rp_snapshot_to_json(world, NULL);
    assert_non_null(strstr(json, "\"alive.hit\""));
    assert_non_null(strstr(json, "\"damage\":11"));
    free(json);

    /* Entering this state would bite, and leaving the last would clear its payload. */
    assert_true(rp_snapshot_poke(world, "rats.items[0].actor.body.at[2]", "-0.7", NULL));
    assert_true(rp_snapshot_poke(world, "rats.items[0].mind.state", "\"alive.biting\"", NULL));
    assert_int_equal(inventory_of(world)->health, MOST_HEALTH);
    assert_int_equal(((delve_monster *)delver_find(world, "rat"))->hit.damage, 11);
}

static void snapshot_that_breaks_an_invariant_is_refused(void **unused)
{
    (void)unused;
    static const char *const cases[][3] = {
        {"rats.items[0].mind.state", "\"alive\"", "holds other states"},
        {"props.items[0].type", "\"tank\"", "another type's pool"},
        {"props.items[0].health", "5", "can have no health"},
        {"projectiles.flying.items[0].type", "4", "the game has only 4"},
    };
    rp_world *world = delver_start(HALL(MONSTER("rat", 0, 5, "") MONSTER("sentry", 9, 9, "")));
    delver_play(world, 1, SHOOT(DELVE_LAUNCHER));
    for (size_t index = 0; index < sizeof cases / sizeof cases[0]; index++) {
        rp_error error;
        assert_false(rp_snapshot_poke(world, cases[index][0], cases[index][1], &error));
        assert_non_null(strstr(error.message, cases[index][2]));
    }
}

static void blast_fades_with_distance_and_walls_shield_from_it(void **unused)
{
    (void)unused;
    rp_world *world = delver_start(
        SCENE(HALL_FLOOR "," WALL, MONSTER("tank", 6.6, -2, "") MONSTER("runner", 4, -4, "")));
    rp_blast(world, rp_vec(4, 1, -2), 5, RP_LAYER_ACTORS | RP_LAYER_PLAYER, (rp_blow){100});
    assert_int_equal(delver_find(world, "tank")->health, 200 - 60);
    assert_int_equal(inventory_of(world)->health, MOST_HEALTH - 20);
    assert_int_equal(delver_find(world, "runner")->health, 45);
}

static void projectiles_leave_their_pool_when_their_time_is_up(void **unused)
{
    (void)unused;
    rp_world *world = delver_start(HALL(""));
    for (int count = 0; count <= RP_MAX_PROJECTILES; count++) {
        rp_entity id = rp_projectile_launch(world, PROJECTILE_FIREBALL, rp_vec(0, 5, 0),
                                            rp_vec(0, 9, 0), (rp_owner){0});
        assert_int_equal(id != 0, count < RP_MAX_PROJECTILES);
    }
    delver_play(world, 239, WAIT);
    assert_float_equal(rp_projectile_next(world, NULL)->at.y, 5 + 11 * 239.0f / 60, 0.01f);
    delver_play(world, 1, WAIT);
    assert_null(rp_projectile_next(world, NULL));
}

static void spawner_places_what_its_definition_says(void **unused)
{
    (void)unused;
    rp_world *world = delver_start(
        "{'definitions':{'pack':{'kind':'rat','count':4,'spacing':2,'health':7,'flags':['awake']}},"
        "'brushes':[" HALL_FLOOR "],'entities':[{'type':'player_spawn'},"
        "{'type':'spawner','definition':'pack','at':[5,0,5],'health':9}]}");
    const float places[][2] = {{4, 4}, {6, 4}, {4, 6}, {6, 6}};
    const rp_actor *rat = NULL;
    for (int index = 0; index < 4; index++) {
        rat = rp_actor_next(world, rat);
        assert_true(rat->body.at.x == places[index][0] && rat->body.at.z == places[index][1]);
        assert_int_equal(rat->health, 9);
        assert_string_equal(state_of(world, rat), "alive.running");
    }
    assert_null(rp_actor_next(world, rat));
}

static void unknown_flag_and_overfull_troupe_are_errors(void **unused)
{
    (void)unused;
    rp_cooked cooked =
        level_cook_json(&delve_game, HALL(MONSTER("rat", 0, 5, ",'flags':['sleepy']")));
    assert_level_error(&cooked, "sleepy");
    rp_cooked_free(&cooked);

    cooked = level_cook_json(&delve_game, HALL(MONSTER("runner", 0, 5, ",'count':200")
                                                   MONSTER("tank", 0, 5, ",'count':57")));
    assert_level_error(&cooked, "room for 256 actors");
    rp_cooked_free(&cooked);
}

static void actors_can_be_removed_while_they_are_visited(void **unused)
{
    (void)unused;
    rp_world *world = delver_start(HALL(MONSTER("rat", 0, -8, ",'count':3") MONSTER(
        "tank", 8, 0, ",'count':2") MONSTER("barrel", -8, 0, ",'count':4")));
    int visits = 0;
    for (rp_actor *actor = NULL; (actor = rp_actor_next(world, actor)) != NULL; visits++) {
        if (delve_actor_types[actor->type].troupe != TROUPE_RATS) {
            rp_actor_remove(world, actor);
        }
    }
    assert_int_equal(visits, 9);
    assert_int_equal(((delve_state *)world->state)->props.header.live, 0);
}

static void corpse_can_be_raised_somewhere_else(void **unused)
{
    (void)unused;
    rp_world *world = delver_start(HALL(MONSTER("tank", 0, -8, "")));
    rp_actor *tank = delver_find(world, "tank");
    hurt(world, tank, 1000);
    assert_null(rp_collider_find(world, rp_actor_owner(world, tank)));
    tank->health = 1;
    tank->body.at.x = 5;
    rp_actor_attach(world, tank);
    assert_float_equal(rp_collider_find(world, rp_actor_owner(world, tank))->box.min.x, 4.4f,
                       1e-5f);
}

static void owner_from_an_untrusted_snapshot_finds_nothing_that_is_not_there(void **unused)
{
    (void)unused;
    rp_world *world = delver_start(HALL(""));
    memset(((delve_state *)world->state)->rats.items, 0x7f, sizeof(delve_monster));
    assert_true(rp_state_restore(world, rp_state_data(world), NULL));
    for (uint32_t id = 0; id < 2; id++) {
        assert_null(rp_actor_owning(world, rp_owner_of(RP_GROUP_ACTOR, id)));
        assert_null(rp_mechanism_owning(world, rp_owner_of(RP_GROUP_MECHANISM, id)));
    }
}

static void assert_modules_refused(const rp_level *level, const rp_use *modules, const char *why)
{
    rp_game game = delve_game;
    game.modules = modules;
    rp_error error;
    assert_null(rp_world_create(&game, level, &error));
    assert_mentions(error.message, why);
}

static void modules_that_cannot_work_together_are_refused_by_name(void **unused)
{
    (void)unused;
    const rp_level *level = delver_start(HALL(""))->level;
    const rp_use collision = {&rp_collision_module};
    const rp_use actors = {&rp_actor_module, &delve_actor_options};
    assert_modules_refused(level, (rp_use[]){actors, collision, {0}},
                           "\"actors\" must be listed after \"collision\"");
    assert_modules_refused(level, (rp_use[]){collision, collision, {0}}, "is listed twice");
    assert_modules_refused(level, (rp_use[]){collision, actors, {0}},
                           "hold 576 actors, and collision has 256");

    const rp_troupe props[] = {RP_TROUPE(delve_state, props), {0}};
    const rp_actor_type giant[] = {{"giant", .health = RP_MAX_HEALTH + 1}, {0}};
    const rp_use giants = {&rp_actor_module, &(rp_actor_options){props, giant}};
    assert_modules_refused(level, (rp_use[]){collision, giants, {0}}, "\"giant\" must have 0 to");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DELVER_TEST(thinking_is_throttled_and_spread_evenly_over_the_steps),
        DELVER_TEST(brain_hears_of_every_blow_and_may_remove_its_actor),
        DELVER_TEST(actor_with_no_health_is_alive_and_stays_so),
        DELVER_TEST(corpse_is_counted_once_and_blocks_no_corridor),
        DELVER_TEST(sleeper_wakes_on_sight_or_sound_unless_it_is_deaf),
        DELVER_TEST(sleeper_rides_a_platform),
        DELVER_TEST(striding_monster_keeps_its_speed_and_is_drawn_smoothly),
        DELVER_TEST(rat_goes_through_every_state_of_its_machine),
        DELVER_TEST(ghost_rat_goes_through_the_wall_that_stops_another),
        DELVER_TEST(snapshot_names_the_state_and_restoring_it_fires_no_hook),
        DELVER_TEST(snapshot_that_breaks_an_invariant_is_refused),
        DELVER_TEST(blast_fades_with_distance_and_walls_shield_from_it),
        DELVER_TEST(projectiles_leave_their_pool_when_their_time_is_up),
        DELVER_TEST(spawner_places_what_its_definition_says),
        DELVER_TEST(unknown_flag_and_overfull_troupe_are_errors),
        DELVER_TEST(actors_can_be_removed_while_they_are_visited),
        DELVER_TEST(corpse_can_be_raised_somewhere_else),
        DELVER_TEST(owner_from_an_untrusted_snapshot_finds_nothing_that_is_not_there),
        DELVER_TEST(modules_that_cannot_work_together_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
