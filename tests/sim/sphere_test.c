/* The sphere body. */
#include "runproof/sphere.h"
#include "tests/support/yard.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define RADIUS 0.4f
#define CLOSE 0.005

static bool move(const rp_world *world, rp_sphere *sphere, float x, float z)
{
    return rp_sphere_move(world, sphere, RADIUS, rp_vec(x, 0, z), yard_everything);
}

static void sphere_slides_along_walls_of_either_kind_however_far_it_moves(void **state)
{
    yard_add_floor(*state);
    yard_add_brush(*state, yard_box(2, 0, -30, 2.01f, 3, 30));
    yard_add_quad(*state, rp_vec(-2, 0, -30), rp_vec(-2, 3, -30), rp_vec(-2, 3, 30),
                  rp_vec(-2, 0, 30));
    rp_world *world = yard_open(*state);
    rp_sphere sphere = {{0, RADIUS, 0}};
    assert_true(move(world, &sphere, 10, 5));
    assert_near(sphere.at.x, 1.6, CLOSE);
    assert_near(sphere.at.z, 5, CLOSE);
    assert_true(move(world, &sphere, -10, -8));
    assert_near(sphere.at.x, -1.6, CLOSE);
    assert_near(sphere.at.z, -3, CLOSE);
}

static void sphere_takes_a_step_of_30_centimetres_and_no_more(void **state)
{
    yard_add_floor(*state);
    yard_add_brush(*state, yard_box(1, 0, -2, 9, 0.3f, 2));
    yard_add_brush(*state, yard_box(4, 0, -2, 9, 0.7f, 2));
    rp_world *world = yard_open(*state);
    rp_sphere sphere = {{0, RADIUS, 0}};
    assert_true(move(world, &sphere, 6, 0));
    assert_near(sphere.at.x, 3.6, CLOSE);
    assert_near(sphere.at.y, 0.3 + RADIUS, CLOSE);
    assert_true(move(world, &sphere, -4, 0));
    assert_near(sphere.at.y, RADIUS, CLOSE);
}

static void sphere_climbs_a_gentle_slope_and_is_pushed_off_a_steep_one(void **state)
{
    yard_add_floor(*state);
    yard_add_brush(*state, yard_box(1, 0, -2, 5, 3, 2))->ramp = RP_RAMP_PLUS_X;
    yard_add_brush(*state, yard_box(-5, 0, -2, -1, 5, 2))->ramp = RP_RAMP_MINUS_X;
    rp_world *world = yard_open(*state);
    rp_sphere sphere = {{0, RADIUS, 0}};
    assert_true(move(world, &sphere, 3, 0));
    assert_near(sphere.at.y, 1.5 + RADIUS, CLOSE);
    move(world, &sphere, -8, 0);
    assert_true(sphere.at.x > -1);
    assert_near(sphere.at.y, RADIUS, CLOSE);
}

static void sphere_refuses_to_leave_the_ground_unless_it_has_noclip(void **state)
{
    yard_add_quad(*state, rp_vec(-1, 0, -1), rp_vec(-1, 0, 1), rp_vec(1, 0, 1), rp_vec(1, 0, -1));
    yard_add_brush(*state, yard_box(1, -1, -1, 5, -0.4f, 1));
    rp_world *world = yard_open(*state);
    rp_sphere sphere = {{0.95f, RADIUS, 0}};
    assert_false(move(world, &sphere, 0.1f, 0));
    assert_near(sphere.at.x, 0.95f, 0);
    sphere.noclip = true;
    assert_true(rp_sphere_move(world, &sphere, RADIUS, rp_vec(2, -1, 0), yard_everything));
    assert_near(sphere.at.x, 2.95, CLOSE);
    assert_near(sphere.at.y, RADIUS - 1, CLOSE);
}

static void game_can_keep_a_sphere_in_its_state(void **unused)
{
    (void)unused;
    typedef struct walker {
        rp_sphere ball;
    } walker;
    const rp_field sections[] = {RP_STRUCT(walker, ball, rp_sphere_fields), {0}};
    assert_true(rp_game_check(&(rp_game){"walker", "1", 60, sizeof(walker), sections}, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        yard_test(sphere_slides_along_walls_of_either_kind_however_far_it_moves),
        yard_test(sphere_takes_a_step_of_30_centimetres_and_no_more),
        yard_test(sphere_climbs_a_gentle_slope_and_is_pushed_off_a_steep_one),
        yard_test(sphere_refuses_to_leave_the_ground_unless_it_has_noclip),
        cmocka_unit_test(game_can_keep_a_sphere_in_its_state),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
