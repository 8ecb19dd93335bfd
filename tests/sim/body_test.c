/* How the character body moves among brushes, meshes and movers. */
#include "tests/support/yard.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define CLOSE 1e-3

static const rp_body_intent idle = {0};
static const rp_body_intent jump = {.jump = true};
static const rp_owner player = {RP_GROUP_PLAYER, 0};
static const rp_owner mover = {RP_GROUP_MECHANISM, 7};

static rp_body_intent going(float x, float z)
{
    return (rp_body_intent){.x = x, .z = z};
}

static float feet_of(const rp_body *body)
{
    return body->at.y - 0.9f;
}

/* A person who has had one step to find the ground. */
static rp_body person_at(rp_world *world, float x, float y, float z)
{
    rp_body body = rp_body_standing(&yard_person, rp_vec(x, y, z));
    assert_true(rp_body_attach(world, &body, &yard_person, player));
    yard_walk(world, &body, idle, 1);
    return body;
}

static void falling_body_lands_exactly_on_the_floor_and_stays_put(void **state)
{
    yard_add_brush(*state, yard_box(-5, -1, -5, 5, 0, 5))->surface = 3;
    rp_world *world = yard_open(*state);
    rp_body body = rp_body_standing(&yard_person, rp_vec(0, 2.4f, 0));
    /* 2.4 m takes sqrt(2 * 2.4 / 20) s, which is 29.4 steps. */
    assert_false(yard_walk(world, &body, idle, 29).landed);
    rp_body_report report = yard_walk(world, &body, idle, 1);
    assert_true(report.landed);
    assert_near(report.impact, 10, CLOSE);
    assert_true(rp_owner_equals(report.ground, rp_owner_of(RP_GROUP_BRUSH, 0)));
    assert_int_equal(report.surface, 3);
    assert_near(feet_of(&body), 0, 1e-6);
    rp_body rested = body;
    assert_false(yard_walk(world, &body, idle, 100).landed);
    assert_near(body.at.y, rested.at.y, 1e-6);
}

static void jump_follows_the_parabola_until_a_ceiling_stops_it(void **state)
{
    yard_add_floor(*state);
    yard_add_brush(*state, yard_box(5, 2.3f, -5, 15, 3, 5));
    rp_world *world = yard_open(*state);
    rp_body body = person_at(world, 0, 0, 0);
    assert_true(yard_walk(world, &body, jump, 1).jumped);
    yard_walk(world, &body, idle, 20);
    assert_near(feet_of(&body), 7.0 * 7.0 / (2 * 20), CLOSE);

    body = person_at(world, 10, 0, 0);
    yard_walk(world, &body, jump, 1);
    assert_int_equal(yard_walk(world, &body, idle, 4).ceiling.id, 1);
    assert_near(feet_of(&body), 0.5, CLOSE);
    assert_near(body.velocity.y, 0, 0);
}

static void body_glides_over_the_seams_of_floors_and_walls(void **state)
{
    /* From each side, so that the order of the brushes helps in neither. */
    for (int i = -20; i < 20; i++) {
        float at = (float)i;
        yard_add_brush(*state, yard_box(-5, -1, at, 5, 0, at + 1));
        yard_add_brush(*state, yard_box(1, 0, at, 2, 3, at + 1));
        yard_add_quad(*state, rp_vec(-1, 0, at), rp_vec(-1, 3, at), rp_vec(-1, 3, at + 1),
                      rp_vec(-1, 0, at + 1));
    }
    rp_world *world = yard_open(*state);
    for (int way = 0; way < 4; way++) {
        float x = way & 1 ? 1 : -1;
        float z = way & 2 ? 1 : -1;
        rp_body body = person_at(world, 0.65f * x, 0, -0.35f * z);
        rp_body_report report = yard_walk(world, &body, going(3.75f * x, 3.75f * z), 240);
        assert_near(body.at.x, 0.65 * x, CLOSE);
        assert_near(body.at.z, 14.65 * z, CLOSE);
        assert_near(body.velocity.x, 0, CLOSE);
        assert_near(body.velocity.z, 3.75 * z, CLOSE);
        assert_int_equal(report.wall.group, x > 0 ? RP_GROUP_BRUSH : RP_GROUP_TRIANGLE);
    }
}

