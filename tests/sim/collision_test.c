/* Queries, colliders, and both broadphases against brute force. */
#include "sim/world/space.h"
#include "tests/support/yard.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static const rp_vec3 cube = {0.5f, 0.5f, 0.5f};

static void ray_names_the_nearest_thing_on_its_layers(void **state)
{
    yard_add_brush(*state, yard_box(8, -1, -1, 9, 1, 1))->surface = 2;
    yard_add_quad(*state, rp_vec(6, -1, -1), rp_vec(6, 1, -1), rp_vec(6, 1, 1), rp_vec(6, -1, 1));
    rp_world *world = yard_open(*state);
    rp_owner rat = {RP_GROUP_ACTOR, 4097};
    rp_collider_set(world, (rp_collider){rat, yard_box(2, -1, -1, 3, 1, 1), RP_LAYER_ACTORS});
    rp_vec3 origin = {0, 0, 0};
    rp_vec3 far = {10, 0, 0};
    rp_hit hit;
    assert_true(rp_collision_ray(world, origin, far, yard_everything, &hit));
    assert_true(rp_owner_equals(hit.owner, rat));
    assert_near(hit.fraction, 0.2, 1e-6);
    assert_true(rp_collision_ray(world, origin, far, (rp_filter){UINT32_MAX, rat}, &hit));
    assert_int_equal(hit.owner.group, RP_GROUP_TRIANGLE);
    assert_near(hit.at.x, 6, 1e-5);
    assert_near(hit.normal.x, -1, 0);
    assert_true(rp_collision_ray(world, far, origin, (rp_filter){RP_LAYER_WORLD}, &hit));
    assert_int_equal(hit.surface, 2);
    assert_near(hit.normal.x, 1, 0);
    assert_false(rp_collision_ray(world, origin, far, (rp_filter){RP_LAYER_PICKUP}, &hit));
    assert_near(hit.fraction, 1, 0);
}

static void ray_runs_along_a_floor_but_not_through_a_seam(void **state)
{
    yard_add_floor(*state);
    yard_add_brush(*state, yard_box(5, 0, -2, 6, 3, 0));
    yard_add_brush(*state, yard_box(5, 0, 0, 6, 3, 2));
    rp_world *world = yard_open(*state);
    assert_false(rp_collision_ray(world, rp_vec(0, 0, 0), rp_vec(-9, 0, 0), yard_everything, NULL));
    assert_false(rp_collision_ray(world, rp_vec(0, 0, 0), rp_vec(0, 9, 0), yard_everything, NULL));
    assert_true(rp_collision_ray(world, rp_vec(0, 1, 0), rp_vec(9, 1, 0), yard_everything, NULL));
}

static void ramp_is_solid_below_its_diagonal_only(void **state)
{
    yard_add_brush(*state, yard_box(0, 0, 0, 2, 3, 4))->ramp = RP_RAMP_PLUS_Z;
    rp_world *world = yard_open(*state);
    rp_hit hit;
    assert_true(rp_collision_ray(world, rp_vec(1, 5, 2), rp_vec(1, 0, 2), yard_everything, &hit));
    assert_near(hit.at.y, 1.5, 1e-5);
    assert_near(hit.normal.y, 0.8, 1e-6);
    assert_near(hit.normal.z, -0.6, 1e-6);
    rp_collision_sweep(world, rp_vec(1, 5, 2), rp_vec(1, 0, 2), cube, yard_everything, &hit);
    assert_near(hit.at.y, 2.5 * 0.75 + 0.5, 1e-5);
    assert_false(rp_collision_blocked(world, yard_box(0, 2, 0, 1, 3, 2), yard_everything));
    assert_true(rp_collision_blocked(world, yard_box(0, 1, 0, 1, 3, 2), yard_everything));
}

static void ties_go_to_the_lower_owner_and_overlaps_come_in_order(void **state)
{
    rp_world *world = yard_open(*state);
    const uint32_t ids[] = {5, 2, 9, 1, 7};
    rp_box box = yard_box(1, -1, -1, 2, 1, 1);
    for (int i = 0; i < 5; i++) {
        rp_collider_set(world, (rp_collider){{RP_GROUP_GAME, ids[i]}, box, RP_LAYER_TRIGGER});
    }
    rp_collider_set_layer(world, rp_owner_of(RP_GROUP_GAME, 1), 0);
    rp_collider found[3];
    assert_int_equal(rp_collision_overlaps(world, box, yard_everything, found, 3), 3);
    assert_int_equal(found[0].owner.id, 2);
    assert_int_equal(found[1].owner.id, 5);
    assert_int_equal(found[2].owner.id, 7);
    rp_hit hit;
    rp_collision_sweep(world, rp_vec(0, 0, 0), rp_vec(3, 0, 0), cube, yard_everything, &hit);
    assert_int_equal(hit.owner.id, 2);
}

