/* delve's rules: weapons, pickups, dying, and its commands. */
#include "tests/support/delver.h"

#include "runproof/breach.h"

#define WALL(material) "{'at':[0,2,-6],'size':[30,4,0.5],'material':'" material "'}"

static void look_turns_right_and_forward_follows(void **unused)
{
    (void)unused;
    rp_world *world = delver_start(HALL(""));
    delver_play(world, 30, WALK);
    assert_true(delve_player_feet(world).z < -2.5f && delve_player_feet(world).x == 0);
    delver_play(world, 1, (rp_frame){.look_x = 628});
    delver_play(world, 30, WALK);
    assert_true(delve_player_feet(world).x > 2.5f);
}

static void pistol_kills_for_score_and_gold_and_uses_a_bullet_a_shot(void **unused)
{
    (void)unused;
    rp_world *world = delver_start(HALL(MONSTER("runner", 0, -6, "")));
    delver_play(world, 14 * 3 + 1, SHOOT(DELVE_PISTOL));
    const delve_inventory *inventory = inventory_of(world);
    assert_int_equal(inventory->bullets, 90 - 4);
    assert_int_equal(inventory->kills, 1);
    assert_int_equal(inventory->score, 100);
    assert_int_equal(inventory->gold, 4);
}

static void empty_weapon_does_not_fire(void **unused)
{
    (void)unused;
    rp_world *world = delver_start(HALL(""));
    delver_play(world, 600, SHOOT(DELVE_LAUNCHER));
    assert_int_equal(delver_count("fired"), 4);
    assert_int_equal(inventory_of(world)->rockets, 0);
}

static void rocket_opens_a_cracked_wall_and_no_other(void **unused)
{
    (void)unused;
    const char *const levels[] = {SCENE(HALL_FLOOR "," WALL("stone"), ""),
                                  SCENE(HALL_FLOOR "," WALL("cracked"), "")};
    for (uint32_t is_cracked = 0; is_cracked < 2; is_cracked++) {
        rp_world *world = delver_start(levels[is_cracked]);
        delver_play(world, 1, SHOOT(DELVE_LAUNCHER));
        delver_play(world, 30, WAIT);
        delver_play(world, 100, WALK);
        assert_int_equal(rp_breach_count(world), is_cracked);
        assert_int_equal(delve_player_feet(world).z < -7, is_cracked);
    }
}

static void barrels_go_up_one_after_another(void **unused)
{
    (void)unused;
    rp_world *world = delver_start(HALL(MONSTER("barrel", 0, -8, "") MONSTER("barrel", 2, -8, "")
                                            MONSTER("barrel", 4, -8, "")));
    rp_damage(world, rp_actor_owner(world, delver_find(world, "barrel")), (rp_blow){20});
    delver_play(world, 12, WAIT);
    assert_int_equal(delver_count("exploded"), 1);
    delver_play(world, 30, WAIT);
    assert_int_equal(delver_count("exploded"), 3);
    assert_int_equal(inventory_of(world)->kills, 0);
}

static void health_is_left_lying_until_it_is_needed_and_armour_takes_half(void **unused)
{
    (void)unused;
    rp_world *world = delver_start(
        HALL(",{'type':'pickup','gives':'health','amount':5},{'type':'pickup','gives':'armour'}"));
    delver_play(world, 5, WAIT);
    assert_int_equal(delver_count("taken"), 1);
    rp_damage(world, player_owner(), (rp_blow){40});
    delver_play(world, 1, WAIT);
    assert_int_equal(inventory_of(world)->armour, 25 - 20);
    assert_int_equal(inventory_of(world)->health, 100 - 20 + 5);
}

static void killer_is_kept_for_the_kill_camera(void **unused)
{
    (void)unused;
    rp_world *world = delver_start(HALL(MONSTER("barrel", 9, 9, "") MONSTER("tank", 0, -3, "")));
    delve_figure killer;
    assert_false(delve_killer(world, &killer));
    delver_play(world, 400, WAIT);
    assert_int_equal(world->run->state, RP_DEAD);
    assert_true(delve_killer(world, &killer));
    assert_string_equal(killer.kind, "tank");

    delve_figure figures[3];
    assert_int_equal(delve_figures(world, figures, 3), 2);
    assert_int_equal(figures[0].id, killer.id);
    assert_string_equal(figures[0].state, "alive.hunting.chasing");
}

