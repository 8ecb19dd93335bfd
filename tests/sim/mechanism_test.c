/* Activation, keys, switches, exits and scene doors; what validation and a restore refuse. */
#include "proto/base/bytes.h"
#include "runproof/state.h"
#include "tests/support/climber.h"

#include <stdlib.h>
#include <string.h>

#define GATE(more)                                                                                 \
    "{'type':'door','name':'gate','at':[9,1,9],'size':[2,2,1],'travel':[0,2,0],'wait':0.1,'speed'" \
    ":60" more "}"
#define PLATE(more) \
    "{'type':'trigger','name':'plate','at':[0,1,-2],'size':[2,2,1],'target':'gate'" more "}"
#define BUTTON(more) "{'type':'button','name':'knob','at':[0,1,-1.5],'target':'gate'" more "}"
#define RED_KEY "{'type':'key','color':'red','at':[0,1,2]}"

static void there_and_back(climber *game, rp_frame there)
{
    climber_play(game, 48, there);
    climber_play(game, 48, (rp_frame){.move_y = -there.move_y});
}

static void lock_refuses_with_a_message_until_its_key_is_taken(void **unused)
{
    (void)unused;
    climber *game = climber_start(
        YARD(GATE(",'key':'red'") "," RED_KEY ",{'type':'key','color':'blue','at':[0,1,0]}"));
    climber_play(game, 1, IDLE);
    rp_answer answer = climber_activate(game, "gate");
    assert_int_equal(answer.type, RP_REFUSED);
    assert_string_equal(answer.message, "needs the red key");
    there_and_back(game, BACK);
    assert_int_equal(climber_count(game, "taken key red"), 1);
    assert_int_equal(climber_activate(game, "gate").type, RP_ACTIVATED);
}

static void trigger_fires_on_each_entry_or_only_once(void **unused)
{
    (void)unused;
    climber *game = climber_start(YARD(GATE("") "," PLATE(",'once':false")));
    there_and_back(game, FORWARD);
    assert_int_equal(climber_count(game, "activated gate"), 2);
    game = climber_start(YARD(GATE("") "," PLATE("")));
    there_and_back(game, FORWARD);
    assert_int_equal(climber_count(game, "activated gate"), 1);
}

static void trigger_around_the_spawn_fires_at_the_first_step(void **unused)
{
    (void)unused;
    climber *game = climber_start(
        YARD(GATE("") ",{'type':'trigger','size':[3,3,3],'target':'gate','once':false}"));
    climber_play(game, 100, IDLE);
    assert_int_equal(climber_count(game, "activated gate"), 1);
}

static void refusal_is_told_once_an_entry_and_does_not_spend_a_trigger(void **unused)
{
    (void)unused;
    climber *game = climber_start(YARD(GATE(",'key':'red'") "," PLATE("") "," RED_KEY));
    there_and_back(game, FORWARD);
    assert_string_equal(game->log,
                        "refused plate needs the red key;refused plate needs the red key;");
    there_and_back(game, BACK);
    there_and_back(game, FORWARD);
    assert_int_equal(climber_count(game, "activated gate"), 1);
}

static void actors_set_off_only_triggers_that_admit_anyone_and_take_nothing(void **unused)
{
    (void)unused;
#define GUARD                                                                                      \
    ",{'type':'enemy','at':[-4,0,-2],'route':[[4,0,-2]]},{'type':'key','color':'red','at':[2,0.4," \
    "-2]}"
    climber *game = climber_start(YARD(GATE("") "," PLATE("") GUARD));
    climber_play(game, 160, IDLE);
    assert_string_equal(game->log, "");
    game = climber_start(YARD(GATE("") "," PLATE(",'anyone':true") GUARD));
    climber_play(game, 160, IDLE);
    assert_int_equal(climber_count(game, "activated gate"), 1);
    assert_int_equal(climber_count(game, "taken"), 0);
}

