/* Doors, lifts and platforms, and the order of a step that lets them carry bodies. */
#include "tests/support/climber.h"

#define DOOR(more)                                                                            \
    "{'type':'door','name':'door','at':[0,1.5,-3],'size':[4,3,0.5],'travel':[0,3,0],'speed':" \
    "3" more "}"
#define LIFT(more)                                                                            \
    "{'type':'lift','name':'lift','at':[0,0.25,0],'size':[3,0.5,3],'travel':[0,4,0],'speed':" \
    "2" more "}"
#define FERRY(more)                                                                                \
    "{'type':'platform','name':'ferry','at':[0,1.75,0],'size':[3,0.5,3],'travel':[6,0,0],'speed':" \
    "3,'wait':1" more "}"
#define ON_TOP(height, mover) LEVEL(FLOOR, "{'type':'player_spawn','at':[0," #height ",0]}," mover)
#define ASIDE(mover) LEVEL(FLOOR, "{'type':'player_spawn','at':[0,0,9]}," mover)

static void sideways_platform_carries_its_rider(void **unused)
{
    (void)unused;
    climber *game = climber_start(ON_TOP(2, FERRY("")));
    climber_play(game, 150, IDLE);
    assert_near(climber_feet(game).x, 6, 0.06);
    assert_near(climber_feet(game).y, 2, 0.001);
    climber_play(game, 180, IDLE);
    assert_near(climber_feet(game).x, 0, 0.06);
    assert_int_equal(climber_count(game, "stopped ferry"), 2);
}

static void platform_with_a_phase_is_where_one_that_ran_so_long_is(void **unused)
{
    (void)unused;
    static const struct {
        const char *level;
        float progress, a_second_later;
    } cases[] = {
        {ASIDE(FERRY(",'phase':0.5")), 0.25f, 0.75f}, {ASIDE(FERRY(",'phase':2.5")), 1, 0.75f},
        {ASIDE(FERRY(",'phase':4")), 0.5f, 0},        {ASIDE(FERRY(",'phase':605.5")), 0, 0.25f},
        {ASIDE(FERRY(",'phase':-2")), 0.5f, 0},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        climber *game = climber_start(cases[i].level);
        assert_near(climber_progress(game, "ferry"), cases[i].progress, 0.001);
        climber_play(game, 60, IDLE);
        assert_near(climber_progress(game, "ferry"), cases[i].a_second_later, 0.01);
    }
}

static void platform_with_no_wait_keeps_shuttling(void **unused)
{
    (void)unused;
    climber *game = climber_start(YARD("{'type':'platform','name':'ferry','at':[9,2,0],"
                                       "'size':[1,1,1],'travel':[1,0,0],'speed':2,'wait':0}"));
    climber_play(game, 330, IDLE);
    assert_int_equal(climber_count(game, "stopped ferry"), 10);
}

static void lift_rises_with_a_rider_on_it(void **unused)
{
    (void)unused;
    climber *game = climber_start(ON_TOP(0.5, LIFT(",'wait':1")));
    climber_play(game, 10, IDLE);
    climber_play(game, 1, TAP(CLIMB_USE));
    for (int step = 1; step <= 120; step++) {
        climber_play(game, 1, IDLE);
        assert_near(climber_feet(game).y, 0.5f + (float)step / 30, 0.001);
        assert_true(game->player->body.grounded);
    }
    climber_play(game, 60 + 125, IDLE);
    assert_near(climber_feet(game).y, 0.5f, 0.001);
}

static void lift_answers_only_at_rest_and_then_goes_to_its_other_end(void **unused)
{
    (void)unused;
    climber *game = climber_start(ON_TOP(0.5, LIFT(",'wait':0")));
    assert_int_equal(climber_activate(game, "lift").type, RP_ACTIVATED);
    climber_play(game, 60, IDLE);
    assert_int_equal(climber_activate(game, "lift").type, RP_NOTHING_TO_DO);
    climber_play(game, 600, IDLE);
    assert_true(climber_progress(game, "lift") == 1);
    assert_int_equal(climber_activate(game, "lift").type, RP_ACTIVATED);
    climber_play(game, 125, IDLE);
    assert_true(climber_progress(game, "lift") == 0);
}

