/* Snapshots as JSON, and pokes. */
#include "proto/state/state.h"
#include "runproof/snapshot.h"
#include "tests/support/toy.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

static const char new_game[] =
    "{\"run\":{\"step\":0,\"state\":\"playing\",\"scene\":0,\"unranked\":false},"
    "\"random\":{\"state\":7},"
    "\"input\":{\"held\":{\"jump\":0,\"throttle\":0,\"win\":0},\"values\":{\"throttle\":-1.0}},"
    "\"hero\":{\"at\":[0.0,0.0,0.0],\"coins\":0,\"debt\":0,\"jumps\":0,\"landings\":0,\"mood\":"
    "\"calm\","
    "\"slot\":0,\"lit\":false,\"newest_spark\":0},"
    "\"sparks\":{\"generation\":0,\"items\":[]},\"notes\":[],\"map\":[]}";

static void assert_json_mentions(const rp_world *world, const char *part)
{
    char *json = rp_snapshot_to_json(world, NULL);
    assert_mentions(json, part);
    free(json);
}

static void snapshot_goes_by_name_and_keeps_negative_zero_and_runs_of_bits(void **unused)
{
    (void)unused;
    toy_session session = toy_open(7);
    assert_json_mentions(session.world, new_game);
    assert_true(rp_snapshot_poke(session.world, "hero.at[1]", "-0.0", NULL));
    assert_true(signbit(session.state->hero.at.y));
    assert_json_mentions(session.world, "\"at\":[0.0,-0.0,0.0]");

    assert_true(rp_snapshot_poke(session.world, "map", "[30,70,411,1]", NULL));
    assert_int_equal(session.state->map[0], 0xc0000000);
    assert_int_equal(session.state->map[3], 0xf);
    assert_json_mentions(session.world, "\"map\":[30,70,411,1]");
    toy_close(&session);
}

static void world_restored_from_json_at_any_step_has_the_same_bits(void **unused)
{
    (void)unused;
    toy_session session = toy_open(8);
    rp_world *other = rp_world_create(&toy_game, &toy_level, NULL);
    rp_random random = rp_random_seeded(8);
    for (int step = 0; step < 1000; step++) {
        toy_play(&session, &random, 1);
        size_t size;
        char *json = rp_snapshot_to_json(session.world, &size);
        assert_true(rp_snapshot_from_json(other, json, size, NULL));
        assert_true(rp_state_equals(other, rp_state_data(session.world)));
        assert_int_equal(rp_state_digest(other, NULL), rp_state_digest(session.world, NULL));
        free(json);
    }
    rp_world_destroy(other);
    toy_close(&session);
}

static void wrong_snapshot_is_refused_with_its_place(void **unused)
{
    (void)unused;
    static const char *const edits[][3] = {
        {"\"coins\":0,", "", "hero.coins: is missing"},
        {"\"coins\"", "\"coin\"", "hero.coin: the game has no such field"},
        {"\"coins\":0", "\"coins\":0.5", "hero.coins: expected an integer"},
        {"[0.0,0.0,0.0]", "[0,0]", "hero.at: expected a list of 3"},
        {"[0.0,0.0,0.0]", "[0,1e39,0]", "hero.at[1]: expected a 32-bit float"},
        {"\"calm\"", "\"glad\"", "hero.mood: expected the name"},
        {"\"state\":7", "\"state\":0", "random.state: 0 is outside 1 to 4294967295"},
        {"\"items\":[]", "\"items\":[null]", "sparks.items[0]: a free slot"},
        {"\"notes\":[]", "\"notes\":[3]", "notes[0]: expected an object"},
        {"\"map\":[]", "\"map\":[500,13]", "map[1]: expected a run within the 12 bits left"},
    };
    toy_session session = toy_open(1);
    for (size_t i = 0; i < sizeof edits / sizeof *edits; i++) {
        const char *at = strstr(new_game, edits[i][0]);
        char json[1024];
        snprintf(json, sizeof json, "%.*s%s%s", (int)(at - new_game), new_game, edits[i][1],
                 at + strlen(edits[i][0]));
        rp_error error;
        assert_false(rp_snapshot_from_json(session.world, json, strlen(json), &error));
        assert_mentions(error.message, edits[i][2]);
        assert_int_equal(session.world->random->state, 1);
    }
    toy_close(&session);
}

static void poke_reaches_into_pools_and_says_what_is_there_when_it_misses(void **unused)
{
    (void)unused;
    toy_session session = toy_open(1);
    rp_controls_hold(session.controls, TOY_JUMP, true);
    toy_idle(&session, 1);
    assert_true(rp_snapshot_poke(session.world, "sparks.items[0].age", "98", NULL));
    assert_int_equal(session.state->sparks.items[0].age, 98);
    assert_true(rp_snapshot_poke(session.world, "sparks.0.age", "97", NULL));
    assert_int_equal(session.state->sparks.items[0].age, 97);

    rp_error error;
    assert_false(rp_snapshot_poke(session.world, "sparks[1].age", "1", &error));
    assert_string_equal(error.message, "sparks[1].age: sparks takes an index below 1");
    assert_false(rp_snapshot_poke(session.world, "random.seed", "1", &error));
    assert_string_equal(error.message,
                        "random.seed: no such field; at that place there are: state");
    toy_close(&session);
}

static void cell_of_an_array_of_arrays_takes_two_indices_or_the_flat_one(void **unused)
{
    (void)unused;
    typedef struct maze {
        int32_t walls[2][3];
    } maze;
    static const rp_field table[] = {RP_I32(maze, walls, 0, 9), {0}};
    maze state = {0};
    assert_true(state_read_at("walls[1][2]", bytes_of("7"), table, &state, NULL));
    assert_true(state_read_at("walls[3]", bytes_of("8"), table, &state, NULL));
    assert_memory_equal(&state, &((maze){{{0, 0, 0}, {8, 0, 7}}}), sizeof state);

    rp_error error;
    assert_false(state_read_at("walls[0][3]", bytes_of("1"), table, &state, &error));
    assert_false(state_read_at("walls[2][0]", bytes_of("1"), table, &state, &error));
    assert_string_equal(error.message, ": walls has 2 rows of 3");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(snapshot_goes_by_name_and_keeps_negative_zero_and_runs_of_bits),
        cmocka_unit_test(world_restored_from_json_at_any_step_has_the_same_bits),
        cmocka_unit_test(wrong_snapshot_is_refused_with_its_place),
        cmocka_unit_test(poke_reaches_into_pools_and_says_what_is_there_when_it_misses),
        cmocka_unit_test(cell_of_an_array_of_arrays_takes_two_indices_or_the_flat_one),
    };
    return cmocka_run_group_tests_name("snapshot", tests, NULL, NULL);
}