static void body_comes_to_rest_in_a_corner(void **state)
{
    yard_add_floor(*state);
    yard_add_brush(*state, yard_box(2, 0, -5, 3, 3, 5));
    yard_add_brush(*state, yard_box(-5, 0, 3, 5, 3, 4));
    rp_world *world = yard_open(*state);
    rp_body body = person_at(world, 0, 0, 0);
    yard_walk(world, &body, going(4, 3), 90);
    assert_near(body.at.x, 1.65, CLOSE);
    assert_near(body.at.z, 2.65, CLOSE);
    assert_near(rp_length(body.velocity), 0, 0);
}

static void body_takes_stairs_at_any_pace_but_not_a_ledge(void **state)
{
    yard_add_floor(*state);
    for (int i = 1; i <= 4; i++) {
        yard_add_brush(*state, yard_box((float)i, 0, -2, 9, 0.4f * (float)i, 2));
    }
    yard_add_brush(*state, yard_box(6, 0, -2, 9, 1.6f + 0.42f, 2));
    rp_world *world = yard_open(*state);
    const float speeds[] = {0.05f, 5, 20};
    for (int i = 0; i < 3; i++) {
        rp_body body = person_at(world, 0, 0, 0);
        yard_walk(world, &body, going(speeds[i], 0), (uint32_t)(7 * 60 / speeds[i]));
        assert_near(body.at.x, 5.65, CLOSE);
        assert_near(feet_of(&body), 1.6, CLOSE);
        while (body.at.x > 0) {
            yard_walk(world, &body, going(-speeds[i], 0), 1);
            assert_true(body.grounded);
        }
        assert_near(feet_of(&body), 0, CLOSE);
    }
}

/* 4 m long and `rise` high, going up from 2 m out: ramps on all four sides, and a mesh at z = 20.
 */
static rp_world *open_slopes(test_yard *yard, float rise)
{
    yard_add_floor(yard);
    yard_add_brush(yard, yard_box(2, 0, -1, 6, rise, 1))->ramp = RP_RAMP_PLUS_X;
    yard_add_brush(yard, yard_box(-6, 0, -1, -2, rise, 1))->ramp = RP_RAMP_MINUS_X;
    yard_add_brush(yard, yard_box(-1, 0, 2, 1, rise, 6))->ramp = RP_RAMP_PLUS_Z;
    yard_add_brush(yard, yard_box(-1, 0, -6, 1, rise, -2))->ramp = RP_RAMP_MINUS_Z;
    yard_add_quad(yard, rp_vec(2, 0, 19), rp_vec(2, 0, 21), rp_vec(6, rise, 21),
                  rp_vec(6, rise, 19));
    return yard_open(yard);
}

static const rp_vec3 uphill[] = {{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}, {1, 0, 0}};

static void body_walks_up_and_down_45_degrees_without_slowing_or_slipping(void **state)
{
    rp_world *world = open_slopes(*state, 4);
    for (int i = 0; i < 5; i++) {
        rp_body body = person_at(world, 0, 0, i == 4 ? 20 : 0);
        yard_walk(world, &body, going(5 * uphill[i].x, 5 * uphill[i].z), 60);
        yard_walk(world, &body, idle, 60);
        assert_near(rp_dot(body.at, uphill[i]), 5, CLOSE);
        assert_near(feet_of(&body), 3.35, CLOSE);
        for (int step = 0; step < 60; step++) {
            yard_walk(world, &body, going(-5 * uphill[i].x, -5 * uphill[i].z), 1);
            assert_true(body.grounded);
        }
        assert_near(feet_of(&body), 0, CLOSE);
    }
}

