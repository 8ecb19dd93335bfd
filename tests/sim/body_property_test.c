/* What holds for a body wherever it goes, on seeded random walks. */
#include "sim/world/space.h"
#include "tests/support/yard.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum {
    PEOPLE = 6
};

static rp_body_intent random_intent(rp_random *random)
{
    rp_vec3 wish = yard_random_point(random, rp_random_below(random, 8) == 0 ? 200 : 6);
    rp_body_intent intent = {wish.x, wish.z};
    intent.jump = rp_random_below(random, 3) == 0;
    intent.acceleration = rp_random_below(random, 4) == 0 ? 30 : 0;
    return intent;
}

static rp_body free_place(const rp_world *world, rp_random *random, rp_vec3 centre)
{
    rp_body body = {0};
    do {
        body.at = rp_add(centre, yard_random_point(random, 9));
    } while (rp_collision_blocked(world, rp_body_box(&body, &yard_person), yard_everything));
    return body;
}

static void body_never_ends_a_step_inside_a_solid(void **state)
{
    test_yard *yard = *state;
    for (uint32_t seed = 1; seed <= 12; seed++) {
        rp_random random = rp_random_seeded(seed * 7919);
        rp_vec3 centre = seed % 3 == 0 ? rp_vec(9900, -9900, 9900) : rp_vec(0, 0, 0);
        yard->scene = (rp_scene){0};
        yard_add_clutter(yard, &random, centre, 200);
        rp_world *world = yard_open(yard);
        rp_body body = free_place(world, &random, centre);
        uint32_t grounded = 0;
        for (uint32_t turn = 0; turn < 400; turn++) {
            rp_body_intent intent = random_intent(&random);
            for (uint32_t step = 0; step < 15; step++) {
                yard_walk(world, &body, intent, 1);
                rp_box core =
                    rp__box_grown(rp_body_box(&body, &yard_person), rp_vec(-.003f, -.003f, -.003f));
                assert_false(rp_collision_blocked(world, core, yard_everything));
                grounded += body.grounded;
            }
            if (rp_length(rp_sub(body.at, centre)) > 14) {
                body = free_place(world, &random, centre);
            }
        }
        assert_true(grounded > 500);
    }
}

static float hill(int x, int z, float roughness)
{
    bool is_rim = x == -10 || x == 10 || z == -10 || z == 10;
    return is_rim ? 60 : roughness * (rp_sin((float)(x * 7 + z * z)) + rp_cos((float)(z * 3 - x)));
}

/* Checked against the heights themselves, not against the code under test. */
static void body_never_passes_through_a_mesh(void **state)
{
    test_yard *yard = *state;
    for (uint32_t seed = 1; seed <= 6; seed++) {
        float roughness = 0.05f * (float)(seed * seed);
        yard->scene = (rp_scene){0};
        for (int cell = 0; cell < 400; cell++) {
            rp_vec3 corners[4];
            for (int i = 0; i < 4; i++) {
                int x = cell % 20 - 10 + i / 2;
                int z = cell / 20 - 10 + (i == 1 || i == 2);
                corners[i] = rp_vec((float)x, hill(x, z, roughness), (float)z);
            }
            yard_add_quad(yard, corners[0], corners[1], corners[2], corners[3]);
        }
        rp_world *world = yard_open(yard);
        rp_random random = rp_random_seeded(seed);
        rp_body body = rp_body_standing(&yard_person, rp_vec(0, 5, 0));
        for (uint32_t turn = 0; turn < 600; turn++) {
            yard_walk(world, &body, random_intent(&random), 10);
            assert_true(rp_abs(body.at.x) < 10 && rp_abs(body.at.z) < 10);
            int x = rp_floor(body.at.x);
            int z = rp_floor(body.at.z);
            float u = body.at.x - (float)x;
            float v = body.at.z - (float)z;
            float ground = (1 - rp_max(u, v)) * hill(x, z, roughness) +
                           rp_abs(u - v) * hill(x + (u > v), z + (u <= v), roughness) +
                           rp_min(u, v) * hill(x + 1, z + 1, roughness);
            assert_true(body.at.y - 0.9f > ground - 2 * RP_SKIN);
        }
    }
}

/* Plays a crowd. With `forgets`, each step starts from empty caches and from
 * colliders added in another order, as after a restore. Returns a hash of what they stood on. */
static uint64_t play_crowd(test_yard *yard, uint32_t seed, bool forgets, rp_body bodies[PEOPLE])
{
    rp_world *world = yard_open(yard);
    rp_random random = rp_random_seeded(seed);
    rp_body_intent intents[PEOPLE];
    uint64_t grounds = 0;
    for (uint32_t i = 0; i < PEOPLE; i++) {
        bodies[i] = (rp_body){.at = yard_random_point(&random, 2)};
    }
    for (uint32_t step = 0; step < 900; step++) {
        if (forgets || step == 0) {
            rp_collision_module.load(world);
            rp_collision_module.clear(world);
            for (uint32_t i = 0; i < PEOPLE; i++) {
                uint32_t who = (i + step) % PEOPLE;
                rp_body_attach(world, &bodies[who], &yard_person, rp_owner_of(RP_GROUP_ACTOR, who));
            }
        }
        for (uint32_t i = 0; i < PEOPLE; i++) {
            if (step % 20 == 0) {
                intents[i] = random_intent(&random);
            }
            rp_body_report report;
            rp_body_step(world, &bodies[i], &yard_person, rp_owner_of(RP_GROUP_ACTOR, i),
                         &intents[i], &report);
            grounds = (grounds * 31 + report.ground.id) * 31 + report.surface;
        }
    }
    return grounds;
}

