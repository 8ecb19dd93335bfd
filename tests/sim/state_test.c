/* Field tables, pools, the digest, restores and the census. */
#include "runproof/census.h"
#include "sim/core/hash.h"
#include "tests/support/toy.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define XXH_INLINE_ALL
#define XXH_VECTOR XXH_SCALAR
#include <xxhash.h>

typedef struct pair {
    int32_t first, second;
} pair;

typedef struct holder {
    pair inner;
} holder;

static void assert_table_refused(const rp_field *inner, const char *part)
{
    const rp_field sections[] = {RP_STRUCT(holder, inner, inner), {0}};
    rp_game game = {"holes", "1", 60, sizeof(holder), sections};
    rp_error error;
    assert_null(rp_world_create(&game, &toy_level, &error));
    assert_mentions(error.message, part);
}

static void struct_that_its_table_does_not_cover_is_refused_by_name(void **unused)
{
    (void)unused;
    assert_table_refused((rp_field[]){RP_I32(pair, first, 0, 1), {0}},
                         "game \"holes\": state.inner has 8 bytes, but its table covers 4: add "
                         "what follows first");
    assert_table_refused((rp_field[]){RP_I32(pair, second, 0, 1), {0}},
                         "state.inner.second is at byte 4");
    assert_table_refused((rp_field[]){RP_I32(pair, first, 0, 1, .channel = "endStep"),
                                      RP_I32(pair, second, 0, 1),
                                      {0}},
                         "\"endStep\" is taken");
    assert_table_refused((rp_field[]){RP_I32(pair, first, 1, 0), RP_I32(pair, second, 0, 1), {0}},
                         "first has an empty range");
}

static void handle_of_a_removed_item_finds_nothing_when_its_slot_is_reused(void **unused)
{
    (void)unused;
    RP_POOL(toy_spark, 2) pool = {0};
    rp_entity first = ((toy_spark *)RP_POOL_ADD(pool))->id;
    rp_entity second = ((toy_spark *)RP_POOL_ADD(pool))->id;
    assert_null(RP_POOL_ADD(pool));
    RP_POOL_REMOVE(pool, first);
    assert_int_equal(pool.header.count, 2);
    assert_ptr_equal(RP_POOL_ADD(pool), &pool.items[0]);
    assert_null(RP_POOL_FIND(pool, first));
    assert_ptr_equal(RP_POOL_FIND(pool, second), &pool.items[1]);
    RP_POOL_REMOVE(pool, second);
    assert_int_equal(pool.header.count, 1);
    assert_null(RP_POOL_FIND(pool, UINT32_MAX));
}

static void every_hash_path_equals_scalar_xxh3(void **unused)
{
    (void)unused;
    uint8_t data[5000];
    rp_random random = rp_random_seeded(3);
    for (size_t i = 0; i < sizeof data; i++) {
        data[i] = (uint8_t)rp_random_next(&random);
    }
    for (size_t size = 0; size < sizeof data; size += 1 + size / 50) {
        assert_int_equal(rp__hash(data + 1, size), XXH3_64bits(data + 1, size));
#if RP_HASH_AVX
        if (__builtin_cpu_supports("avx2")) {
            assert_int_equal(rp__hash_avx2(data + 1, size), XXH3_64bits(data + 1, size));
        }
#endif
    }
}

static void digest_is_xxh3_of_the_live_words(void **unused)
{
    (void)unused;
    toy_session session = toy_open(4);
    rp_random random = rp_random_seeded(4);
    const toy *state = session.state;
    for (int round = 0; round < 100; round++) {
        toy_play(&session, &random, 7);
        const uint8_t *block = rp_state_data(session.world);
        size_t head =
            (size_t)((const uint8_t *)&state->sparks.items[state->sparks.header.count] - block);
        size_t notes = sizeof(uint32_t) * (1 + state->notes.count);
        uint64_t map = XXH3_64bits(state->map, sizeof state->map);
        uint8_t live[1024];
        memcpy(live, block, head);
        memcpy(live + head, &state->notes, notes);
        memcpy(live + head + notes, &map, sizeof map);

        uint64_t sections[RP_MAX_SECTIONS];
        assert_int_equal(rp_state_digest(session.world, sections),
                         XXH3_64bits(live, head + notes + sizeof map));
        assert_string_equal(rp_state_sections(session.world)[3].name, "hero");
        assert_int_equal(sections[3], XXH3_64bits(&state->hero, sizeof state->hero));
        assert_int_equal(sections[6], XXH3_64bits(&map, sizeof map));
    }
    toy_close(&session);
}

static toy *copy_of(const toy_session *session, uint32_t *snapshot)
{
    rp_state_save(session->world, snapshot);
    size_t offset =
        (size_t)((const char *)session->state - (const char *)rp_state_data(session->world));
    return (toy *)((char *)snapshot + offset);
}