static void full_set_refuses_a_collider_until_one_is_removed(void **state)
{
    rp_world *world = yard_open(*state);
    rp_collider collider = {{RP_GROUP_GAME, 0}, yard_box(0, 0, 0, 1, 1, 1), 1};
    while (rp_collider_set(world, collider)) {
        collider.owner.id++;
    }
    assert_int_equal(collider.owner.id, 256);
    rp_collider_remove(world, rp_owner_of(RP_GROUP_GAME, 100));
    assert_null(rp_collider_find(world, rp_owner_of(RP_GROUP_GAME, 100)));
    assert_true(rp_collider_set(world, collider));
}

static rp_box random_box(rp_random *random)
{
    rp_vec3 centre = yard_random_point(random, rp_random_bool(random) ? 10 : 300);
    rp_vec3 size = yard_random_point(random, rp_random_below(random, 10) == 0 ? 200 : 3);
    return rp_box_around(centre, rp_vec(rp_abs(size.x), rp_abs(size.y), rp_abs(size.z)));
}

static void colliders_are_found_as_by_brute_force_whatever_was_done_to_them(void **state)
{
    enum {
        COUNT = 200
    };
    rp_world *world = yard_open(*state);
    rp_random random = rp_random_seeded(1);
    rp_collider model[COUNT] = {0};
    uint32_t total = 0;
    for (uint32_t round = 0; round < 10000; round++) {
        uint32_t index = rp_random_below(&random, COUNT);
        rp_owner owner = {RP_GROUP_ACTOR + index / 100, index << RP_SLOT_BITS};
        rp_box box = random_box(&random);
        if (round % 4 == 0) {
            rp_collider_remove(world, owner);
            model[index] = (rp_collider){0};
        } else if (round % 4 == 1) {
            rp_collider_move(world, owner, box);
            model[index].box = box;
        } else {
            model[index] = (rp_collider){owner, box, rp_random_below(&random, 8)};
            assert_true(rp_collider_set(world, model[index]));
        }
        box = random_box(&random);
        uint32_t ignored = round % 2 == 0 ? index : rp_random_below(&random, COUNT);
        box = round % 8 == 2 ? model[index].box : box;
        rp_filter filter = {rp_random_below(&random, 8), model[ignored].owner};
        rp_collider found[COUNT];
        uint32_t count = rp_collision_overlaps(world, box, filter, found, COUNT);
        uint32_t expected = 0;
        for (uint32_t i = 0; i < COUNT; i++) {
            if (i != ignored && (model[i].layer & filter.mask) != 0 &&
                rp_box_overlaps(model[i].box, box)) {
                assert_true(expected < count);
                assert_memory_equal(&found[expected++], &model[i], sizeof model[i]);
            }
        }
        assert_int_equal(count, expected);
        total += count;
    }
    assert_true(total > 10000);
}

/* Moves, replaces or removes a collider, or changes its layer. Most moves stay within a slab. */
static void disturb(rp_world *world, rp_random *random, rp_owner owner)
{
    const rp_collider *collider = rp_collider_find(world, owner);
    uint32_t layer = rp_random_below(random, 64);
    uint32_t choice = rp_random_below(random, 40);
    if (collider == NULL || choice == 0) {
        rp_box box = rp_box_around(yard_random_point(random, 4), cube);
        assert_true(rp_collider_set(world, (rp_collider){owner, box, layer}));
    } else if (choice == 1) {
        rp_collider_remove(world, owner);
    } else if (choice == 2) {
        rp_collider_set_layer(world, owner, layer);
    } else {
        rp_vec3 centre = rp_add(rp_box_centre(collider->box), yard_random_point(random, 0.1f));
        centre.y = rp_random_between(random, -4, 4);
        (choice % 2 == 0 ? rp_collider_move : rp_collider_place)(world, owner,
                                                                 rp_box_around(centre, cube));
    }
}

