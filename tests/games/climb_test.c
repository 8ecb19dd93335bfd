/* The rules of climb, one entity kind at a time. */
#include "tests/support/climber.h"

#define LAVA(z) "{'type':'hazard','at':[0,0.5," #z "],'instant':true}"
#define POST(order, z) \
    "{'type':'checkpoint','order':" #order ",'at':[0,1," #z "],'respawn':[5,0," #z "]}"

static climb_state *state_of(const climber *game)
{
    return game->world->state;
}

static void player_runs_five_metres_a_second_the_way_they_face(void **unused)
{
    (void)unused;
    climber *game = climber_start(LEVEL(FLOOR, SPAWN));
    climber_play(game, 60, FORWARD);
    assert_near(climber_feet(game).z, -5, 0.001);
    assert_true(climber_feet(game).x == 0);
    climber_play(game, 1, (rp_frame){.look_x = RP_PI / 2 / CLIMB_TURN_PER_LOOK});
    climber_play(game, 60, FORWARD);
    assert_near(climber_feet(game).x, 5, 0.001);
    climber_play(game, 60, (rp_frame){.move_x = 1});
    assert_near(climber_feet(game).z, 0, 0.001);
}

static void coins_count_once_under_either_spelling_of_their_amount(void **unused)
{
    (void)unused;
    climber *game =
        climber_start(YARD("{'type':'collectible','what':'coin','at':[0,1,-1]},"
                           "{'type':'collectible','what':'coin','at':[0,1,-2],'count':10},"
                           "{'type':'collectible','what':'gem','at':[0,1,-3],'howMany':100}"));
    climber_play(game, 60, FORWARD);
    climber_play(game, 60, BACK);
    assert_int_equal(game->player->coins, 111);
}

static void lost_life_leads_to_the_checkpoint_of_highest_order(void **unused)
{
    (void)unused;
    climber *game = climber_start(YARD(POST(2, -2) "," POST(1, -5) "," LAVA(-9)));
    climber_play(game, 92, FORWARD);
    assert_int_equal(game->player->lives, CLIMB_LIVES - 1);
    assert_near(climber_feet(game).x, 5, 0.001);
    assert_near(climber_feet(game).z, -2, 0.1);
}

static void falling_off_the_level_costs_lives_until_the_run_ends(void **unused)
{
    (void)unused;
    climber *game = climber_start(LEVEL("{'at':[0,-0.5,0],'size':[1,1,1]}", SPAWN));
    climber_play(game, 1200, FORWARD);
    assert_int_equal(game->player->lives, 0);
    assert_int_equal(game->world->run->state, RP_DEAD);
}

static void hazard_hurts_by_the_second_and_health_is_taken_only_when_needed(void **unused)
{
    (void)unused;
    climber *game =
        climber_start(YARD("{'type':'hazard','at':[0,0.5,-4]},"
                           "{'type':'pickup','gives':'health','amount':15,'at':[0,1,-1]}"));
    climber_play(game, 31, FORWARD);
    assert_int_equal(climber_count(game, "taken"), 0);
    climber_play(game, 1, FORWARD);
    climber_play(game, 59, IDLE);
    assert_near(game->player->health, 60, 0.01);
    climber_play(game, 30, BACK);
    assert_near(game->player->health, 75, 0.01);
}

static void hazard_rides_with_the_platform_that_it_follows(void **unused)
{
    (void)unused;
    climber *game =
        climber_start(YARD("{'type':'hazard','at':[6,0.5,0],'instant':true,'follows':'rail'},"
                           "{'type':'platform','name':'rail','at':[6,5,0],'size':[1,1,1],'travel':["
                           "-6,0,0],'speed':3}"));
    climber_play(game, 90, IDLE);
    assert_int_equal(game->player->lives, CLIMB_LIVES);
    climber_play(game, 10, IDLE);
    assert_true(game->player->lives < CLIMB_LIVES);
}