static void button_works_within_reach_and_not_through_a_wall(void **unused)
{
    (void)unused;
    climber *game = climber_start(YARD(GATE("") "," BUTTON("")));
    climber_play(game, 1, TAP(CLIMB_USE));
    climber_play(game, 30, BACK);
    climber_play(game, 1, TAP(CLIMB_USE));
    assert_int_equal(climber_count(game, "activated knob"), 1);

    game = climber_start(
        LEVEL(FLOOR ",{'at':[0,1,-1],'size':[4,2,0.2]}", SPAWN "," GATE("") "," BUTTON("")));
    climber_play(game, 1, TAP(CLIMB_USE));
    assert_string_equal(game->log, "");
}

static void button_that_works_once_then_has_nothing_to_do(void **unused)
{
    (void)unused;
    climber *game = climber_start(YARD(GATE("") "," BUTTON(",'once':true")));
    assert_int_equal(climber_activate(game, "knob").type, RP_ACTIVATED);
    climber_play(game, 60, IDLE);
    assert_int_equal(climber_activate(game, "knob").type, RP_NOTHING_TO_DO);
}

static void buttons_that_press_each_other_come_to_an_end(void **unused)
{
    (void)unused;
    climber *game =
        climber_start(YARD(BUTTON("") ",{'type':'button','name':'gate','target':'knob'}"));
    assert_int_equal(climber_activate(game, "knob").type, RP_NOTHING_TO_DO);
}

static void locked_exit_completes_the_run_only_with_its_key(void **unused)
{
    (void)unused;
    climber *game = climber_start(YARD("{'type':'exit','at':[0,1,-4],'key':'red'}," RED_KEY));
    there_and_back(game, FORWARD);
    assert_int_equal(game->world->run->state, RP_PLAYING);
    there_and_back(game, BACK);
    there_and_back(game, FORWARD);
    assert_int_equal(game->world->run->state, RP_COMPLETE);
    assert_int_equal(climber_count(game, "refused exit"), 1);
    assert_int_equal(climber_count(game, "exit exit"), 1);
}

#define STAIRS(name, z, scene, door)                                                    \
    "{'type':'scene_door','name':'" name "','at':[0,1.25," #z "],'to':{'scene':'" scene \
    "','door':'" door "'}}"

static void scene_door_leads_to_its_pair_and_not_straight_back(void **unused)
{
    (void)unused;
    static const level_file files[] = {
        {"hall.json",
         YARD(STAIRS("down", -4, "cellar.json",
                     "up") ",{'type':'key','name':'key','color':'red','at':[0,1,-1]}")},
        {"cellar.json", LEVEL(FLOOR, STAIRS("up", 10, "hall.json", "down"))},
        {0},
    };
    climber *game = climber_start_in(level_from_files(&climb_game, files));
    climber_play(game, 35, FORWARD);
    climber_play(game, 100, IDLE);
    assert_int_equal(game->world->run->scene, 1);
    assert_near(climber_feet(game).z, 10, 0.001);

    climber_play(game, 30, FORWARD);
    assert_int_equal(game->world->run->scene, 1);
    climber_play(game, 20, BACK);
    assert_int_equal(game->world->run->scene, 0);
    assert_int_not_equal(game->player->keys, 0);
    assert_false(rp_mechanism_is_spent(game->world, climber_find(game, "key")));
}

static void validator_names_what_cannot_work(void **unused)
{
    (void)unused;
    static const level_file files[] = {
        {"hall.json",
         YARD(STAIRS("down", -4, "cellar.json", "up") "," STAIRS(
             "hatch", 4, "cellar.json",
             "gate") ","
                     "{'type':'spring','name':'gate'}," BUTTON(
                         ",'key':'green'") ","
                                           "{'type':'lift','size':[1,1,1],'travel':[0,0,0]}")},
        {"cellar.json", LEVEL(FLOOR, STAIRS("up", 10, "hall.json", "hatch") "," GATE(""))},
        {0},
    };
    rp_cooked cooked = level_cook_files(&climb_game, files);
    assert_level_error(&cooked, "\"gate\" is a door, not a scene door");
    assert_level_warning(&cooked, "\"up\" does not lead back");
    assert_level_warning(&cooked, "\"gate\" is a spring, which cannot be activated");
    assert_level_warning(&cooked, "nothing in the level gives the key \"green\"");
    assert_level_warning(&cooked, "never moves");
    rp_cooked_free(&cooked);
}