static void steep_slope_is_a_wall_that_no_jumping_climbs(void **state)
{
    rp_world *world = open_slopes(*state, 5);
    for (int i = 0; i < 5; i++) {
        rp_body body = person_at(world, 0, 0, i == 4 ? 20 : 0);
        rp_body_intent intent = {5 * uphill[i].x, 5 * uphill[i].z, .jump = true};
        for (int step = 0; step < 300; step++) {
            yard_walk(world, &body, intent, 1);
            assert_true(feet_of(&body) < 1.23f);
        }
        intent.jump = false;
        yard_walk(world, &body, intent, 120);
        assert_true(body.grounded);
        assert_near(rp_dot(body.at, uphill[i]), 1.65, 0.01);
    }
}

static void body_wedged_between_steep_slopes_can_jump_out(void **state)
{
    yard_add_brush(*state, yard_box(0, 0, -5, 2, 4, 5))->ramp = RP_RAMP_PLUS_X;
    yard_add_brush(*state, yard_box(-2, 0, -5, 0, 4, 5))->ramp = RP_RAMP_MINUS_X;
    rp_world *world = yard_open(*state);
    rp_body body = person_at(world, 1, 5, 0);
    yard_walk(world, &body, idle, 120);
    assert_near(feet_of(&body), 0.7, 0.01);
    assert_true(yard_walk(world, &body, jump, 1).jumped);
}

static void coyote_time_allows_one_jump_for_six_steps_past_a_ledge(void **state)
{
    yard_add_brush(*state, yard_box(-5, -1, -5, 0, 0, 5));
    rp_world *world = yard_open(*state);
    for (uint32_t waited = 0; waited < 9; waited++) {
        rp_body body = person_at(world, -1, 0, 0);
        while (body.grounded) {
            yard_walk(world, &body, going(5, 0), 1);
        }
        yard_walk(world, &body, idle, waited);
        assert_int_equal(yard_walk(world, &body, jump, 1).jumped, waited < 6);
        assert_false(yard_walk(world, &body, jump, 1).jumped);
    }
}

static void jump_pressed_up_to_six_steps_early_happens_on_landing(void **state)
{
    yard_add_floor(*state);
    rp_world *world = yard_open(*state);
    for (uint32_t early = 1; early < 10; early++) {
        /* It lands in step 30, and can jump in step 31. */
        rp_body body = rp_body_standing(&yard_person, rp_vec(0, 2.4f, 0));
        yard_walk(world, &body, idle, 30 - early);
        yard_walk(world, &body, jump, 1);
        assert_int_equal(yard_walk(world, &body, idle, early).jumped, early <= 6);
    }
}

static void one_way_platform_is_passed_from_below_stood_on_and_dropped_through(void **state)
{
    yard_add_floor(*state);
    yard_add_brush(*state, yard_box(1, 0.7f, -2, 5, 1, 2))->layer = RP_LAYER_ONE_WAY;
    rp_world *world = yard_open(*state);
    rp_body body = person_at(world, 0, 0, 0);
    yard_walk(world, &body, going(3, 0), 60);
    assert_near(body.at.x, 3, CLOSE);
    assert_near(feet_of(&body), 0, CLOSE);
    yard_walk(world, &body, jump, 1);
    yard_walk(world, &body, idle, 60);
    assert_near(feet_of(&body), 1, CLOSE);
    yard_walk(world, &body, (rp_body_intent){.drop = true}, 1);
    yard_walk(world, &body, idle, 60);
    assert_near(feet_of(&body), 0, CLOSE);
}

static void fastest_body_stops_at_the_thinnest_wall(void **state)
{
    yard_add_floor(*state);
    yard_add_brush(*state, yard_box(20, 0, -5, 20.001f, 5, 5));
    yard_add_quad(*state, rp_vec(-20, 0, -5), rp_vec(-20, 5, -5), rp_vec(-20, 5, 5),
                  rp_vec(-20, 0, 5));
    rp_world *world = yard_open(*state);
    rp_body body = person_at(world, 0, 0, 0);
    yard_walk(world, &body, going(INFINITY, 0), 5);
    assert_near(body.at.x, 19.65, CLOSE);
    yard_walk(world, &body, going(-INFINITY, 0), 5);
    assert_near(body.at.x, -19.65, CLOSE);
}