static void lift_stops_rather_than_crush_its_rider(void **unused)
{
    (void)unused;
    climber *game = climber_start(LEVEL(FLOOR ",{'at':[0,4.5,0],'size':[9,1,9]}",
                                        "{'type':'player_spawn','at':[0,0.5,0]}," LIFT("")));
    climber_activate(game, "lift");
    climber_play(game, 200, IDLE);
    assert_near(climber_feet(game).y, 4 - 1.8f, 0.05);
}

static void door_blocks_until_it_opens_and_closes_after_its_wait(void **unused)
{
    (void)unused;
    climber *game = climber_start(YARD(DOOR(",'wait':2")));
    climber_play(game, 60, FORWARD);
    assert_near(climber_feet(game).z, -2.4f, 0.01);
    climber_play(game, 1, TAP(CLIMB_USE));
    climber_play(game, 90, FORWARD);
    assert_true(climber_feet(game).z < -4);
    climber_play(game, 85, IDLE);
    assert_true(climber_progress(game, "door") == 1);
    climber_play(game, 70, IDLE);
    assert_true(climber_progress(game, "door") == 0);
    assert_string_equal(game->log,
                        "started door;activated door;stopped door;started door;stopped door;");
}

static void door_stops_for_a_body_in_its_way(void **unused)
{
    (void)unused;
    climber *game = climber_start(YARD(DOOR(",'wait':1")));
    climber_activate(game, "door");
    climber_play(game, 60, IDLE);
    climber_play(game, 36, FORWARD);
    climber_play(game, 300, IDLE);
    assert_near(rp_mechanism_box(game->world, climber_find(game, "door")).min.y, 1.8f, 0.06);
    assert_near(climber_feet(game).y, 0, 0.001);
    climber_play(game, 60, FORWARD);
    assert_true(climber_progress(game, "door") == 0);
}

static void door_with_no_wait_stays_open_and_has_nothing_more_to_do(void **unused)
{
    (void)unused;
    climber *game = climber_start(YARD(DOOR(",'wait':0")));
    assert_int_equal(climber_activate(game, "door").type, RP_ACTIVATED);
    climber_play(game, 900, IDLE);
    assert_int_equal(climber_activate(game, "door").type, RP_NOTHING_TO_DO);
    climber_play(game, 900, IDLE);
    assert_true(climber_progress(game, "door") == 1);
}

static void door_that_is_not_manual_ignores_the_use_key(void **unused)
{
    (void)unused;
    climber *game = climber_start(YARD(DOOR(",'manual':false")));
    climber_play(game, 60, FORWARD);
    climber_play(game, 1, TAP(CLIMB_USE));
    assert_string_equal(game->log, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CLIMBER_TEST(sideways_platform_carries_its_rider),
        CLIMBER_TEST(platform_with_a_phase_is_where_one_that_ran_so_long_is),
        CLIMBER_TEST(platform_with_no_wait_keeps_shuttling),
        CLIMBER_TEST(lift_rises_with_a_rider_on_it),
        CLIMBER_TEST(lift_answers_only_at_rest_and_then_goes_to_its_other_end),
        CLIMBER_TEST(lift_stops_rather_than_crush_its_rider),
        CLIMBER_TEST(door_blocks_until_it_opens_and_closes_after_its_wait),
        CLIMBER_TEST(door_stops_for_a_body_in_its_way),
        CLIMBER_TEST(door_with_no_wait_stays_open_and_has_nothing_more_to_do),
        CLIMBER_TEST(door_that_is_not_manual_ignores_the_use_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