static void falling_out_of_the_level_kills(void **unused)
{
    (void)unused;
    rp_world *world = delver_start(HALL(""));
    delver_play(world, 400, WALK);
    assert_int_equal(world->run->state, RP_DEAD);
}

static void buying_takes_gold_and_the_quote_foretells_it(void **unused)
{
    (void)unused;
    rp_world *world = delver_start(HALL(",{'type':'pickup','gives':'gold','amount':13}"));
    delver_play(world, 1, WAIT);
    const struct {
        uint32_t item;
        bool bought;
    } orders[] = {{DELVE_HEALTH, false},
                  {DELVE_GOLD, false},
                  {7, false},
                  {DELVE_ROCKETS, true},
                  {DELVE_BULLETS, false}};
    for (size_t index = 0; index < sizeof orders / sizeof orders[0]; index++) {
        delve_order order = {orders[index].item};
        delve_quote quote;
        assert_true(rp_world_query(world, DELVE_QUOTE, &order, &quote));
        delver_call(world, DELVE_BUY, &order);
        assert_int_equal(quote.can_buy, orders[index].bought);
        assert_int_equal(((const delve_receipt *)rp_world_reply(world, 0))->bought, quote.can_buy);
    }
    assert_int_equal(inventory_of(world)->gold, 1);
    assert_int_equal(inventory_of(world)->rockets, 6);
    assert_false(world->run->unranked);
}

static void debug_spawn_unranks_the_run_and_shows_in_the_survey(void **unused)
{
    (void)unused;
    rp_world *world = delver_start(
        HALL(MONSTER("rat", 9, 9, "") ",{'type':'pickup','gives':'health','at':[5,1,5]}"));
    delver_call(world, DELVE_SPAWN, &(delve_summons){"dragon"});
    delver_call(world, DELVE_SPAWN, &(delve_summons){"tank"});
    assert_true(world->run->unranked);
    assert_float_equal(delver_find(world, "tank")->body.at.z, -3, 0.1f);

    delver_play(world, 1, SHOOT(DELVE_LAUNCHER));
    delve_survey survey;
    assert_true(rp_world_query(world, DELVE_SURVEY, NULL, &survey));
    assert_memory_equal(&survey,
                        (&(delve_survey){.step = 3, .actors = 2, .projectiles = 1, .pickups = 1}),
                        sizeof survey);
}

static float seen_on_arrival;

static void arrive_and_look_ahead(rp_world *world, const rp_placement *entrance)
{
    rp_hit hit;
    rp_collision_ray(world, rp_vec(0, 1, 1), rp_vec(0, 1, -9), (rp_filter){UINT32_MAX}, &hit);
    seen_on_arrival = hit.at.z;
    delve_game.arrive(world, entrance);
}

static void new_game_sees_nothing_of_the_run_before_it(void **unused)
{
    (void)unused;
    static rp_game game;
    game = delve_game;
    game.arrive = arrive_and_look_ahead;
    rp_world *world = delver_start_game(
        &game, SCENE(HALL_FLOOR ",{'at':[0,2,-5],'size':[8,4,1],'surface':'cracked'}", ""));
    assert_true(rp_breach_cut(world, (rp_box){{-1, 0, -6}, {1, 2, -4}}));
    seen_on_arrival = 0;
    rp_world_begin(world, 0);
    assert_float_equal(seen_on_arrival, -4.5f, 0.01f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DELVER_TEST(look_turns_right_and_forward_follows),
        DELVER_TEST(pistol_kills_for_score_and_gold_and_uses_a_bullet_a_shot),
        DELVER_TEST(empty_weapon_does_not_fire),
        DELVER_TEST(rocket_opens_a_cracked_wall_and_no_other),
        DELVER_TEST(barrels_go_up_one_after_another),
        DELVER_TEST(health_is_left_lying_until_it_is_needed_and_armour_takes_half),
        DELVER_TEST(killer_is_kept_for_the_kill_camera),
        DELVER_TEST(falling_out_of_the_level_kills),
        DELVER_TEST(buying_takes_gold_and_the_quote_foretells_it),
        DELVER_TEST(debug_spawn_unranks_the_run_and_shows_in_the_survey),
        DELVER_TEST(new_game_sees_nothing_of_the_run_before_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
