/* Breaches: cutting, limits and restoring. */
#include "runproof/breach.h"
#include "runproof/state.h"
#include "tests/support/yard.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static const rp_box doorway = {{1, 0, -1}, {4, 2.5f, 1}};

static double volume(rp_box box)
{
    return (double)rp_max(box.max.x - box.min.x, 0) * rp_max(box.max.y - box.min.y, 0) *
           rp_max(box.max.z - box.min.z, 0);
}

static void box_minus_a_box_is_at_most_six_that_tile_what_is_left(void **state)
{
    (void)state;
    rp_random random = rp_random_seeded(1);
    const rp_box box = yard_box(-2, -2, -2, 2, 2, 2);
    uint32_t counts_seen = 0;
    for (uint32_t round = 0; round < 2000; round++) {
        float half = 0.5f * (float)(1 + round % 8);
        rp_box hole = rp_box_around(yard_random_point(&random, 3), rp_vec(half, half, half));
        rp_box shared =
            yard_box(rp_max(hole.min.x, -2), rp_max(hole.min.y, -2), rp_max(hole.min.z, -2),
                     rp_min(hole.max.x, 2), rp_min(hole.max.y, 2), rp_min(hole.max.z, 2));
        rp_box pieces[RP_BOX_PIECES];
        uint32_t count = rp_box_subtract(box, hole, pieces);
        double total = volume(shared);
        for (uint32_t i = 0; i < count; i++) {
            assert_true(volume(pieces[i]) > 0);
            assert_false(rp_box_overlaps(pieces[i], hole));
            for (uint32_t k = 0; k < i; k++) {
                assert_false(rp_box_overlaps(pieces[i], pieces[k]));
            }
            total += volume(pieces[i]);
        }
        assert_near(total, 64, 1e-4);
        counts_seen |= 1u << count;
    }
    assert_int_equal(counts_seen, 127);
}

static rp_world *open_wall(test_yard *yard)
{
    yard_add_floor(yard);
    yard_add_brush(yard, yard_box(2, 0, -40, 3, 40, 40))->surface = YARD_BREAKABLE;
    return yard_open(yard);
}

static float walk_at_wall(rp_world *world, float z)
{
    rp_body body = rp_body_standing(&yard_person, rp_vec(0, 0, z));
    yard_walk(world, &body, (rp_body_intent){.x = 5}, 60);
    return body.at.x;
}

static void body_walks_through_a_hole_and_not_beside_it(void **state)
{
    rp_world *world = open_wall(*state);
    assert_near(walk_at_wall(world, 0), 1.65, 1e-3);
    uint32_t version = rp_breach_version(world);
    assert_true(rp_breach_cut(world, doorway));
    assert_int_not_equal(rp_breach_version(world), version);
    assert_near(walk_at_wall(world, 0), 5, 1e-3);
    assert_near(walk_at_wall(world, 3), 1.65, 1e-3);
    assert_false(rp_collision_ray(world, rp_vec(0, 1, 0), rp_vec(9, 1, 0), yard_everything, NULL));
    assert_true(rp_breach_is_cut(world, 1));
    assert_false(rp_breach_is_cut(world, 0));
    uint32_t count;
    assert_int_equal(rp_breach_pieces(world, &count)->owner.id, 1);
    assert_int_equal(count, 3);
}

static void body_that_leans_on_a_wall_meets_each_change_to_it(void **state)
{
    rp_world *world = open_wall(*state);
    uint32_t whole[1024];
    assert_true(rp_state_size(world) <= sizeof whole);
    rp_state_save(world, whole);
    rp_body body = rp_body_standing(&yard_person, rp_vec(1.65f, 0, 0));
    const rp_body_intent east = {.x = 1};
    yard_walk(world, &body, east, 5);
    assert_true(rp_breach_cut(world, yard_box(1, 0, -1, 2.1f, 2.5f, 1)));
    yard_walk(world, &body, east, 20);
    assert_near(body.at.x, 1.75, 1e-3);
    assert_true(rp_breach_cut(world, yard_box(1, 0, -1, 2.2f, 2.5f, 1)));
    yard_walk(world, &body, east, 20);
    assert_near(body.at.x, 1.85, 1e-3);

    assert_true(rp_state_restore(world, whole, NULL));
    body.at.x = 1.6f;
    yard_walk(world, &body, east, 20);
    assert_near(body.at.x, 1.65, 1e-3);
}