static void body_on_ice_gains_and_loses_speed_gradually(void **state)
{
    yard_add_floor(*state);
    rp_world *world = yard_open(*state);
    rp_body body = person_at(world, 0, 0, 0);
    yard_walk(world, &body, (rp_body_intent){3, 4, .acceleration = 2}, 60);
    assert_near(body.velocity.x, 1.2, CLOSE);
    assert_near(body.velocity.z, 1.6, CLOSE);
    yard_walk(world, &body, (rp_body_intent){.acceleration = 2}, 61);
    assert_near(rp_length(body.velocity), 0, 0);
}

static void bodies_stop_each_other_and_part_when_they_overlap(void **state)
{
    yard_add_floor(*state);
    rp_world *world = yard_open(*state);
    rp_body other = rp_body_standing(&yard_person, rp_vec(2, 0, 0));
    rp_body_attach(world, &other, &yard_person, rp_owner_of(RP_GROUP_ACTOR, 9));
    rp_body body = person_at(world, 0, 0, 0);
    assert_int_equal(yard_walk(world, &body, going(5, 0), 60).wall.id, 9);
    assert_near(body.at.x, 1.3, CLOSE);
    body = person_at(world, 2.1f, 0, 0);
    assert_near(body.at.x, 2.7, CLOSE);
    body = person_at(world, 9, -0.3f, 0);
    assert_near(feet_of(&body), 0, CLOSE);
}

/* Moves the mover as a door would, waiting while it is obstructed, and steps the body. */
static void run_mover(rp_world *world, rp_body *body, rp_vec3 delta, uint32_t steps, bool waits)
{
    for (uint32_t i = 0; i < steps; i++) {
        rp_box box = rp_collider_find(world, mover)->box;
        box = (rp_box){rp_add(box.min, delta), rp_add(box.max, delta)};
        if (!waits || !rp_collider_obstructed(world, mover, box, RP_LAYER_PLAYER)) {
            rp_collider_move(world, mover, box);
        }
        yard_walk(world, body, idle, 1);
    }
}

static void mover_carries_its_rider_in_every_direction_and_only_while_it_moves(void **state)
{
    rp_world *world = yard_open(*state);
    const rp_vec3 deltas[] = {{0.03f, 0, 0}, {0, 0.03f, 0}, {0, -0.03f, 0}, {3, -2, 1}, {0, 3, 0}};
    for (int i = 0; i < 5; i++) {
        rp_collider_set(world, (rp_collider){mover, yard_box(-1, -0.2f, -1, 1, 0, 1), 1});
        rp_body body = person_at(world, 0, 0, 0);
        run_mover(world, &body, deltas[i], 50, true);
        assert_true(rp_owner_equals(yard_walk(world, &body, idle, 5).ground, mover));
        assert_near(rp_length(rp_sub(rp_body_feet(&body, &yard_person), rp_scale(deltas[i], 50))),
                    0, CLOSE);
    }
}

static void lift_waits_rather_than_crush_its_rider(void **state)
{
    yard_add_brush(*state, yard_box(-5, 3, -5, 5, 4, 5));
    rp_world *world = yard_open(*state);
    rp_collider_set(world, (rp_collider){mover, yard_box(-1, -0.2f, -1, 1, 0, 1), 1});
    rp_body body = person_at(world, 0, 0, 0);
    run_mover(world, &body, rp_vec(0, 0.07f, 0), 50, true);
    assert_near(feet_of(&body), 17 * 0.07, CLOSE);
}