static void caches_and_the_order_of_colliders_change_no_bit(void **state)
{
    test_yard *yard = *state;
    for (uint32_t seed = 1; seed <= 5; seed++) {
        rp_random random = rp_random_seeded(seed * 31);
        yard->scene = (rp_scene){0};
        yard_add_clutter(yard, &random, rp_vec(0, 0, 0), 250);
        for (int side = 0; side < 6; side++) {
            float out = side % 2 == 0 ? 25 : -25;
            rp_vec3 at = {side / 2 == 0 ? out : 0, side / 2 == 1 ? out : 0,
                          side / 2 == 2 ? out : 0};
            yard_add_brush(yard, rp_box_around(at, rp_vec(20, 20, 20)));
        }
        rp_body kept[PEOPLE];
        rp_body forgotten[PEOPLE];
        play_crowd(yard, seed, false, kept);
        play_crowd(yard, seed, true, forgotten);
        assert_memory_equal(kept, forgotten, sizeof kept);
    }
}

/* Paves the ground with slabs that lie flush, overlap, or stand a little proud or sunk. */
static void add_paving(test_yard *yard, rp_random *random, float top)
{
    const float lifts[] = {0, 0, 0, RP_SKIN / 4, -RP_SKIN / 2, -RP_SKIN, 2 * RP_SKIN, 0.05f, -0.2f};
    for (int slab = 0; slab < 100; slab++) {
        rp_vec3 corner = rp_vec((float)(slab % 10) * 4 - 20, 0, floorf((float)slab / 10) * 4 - 20);
        float side = rp_random_below(random, 3) == 0 ? 6 : 4;
        float height = top + lifts[rp_random_below(random, sizeof lifts / sizeof *lifts)];
        rp_box box =
            yard_box(corner.x, top - 1, corner.z, corner.x + side, height, corner.z + side);
        yard_add_brush(yard, box)->surface = rp_random_below(random, 200);
    }
}

/* A one-way brush round everything is always near and stops nothing, so with it there every step is
 * swept in full. */
static void short_cuts_across_open_floor_and_air_change_no_bit(void **state)
{
    test_yard *yard = *state;
    for (uint32_t seed = 1; seed <= 20; seed++) {
        rp_random random = rp_random_seeded(seed * 101);
        yard->scene = (rp_scene){0};
        yard_add_clutter(yard, &random, rp_vec(0, 0, 0), 30);
        float top = rp_random_between(&random, -9, -3);
        yard_add_brush(yard, yard_box(-900, top - 0.001f * (float)seed, -900, 900, top, 900));
        if (seed % 4 != 0) {
            add_paving(yard, &random, top);
        }
        rp_body quick[PEOPLE];
        rp_body slow[PEOPLE];
        uint64_t quick_grounds = play_crowd(yard, seed, false, quick);
        rp_box everything = yard_box(-9000, -9000, -9000, 9000, 9000, 9000);
        yard_add_brush(yard, everything)->layer = RP_LAYER_ONE_WAY;
        assert_int_equal(play_crowd(yard, seed, false, slow), quick_grounds);
        assert_memory_equal(quick, slow, sizeof quick);
    }
}

static void any_state_in_range_stays_in_range(void **state)
{
    rp_random random = rp_random_seeded(5);
    yard_add_clutter(*state, &random, rp_vec(0, 0, 0), 350);
    rp_world *world = yard_open(*state);
    const float extremes[] = {0, -0.0f, 1e-40f, -1e-25f, 0.5f, 3, -1000, 1000};
    for (uint32_t round = 0; round < 5000; round++) {
        float picks[5];
        for (int i = 0; i < 5; i++) {
            picks[i] = extremes[rp_random_below(&random, 8)];
        }
        rp_body body = {yard_random_point(&random, round % 10 == 0 ? RP_BODY_EXTENT : 10),
                        {picks[0], picks[1], picks[2]},
                        round & 1,
                        round % 256,
                        round / 2 % 256};
        rp_body_intent intent = {picks[3], round % 7 == 0 ? NAN : picks[4], (float)(round % 3)};
        yard_walk(world, &body, intent, 3);
        const float values[] = {body.at.x,       body.at.y,       body.at.z,
                                body.velocity.x, body.velocity.y, body.velocity.z};
        for (int i = 0; i < 6; i++) {
            assert_true(fabsf(values[i]) <= (i < 3 ? RP_BODY_EXTENT : RP_BODY_MAX_SPEED));
        }
        assert_true(body.grounded <= 1 && body.coyote <= 255 && body.jump_buffer <= 255);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        yard_test(body_never_ends_a_step_inside_a_solid),
        yard_test(body_never_passes_through_a_mesh),
        yard_test(caches_and_the_order_of_colliders_change_no_bit),
        yard_test(short_cuts_across_open_floor_and_air_change_no_bit),
        yard_test(any_state_in_range_stays_in_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