static void spring_throws_as_high_as_its_speed_gives(void **unused)
{
    (void)unused;
    climber *game = climber_start(YARD("{'type':'spring','at':[0,0.2,0],'speed':10}"));
    climber_play(game, 31, IDLE);
    assert_near(climber_feet(game).y, 10.0f * 10 / (2 * 20), 0.1);
}

static void one_way_platform_is_jumped_through_stood_on_and_dropped_from(void **unused)
{
    (void)unused;
    climber *game = climber_start(YARD("{'type':'oneway','at':[0,0.85,0]}"));
    climber_play(game, 1, TAP(CLIMB_JUMP));
    climber_play(game, 60, IDLE);
    assert_near(climber_feet(game).y, 1, 0.001);
    climber_play(game, 40, (rp_frame){.pressed = 1u << CLIMB_DROP});
    assert_near(climber_feet(game).y, 0, 0.001);
}

static void ice_is_slow_to_start_on_and_slow_to_stop_on(void **unused)
{
    (void)unused;
    climber *game =
        climber_start(LEVEL("{'at':[0,-0.5,0],'size':[60,1,60],'material':'ice'}", SPAWN));
    climber_play(game, 2, IDLE);
    climber_play(game, 30, FORWARD);
    assert_near(game->player->body.velocity.z, -3.5f, 0.01);
    climber_play(game, 15, IDLE);
    assert_near(game->player->body.velocity.z, -1.75f, 0.01);
}

#define SLAB(type, more) \
    LEVEL(FLOOR, "{'type':'player_spawn','at':[0,3,0]},{'type':'" type "','at':[0,2.8,0]" more "}")

static void conveyor_moves_whoever_stands_on_it(void **unused)
{
    (void)unused;
    climber *game = climber_start(SLAB("conveyor", ",'flow':[0,0,2]"));
    climber_play(game, 61, IDLE);
    assert_near(climber_feet(game).z, 2, 0.04);
}

static void crumbling_slab_gives_way_and_comes_back(void **unused)
{
    (void)unused;
    climber *game = climber_start(SLAB("crumbling", ",'name':'slab'"));
    climber_play(game, 29, IDLE);
    assert_near(climber_feet(game).y, 3, 0.001);
    climber_play(game, 140, IDLE);
    assert_near(climber_feet(game).y, 0, 0.001);
    assert_true(rp_mechanism_is_spent(game->world, climber_find(game, "slab")));
    climber_play(game, 20, IDLE);
    assert_false(rp_mechanism_is_spent(game->world, climber_find(game, "slab")));
}

static void breakable_block_breaks_when_butted_from_below(void **unused)
{
    (void)unused;
    climber *game = climber_start(YARD("{'type':'breakable','name':'block','at':[0,3.5,0]}"));
    climber_play(game, 1, TAP(CLIMB_JUMP));
    climber_play(game, 30, IDLE);
    assert_true(rp_mechanism_is_spent(game->world, climber_find(game, "block")));
}

#define CLIFF FLOOR ",{'at':[0,2,-16],'size':[9,4,28]}"

static void cliff_is_climbed_by_a_ladder_or_freely_where_that_is_allowed(void **unused)
{
    (void)unused;
    static const struct {
        const char *level;
        uint32_t held;
        float height;
    } cases[] = {
        {LEVEL(CLIFF, SPAWN), 0, 0},
        {LEVEL(CLIFF, SPAWN), 1u << CLIMB_USE, 4},
        {LEVEL(CLIFF, "{'type':'player_spawn','freeClimbing':false}"), 1u << CLIMB_USE, 0},
        {LEVEL(CLIFF, SPAWN ",{'type':'climbable','at':[0,2,-1.8],'size':[1,4,0.4]}"), 0, 4},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        climber *game = climber_start(cases[i].level);
        climber_play(game, 180, (rp_frame){.pressed = cases[i].held, .move_y = 1});
        assert_near(climber_feet(game).y, cases[i].height, 0.001);
    }
}