static void door_waits_for_a_body_or_pushes_it_but_never_through_a_wall(void **state)
{
    yard_add_floor(*state);
    yard_add_brush(*state, yard_box(4, 0, -5, 4.1f, 5, 5));
    rp_world *world = yard_open(*state);
    rp_collider_set(world, (rp_collider){mover, yard_box(-3, 0, -1, -2, 3, 1), 1});
    rp_body body = person_at(world, 0, 0, 0);
    run_mover(world, &body, rp_vec(0.1f, 0, 0), 50, true);
    assert_near(body.at.x, 0, 0);
    assert_near(rp_collider_find(world, mover)->box.max.x, -0.4, CLOSE);
    run_mover(world, &body, rp_vec(0.1f, 0, 0), 20, false);
    assert_near(body.at.x, 1.95, CLOSE);
    for (int i = 0; i < 50; i++) {
        run_mover(world, &body, rp_vec(0.1f, 0, 0), 1, false);
        assert_true(body.at.x < 3.65f + RP_SKIN);
    }
}

/* Two slabs, with a seam along X = 0 and their outer edges at 40. */
static rp_world *open_paved_yard(test_yard *yard, float top)
{
    yard_add_brush(yard, yard_box(-40, -2, -40, 0, top, 40));
    yard_add_brush(yard, yard_box(0, -2, -40, 40, top, 40));
    return yard_open(yard);
}

/* This and the next expect what release 1.0.0 gives, since a digest sees every bit. */
static void height_of_negative_zero_lasts_on_a_seam_or_an_edge(void **state)
{
    rp_world *world = open_paved_yard(*state, -0.9f);
    const float places[] = {0, 40.1f, 20};
    for (int i = 0; i < 3; i++) {
        rp_body body = {.at = {places[i], -0.0f, 0}, .grounded = true};
        yard_walk(world, &body, idle, 1);
        assert_true(body.grounded && body.at.y == 0);
        assert_int_equal(signbit(body.at.y) != 0, i < 2);
    }
}

static void speed_rounded_past_the_limit_is_taken_back_on_a_seam(void **state)
{
    rp_world *world = open_paved_yard(*state, 0);
    /* 1000 minus this wish needs rounding, so adding the difference back overshoots. */
    const rp_body_intent turning = {.x = -24.000183f, .acceleration = 1e-6f};
    const float places[] = {-1000.0f / 60, 20};
    for (int i = 0; i < 2; i++) {
        rp_body body = {{places[i], 0.9f, 0}, {RP_BODY_MAX_SPEED, 0, 0}, true};
        yard_walk(world, &body, turning, 1);
        assert_int_equal(body.velocity.x > RP_BODY_MAX_SPEED, i == 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        yard_test(falling_body_lands_exactly_on_the_floor_and_stays_put),
        yard_test(jump_follows_the_parabola_until_a_ceiling_stops_it),
        yard_test(body_glides_over_the_seams_of_floors_and_walls),
        yard_test(body_comes_to_rest_in_a_corner),
        yard_test(body_takes_stairs_at_any_pace_but_not_a_ledge),
        yard_test(body_walks_up_and_down_45_degrees_without_slowing_or_slipping),
        yard_test(steep_slope_is_a_wall_that_no_jumping_climbs),
        yard_test(body_wedged_between_steep_slopes_can_jump_out),
        yard_test(coyote_time_allows_one_jump_for_six_steps_past_a_ledge),
        yard_test(jump_pressed_up_to_six_steps_early_happens_on_landing),
        yard_test(one_way_platform_is_passed_from_below_stood_on_and_dropped_through),
        yard_test(fastest_body_stops_at_the_thinnest_wall),
        yard_test(body_on_ice_gains_and_loses_speed_gradually),
        yard_test(bodies_stop_each_other_and_part_when_they_overlap),
        yard_test(mover_carries_its_rider_in_every_direction_and_only_while_it_moves),
        yard_test(lift_waits_rather_than_crush_its_rider),
        yard_test(door_waits_for_a_body_or_pushes_it_but_never_through_a_wall),
        yard_test(height_of_negative_zero_lasts_on_a_seam_or_an_edge),
        yard_test(speed_rounded_past_the_limit_is_taken_back_on_a_seam),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