static void shortlist_of_a_neighbourhood_answers_as_the_whole_set_does(void **state)
{
    enum {
        COUNT = 100
    };
    rp_world *world = yard_open(*state);
    const rp__space *space = rp__space_of(world);
    rp_random random = rp_random_seeded(2);
    rp_box box = {0};
    uint32_t total = 0;
    for (uint32_t round = 0; round < 30000; round++) {
        if (round % 50 == 0) {
            rp_body body = {.at = yard_random_point(&random, 3)};
            yard_walk(world, &body, (rp_body_intent){0}, 1);
            box = rp_body_box(&body, &yard_person);
        }
        /* More come as it goes on, until they do not fit on a shortlist. */
        uint32_t in_play = 10 + round * (COUNT - 10) / 30000;
        disturb(world, &random, rp_owner_of(RP_GROUP_GAME, rp_random_below(&random, in_play)));
        rp_filter filter = {rp_random_below(&random, 64) & ~RP__RESTLESS_LAYERS,
                            {RP_GROUP_GAME, rp_random_below(&random, in_play)}};
        rp__region region = rp__region_of(box);
        const rp_collider *expected[COUNT + 1];
        uint32_t count = rp__colliders_within(&space->colliders, &region, &filter, expected);
        assert_int_equal(rp__space_overlaps(space, &box, &filter), count);
        assert_memory_equal(space->solids, expected, count * sizeof(const rp_collider *));
        total += count;
    }
    assert_true(total > 5000);
}

typedef struct answers {
    rp_hit ray, sweep;
    uint32_t blocked;
} answers;

static answers ask(const rp_world *world, rp_vec3 from, rp_vec3 to)
{
    answers result;
    rp_collision_ray(world, from, to, yard_everything, &result.ray);
    rp_collision_sweep(world, from, to, cube, yard_everything, &result.sweep);
    result.blocked = rp_collision_blocked(world, rp_box_around(from, cube), yard_everything);
    return result;
}

/* Brute force is a tree of one leaf, which holds every solid in the scene's order. */
static void tree_answers_as_brute_force_does(void **state)
{
    rp_random random = rp_random_seeded(2);
    test_yard *yard = *state;
    yard_add_clutter(yard, &random, rp_vec(0, 0, 0), 200);
    rp_world *world = yard_open(yard);
    rp__space *space = rp__space_of(world);
    const rp__tree *tree = space->tree;
    uint32_t order[YARD_BRUSHES];
    rp__node leaf = {yard_box(-99, -99, -99, 99, 99, 99), 0,
                     yard->scene.brush_count + yard->scene.triangle_count};
    for (uint32_t i = 0; i < leaf.count; i++) {
        order[i] = i;
    }
    const rp__tree flat = {tree->solids, order, &leaf, 1};
    uint32_t hits = 0;
    for (uint32_t round = 0; round < 4000; round++) {
        rp_vec3 from = yard_random_point(&random, 11);
        rp_vec3 to = rp_add(from, yard_random_point(&random, round % 2 == 0 ? 2 : 20));
        space->tree = tree;
        answers quick = ask(world, from, to);
        space->tree = &flat;
        answers slow = ask(world, from, to);
        assert_memory_equal(&quick, &slow, sizeof quick);
        hits += quick.ray.fraction < 1;
    }
    assert_in_range(hits, 500, 3500);
}

/* Overlap is a different computation from a sweep, and needs no search along a path. */
static void sweep_stops_where_overlap_begins(void **state)
{
    rp_random random = rp_random_seeded(3);
    yard_add_clutter(*state, &random, rp_vec(0, 0, 0), 120);
    rp_world *world = yard_open(*state);
    const rp_vec3 smaller = {0.499f, 0.499f, 0.499f};
    const rp_vec3 larger = {0.51f, 0.51f, 0.51f};
    for (uint32_t round = 0; round < 1500; round++) {
        rp_vec3 from = yard_random_point(&random, 11);
        rp_vec3 to = rp_add(from, yard_random_point(&random, 12));
        if (rp_collision_blocked(world, rp_box_around(from, cube), yard_everything)) {
            continue;
        }
        rp_hit hit;
        if (rp_collision_sweep(world, from, to, cube, yard_everything, &hit)) {
            assert_true(
                rp_collision_blocked(world, rp_box_around(hit.at, larger), yard_everything));
            assert_true(rp_dot(hit.normal, rp_sub(to, from)) < 0);
        }
        for (int i = 0; i <= 40; i++) {
            rp_box box = rp_box_around(rp_lerp(from, hit.at, (float)i / 40), smaller);
            assert_false(rp_collision_blocked(world, box, yard_everything));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        yard_test(ray_names_the_nearest_thing_on_its_layers),
        yard_test(ray_runs_along_a_floor_but_not_through_a_seam),
        yard_test(ramp_is_solid_below_its_diagonal_only),
        yard_test(ties_go_to_the_lower_owner_and_overlaps_come_in_order),
        yard_test(full_set_refuses_a_collider_until_one_is_removed),
        yard_test(colliders_are_found_as_by_brute_force_whatever_was_done_to_them),
        yard_test(shortlist_of_a_neighbourhood_answers_as_the_whole_set_does),
        yard_test(tree_answers_as_brute_force_does),
        yard_test(sweep_stops_where_overlap_begins),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