static void crate_falls_into_place_and_is_pushed_as_far_as_the_wall(void **unused)
{
    (void)unused;
    climber *game = climber_start(
        LEVEL(FLOOR ",{'at':[0,1,-6.5],'size':[9,2,1]}", SPAWN ",{'type':'crate','at':[0,1,-3]}"));
    const climb_crate *crate = &state_of(game)->crates.items[0];
    climber_play(game, 30, IDLE);
    assert_true(crate->resting);
    climber_play(game, 180, FORWARD);
    assert_near(crate->body.at.y, 0.6f, 0.001);
    assert_near(crate->body.at.z, -5.4f, 0.01);
    assert_near(climber_feet(game).z, -4.45f, 0.01);
}

static void hunter_comes_for_a_player_in_sight_and_hurts(void **unused)
{
    (void)unused;
    climber *game = climber_start(YARD("{'type':'enemy','kind':'hunter','at':[5,0,0],'sight':4}"));
    climber_play(game, 120, IDLE);
    assert_near(state_of(game)->enemies.items[0].body.at.x, 5, 0.001);
    climber_play(game, 20, (rp_frame){.move_x = 1});
    climber_play(game, 90, IDLE);
    assert_true(game->player->health < 60);
}

static void enemy_that_is_landed_on_dies_and_does_no_harm(void **unused)
{
    (void)unused;
    climber *game =
        climber_start(LEVEL(FLOOR, "{'type':'player_spawn','at':[0,9,0]},{'type':'enemy'}"));
    climber_play(game, 120, IDLE);
    assert_string_equal(game->log, "stomped enemy;");
    assert_int_equal(state_of(game)->enemies.header.live, 0);
    assert_true(game->player->health == CLIMB_FULL_HEALTH);
}

static void level_needs_a_spawn_and_is_only_warned_about_an_exit(void **unused)
{
    (void)unused;
    rp_cooked cooked = level_cook_json(&climb_game, LEVEL(FLOOR, ""));
    assert_int_equal(cooked.error_count, 1);
    assert_level_error(&cooked, "no player_spawn");
    assert_level_warning(&cooked, "no exit");
    rp_cooked_free(&cooked);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CLIMBER_TEST(player_runs_five_metres_a_second_the_way_they_face),
        CLIMBER_TEST(coins_count_once_under_either_spelling_of_their_amount),
        CLIMBER_TEST(lost_life_leads_to_the_checkpoint_of_highest_order),
        CLIMBER_TEST(falling_off_the_level_costs_lives_until_the_run_ends),
        CLIMBER_TEST(hazard_hurts_by_the_second_and_health_is_taken_only_when_needed),
        CLIMBER_TEST(hazard_rides_with_the_platform_that_it_follows),
        CLIMBER_TEST(spring_throws_as_high_as_its_speed_gives),
        CLIMBER_TEST(one_way_platform_is_jumped_through_stood_on_and_dropped_from),
        CLIMBER_TEST(ice_is_slow_to_start_on_and_slow_to_stop_on),
        CLIMBER_TEST(conveyor_moves_whoever_stands_on_it),
        CLIMBER_TEST(crumbling_slab_gives_way_and_comes_back),
        CLIMBER_TEST(breakable_block_breaks_when_butted_from_below),
        CLIMBER_TEST(cliff_is_climbed_by_a_ladder_or_freely_where_that_is_allowed),
        CLIMBER_TEST(crate_falls_into_place_and_is_pushed_as_far_as_the_wall),
        CLIMBER_TEST(hunter_comes_for_a_player_in_sight_and_hurts),
        CLIMBER_TEST(enemy_that_is_landed_on_dies_and_does_no_harm),
        CLIMBER_TEST(level_needs_a_spawn_and_is_only_warned_about_an_exit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