static void blast_spares_ramps_solid_brushes_and_thin_air(void **state)
{
    rp_brush *ramp = yard_add_brush(*state, yard_box(-9, 0, -1, -5, 2, 1));
    ramp->ramp = RP_RAMP_PLUS_X;
    ramp->surface = YARD_BREAKABLE;
    rp_world *world = open_wall(*state);
    assert_false(rp_breach_cut(world, yard_box(-8, -0.5f, -2, -6, 3, 2)));
    assert_true(rp_breach_cut(world, doorway));
    assert_false(rp_breach_cut(world, doorway));
    assert_false(rp_breach_cut(world, yard_box(2.5f, 5, 0, 2.5f, 6, NAN)));
    assert_int_equal(rp_breach_count(world), 1);
}

static void restore_replays_the_holes_onto_the_level_as_authored(void **state)
{
    rp_world *world = open_wall(*state);
    uint32_t whole[1024];
    uint32_t holed[1024];
    assert_true(rp_state_size(world) <= sizeof whole);
    uint64_t whole_digest = rp_state_digest(world, NULL);
    rp_state_save(world, whole);
    rp_breach_cut(world, doorway);
    uint64_t holed_digest = rp_state_digest(world, NULL);
    assert_true(holed_digest != whole_digest);
    rp_state_save(world, holed);

    assert_true(rp_state_restore(world, whole, NULL));
    assert_near(walk_at_wall(world, 0), 1.65, 1e-3);
    world = yard_open(*state);
    assert_true(rp_state_restore(world, holed, NULL));
    assert_near(walk_at_wall(world, 0), 5, 1e-3);
    assert_true(rp_state_digest(world, NULL) == holed_digest);
}

static void blasts_past_either_limit_change_nothing(void **state)
{
    rp_world *world = open_wall(*state);
    for (uint32_t i = 0; i <= RP_MAX_HOLES; i++) {
        float z = (float)i - 35;
        assert_int_equal(rp_breach_cut(world, yard_box(1, 0, z, 4, 1, z + 0.5f)), i < RP_MAX_HOLES);
    }

    /* Slits that cross multiply the pieces. */
    world = yard_open(*state);
    uint32_t count = 0;
    for (uint32_t i = 0; i < RP_MAX_HOLES; i++) {
        float at = 1 + 0.5f * (float)i;
        uint64_t digest = rp_state_digest(world, NULL);
        uint32_t before = count;
        bool was_cut = rp_breach_cut(world, i % 2 == 0 ? yard_box(1, at, -50, 4, at + 0.1f, 50)
                                                       : yard_box(1, 0, at, 4, 50, at + 0.1f));
        rp_breach_pieces(world, &count);
        uint32_t grid = (i / 2 + 2) * ((i + 1) / 2 + 1);
        assert_int_equal(was_cut, grid <= RP_MAX_PIECES);
        assert_int_equal(count, was_cut ? grid : before);
        assert_int_equal(rp_state_digest(world, NULL) != digest, was_cut);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        yard_test(box_minus_a_box_is_at_most_six_that_tile_what_is_left),
        yard_test(body_walks_through_a_hole_and_not_beside_it),
        yard_test(body_that_leans_on_a_wall_meets_each_change_to_it),
        yard_test(blast_spares_ramps_solid_brushes_and_thin_air),
        yard_test(restore_replays_the_holes_onto_the_level_as_authored),
        yard_test(blasts_past_either_limit_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