static void assert_restore_refused(toy_session *session, const void *snapshot, const char *part)
{
    uint64_t before = rp_state_digest(session->world, NULL);
    rp_error error;
    assert_false(rp_state_restore(session->world, snapshot, &error));
    assert_mentions(error.message, part);
    assert_int_equal(rp_state_digest(session->world, NULL), before);
}

static void refused_restore_names_the_field_and_leaves_the_world_untouched(void **unused)
{
    (void)unused;
    toy_session session = toy_open(5);
    rp_controls_hold(session.controls, TOY_JUMP, true);
    toy_idle(&session, 1);
    uint32_t snapshot[512];

    copy_of(&session, snapshot)->hero.at.y = NAN;
    assert_restore_refused(&session, snapshot, "hero.at[1]: NaN is outside -1000000 to 1000000");
    copy_of(&session, snapshot)->hero.mood = 2;
    assert_restore_refused(&session, snapshot, "hero.mood: 2 is none of its values");
    copy_of(&session, snapshot)->hero.newest_spark = 7;
    assert_restore_refused(&session, snapshot, "hero.newest_spark: 7 is not a handle");
    copy_of(&session, snapshot)->sparks.items[0].age = 100;
    assert_restore_refused(&session, snapshot, "sparks.items[0].age: 100 is outside 0 to 99");
    copy_of(&session, snapshot)->sparks.items[0].id++;
    assert_restore_refused(&session, snapshot, "the handle of another slot");
    copy_of(&session, snapshot)->sparks.header.live = 2;
    assert_restore_refused(&session, snapshot, "sparks: counts 2 items and holds 1");
    copy_of(&session, snapshot)->notes.count = 5;
    assert_restore_refused(&session, snapshot, "notes: has 5 items, and room for 4");
    copy_of(&session, snapshot)->hero.debt = 9;
    assert_restore_refused(&session, snapshot, "the books do not balance");
    copy_of(&session, snapshot);
    ((rp_run *)snapshot)->scene = 2;
    assert_restore_refused(&session, snapshot, "run.scene: 2 is outside 0 to 1");
    toy_close(&session);
}

static void switch_of_scene_clears_its_sections_and_keeps_the_rest(void **unused)
{
    (void)unused;
    toy_session session = toy_open(6);
    rp_controls_hold(session.controls, TOY_JUMP, true);
    toy_idle(&session, 1);
    rp_world_switch_scene(session.world, 1, NULL);
    assert_int_equal(session.state->sparks.header.live, 1);
    toy_idle(&session, 1);
    assert_ptr_equal(session.world->scene, &toy_level.scenes[1]);
    assert_int_equal(session.state->sparks.header.live, 0);
    assert_int_equal(session.state->hero.coins, 1);
    toy_close(&session);
}

static void census_gives_live_counts_and_which_systems_run(void **unused)
{
    (void)unused;
    toy_session session = toy_open(7);
    rp_census census;
    rp_census_take(session.world, &census);
    assert_string_equal(census.systems.items[2].name, "age");
    assert_int_equal(census.systems.items[2].count, 0);

    rp_controls_hold(session.controls, TOY_JUMP, true);
    toy_idle(&session, 3);
    rp_census_take(session.world, &census);
    assert_int_equal(census.step, 3);
    assert_int_equal(census.scene_count, 2);
    assert_string_equal(census.live.items[0].name, "sparks");
    assert_int_equal(census.live.items[0].count, 1);
    assert_int_equal(census.systems.items[2].count, 1);
    toy_close(&session);
}

static void a_field_knows_the_columns_of_its_array(void **unused)
{
    (void)unused;
    typedef struct grids {
        int32_t one, row[5], walls[16][12];
        rp_vec3 at, path[2];
    } grids;
    static const rp_field fields[] = {RP_I32(grids, one, 0, 1), RP_I32(grids, row, 0, 1),
                                      RP_I32(grids, walls, 0, 1), RP_F32(grids, at, 0, 1),
                                      RP_F32(grids, path, 0, 1)};
    static const uint16_t columns[] = {1, 1, 12, 1, 3};
    for (size_t i = 0; i < sizeof columns / sizeof *columns; i++) {
        assert_int_equal(fields[i].columns, columns[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(struct_that_its_table_does_not_cover_is_refused_by_name),
        cmocka_unit_test(handle_of_a_removed_item_finds_nothing_when_its_slot_is_reused),
        cmocka_unit_test(every_hash_path_equals_scalar_xxh3),
        cmocka_unit_test(digest_is_xxh3_of_the_live_words),
        cmocka_unit_test(refused_restore_names_the_field_and_leaves_the_world_untouched),
        cmocka_unit_test(switch_of_scene_clears_its_sections_and_keeps_the_rest),
        cmocka_unit_test(census_gives_live_counts_and_which_systems_run),
        cmocka_unit_test(a_field_knows_the_columns_of_its_array),
    };
    return cmocka_run_group_tests_name("state", tests, NULL, NULL);
}