static rp_cooked cook_many(const char *entity, int count)
{
    buffer json = {0};
    buffer_printf(&json, "{'brushes':[" FLOOR "],'entities':[" SPAWN);
    for (int i = 0; i < count; i++) {
        buffer_printf(&json, ",%s", entity);
    }
    buffer_printf(&json, "]}");
    rp_cooked cooked = level_cook_json(&climb_game, json.data);
    buffer_free(&json);
    return cooked;
}

static void scene_is_refused_just_past_what_the_state_has_room_for(void **unused)
{
    (void)unused;
    static const struct {
        const char *entity;
        int room;
    } cases[] = {
        {"{'type':'platform','size':[1,1,1],'travel':[1,0,0]}", RP_MAX_MOTIONS},
        {"{'type':'collectible','what':'coin'}", RP_MAX_MECHANISMS - 1},
        {"{'type':'crate'}", CLIMB_MAX_CRATES},
        {"{'type':'enemy'}", CLIMB_MAX_ENEMIES},
    };
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        rp_cooked full = cook_many(cases[i].entity, cases[i].room);
        rp_cooked over = cook_many(cases[i].entity, cases[i].room + 1);
        assert_int_equal(over.error_count, 1);
        climber_play(
            climber_start_in(rp_level_open(&climb_game, full.block, full.block_size, NULL)), 2,
            FORWARD);
        rp_cooked_free(&full);
        rp_cooked_free(&over);
    }
}

static uint32_t *mechanism_words(const climber *game, void *snapshot)
{
    const char *state = rp_world_part(game->world, &rp_mechanism_module)->state;
    return (uint32_t *)snapshot + (state - (const char *)rp_state_data(game->world)) / 4;
}

static void restore_refuses_state_for_entities_that_cannot_have_it(void **unused)
{
    (void)unused;
    enum {
        COUNT,
        FIRST_ENTITY,
        SECOND_ENTITY = 5,
        SPENT = 1 + 4 * RP_MAX_MOTIONS
    };
    static const struct {
        uint32_t count, word, value;
        const char *message;
    } cases[] = {
        {1, FIRST_ENTITY, 2, "mechanisms.awake[0].entity: entity 2 does not move"},
        {1, FIRST_ENTITY, 77, "mechanisms.awake[0].entity: entity 77 does not move"},
        {2, SECOND_ENTITY, 1, "mechanisms.awake[1].entity: 1 is listed twice"},
        {1, SPENT, 1, "mechanisms.spent: entity 0 is no mechanism"},
    };
    climber *game = climber_start(YARD(GATE("") "," RED_KEY));
    climber_activate(game, "gate");
    void *snapshot = malloc(rp_state_size(game->world));
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        rp_error error;
        rp_state_save(game->world, snapshot);
        mechanism_words(game, snapshot)[COUNT] = cases[i].count;
        mechanism_words(game, snapshot)[cases[i].word] = cases[i].value;
        assert_false(rp_state_restore(game->world, snapshot, &error));
        assert_string_equal(error.message, cases[i].message);
    }
    free(snapshot);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CLIMBER_TEST(lock_refuses_with_a_message_until_its_key_is_taken),
        CLIMBER_TEST(trigger_fires_on_each_entry_or_only_once),
        CLIMBER_TEST(trigger_around_the_spawn_fires_at_the_first_step),
        CLIMBER_TEST(refusal_is_told_once_an_entry_and_does_not_spend_a_trigger),
        CLIMBER_TEST(actors_set_off_only_triggers_that_admit_anyone_and_take_nothing),
        CLIMBER_TEST(button_works_within_reach_and_not_through_a_wall),
        CLIMBER_TEST(button_that_works_once_then_has_nothing_to_do),
        CLIMBER_TEST(buttons_that_press_each_other_come_to_an_end),
        CLIMBER_TEST(locked_exit_completes_the_run_only_with_its_key),
        CLIMBER_TEST(scene_door_leads_to_its_pair_and_not_straight_back),
        CLIMBER_TEST(validator_names_what_cannot_work),
        CLIMBER_TEST(scene_is_refused_just_past_what_the_state_has_room_for),
        CLIMBER_TEST(restore_refuses_state_for_entities_that_cannot_have_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
