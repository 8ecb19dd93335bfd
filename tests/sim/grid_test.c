/* The navigation grid and its flow fields, on scenes built by hand and at random. */
#include "runproof/grid.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum {
    MOST_BRUSHES = 24,
    CELLS = 8192,
    LINK_COST = 16
};

#define BRUSH(x0, y0, z0, x1, y1, z1)                         \
    {                                                         \
        {{x0, y0, z0}, {x1, y1, z1}}, .layer = RP_LAYER_WORLD \
    }

static const rp_body_tuning light = {{0.3f, 0.9f, 0.3f}, 20, .jump_speed = 7, .step_height = 0.4f};
static const rp_gait gaits[] = {{&light, 5}, {0}};

static struct {
    rp_scene scene;
    void *grid;
    void *flows[2];
} memory;

static int allocate(void **unused)
{
    (void)unused;
    memory.grid = malloc(rp_grid_size(CELLS));
    memory.flows[0] = malloc(rp_flow_size(CELLS));
    memory.flows[1] = malloc(rp_flow_size(CELLS));
    return memory.grid == NULL || memory.flows[0] == NULL || memory.flows[1] == NULL;
}

static int release(void **unused)
{
    (void)unused;
    free(memory.grid);
    free(memory.flows[0]);
    free(memory.flows[1]);
    return 0;
}

static const rp_grid *bake(rp_scene scene)
{
    memory.scene = scene;
    assert_in_range(rp_grid_cell_count(&scene), 1, CELLS);
    return rp_grid_bake(memory.grid, &memory.scene, gaits);
}

#define BAKE(list) \
    bake((rp_scene){.brushes = (list), .brush_count = sizeof(list) / sizeof(list)[0]})

static uint32_t cell_at(const rp_grid *grid, float x, float z)
{
    return rp_grid_cell_at(grid, rp_vec(x, 0, z));
}

static bool connects(const rp_grid *grid, const rp_gait *gait, float from_x, float to_x)
{
    rp_flow *flow = rp_flow_start(memory.flows[0], grid, gait);
    rp_flow_aim(flow, cell_at(grid, to_x, 2));
    return rp_flow_distance(flow, cell_at(grid, from_x, 2)) != RP_NOWHERE;
}

static void cell_holds_the_lowest_floor_with_room_to_stand(void **unused)
{
    (void)unused;
    const rp_brush brushes[] = {
        BRUSH(0, 4, 0, 8, 5, 4),    /* a roof */
        BRUSH(2, 0, 0, 3, 4, 4),    /* a wall up to it */
        BRUSH(4, 1, 0, 5, 1.2f, 4), /* a table */
        BRUSH(0, -1, 0, 10, 0, 4),  {{{6, 0, 0}, {8, 1, 4}}, RP_RAMP_PLUS_X, RP_LAYER_WORLD},
    };
    const rp_grid *grid = BAKE(brushes);
    assert_float_equal(grid->cells[cell_at(grid, 1, 2)].floor, 0, 0);
    assert_float_equal(grid->cells[cell_at(grid, 1, 2)].ceiling, 4, 0);
    assert_float_equal(grid->cells[cell_at(grid, 2.5f, 2)].floor, 5, 0);
    assert_float_equal(grid->cells[cell_at(grid, 4.5f, 2)].floor, 1.2f, 0);
    assert_float_equal(grid->cells[cell_at(grid, 6.9f, 2)].floor, 0.5f, 0);
    assert_float_equal(grid->cells[cell_at(grid, 9, 2)].ceiling, RP_NO_HEIGHT, 0);
    assert_int_equal(grid->clearance[cell_at(grid, 1.9f, 2)], 1);
    assert_int_equal(grid->clearance[cell_at(grid, 1.4f, 2)], 3);
    assert_int_equal(cell_at(grid, 11, 2), RP_NOWHERE);
}

static void triangles_make_floors_and_walls(void **unused)
{
    (void)unused;
    const rp_triangle triangles[] = {
        {{0, 0, 0}, {0, 0, 4}, {8, 1, 4}},
        {{0, 0, 0}, {8, 1, 4}, {8, 1, 0}},
        {{4, 0, 0}, {4, 5, 0}, {4, 0, 4}},
        {{4, 5, 4}, {4, 5, 0}, {4, 0, 4}},
    };
    const rp_grid *grid = bake((rp_scene){.triangles = triangles, .triangle_count = 2});
    assert_float_equal(grid->cells[cell_at(grid, 5.9f, 1)].floor, 0.75f, 1e-5f);
    assert_true(connects(grid, gaits, 1, 7));
    assert_false(
        connects(bake((rp_scene){.triangles = triangles, .triangle_count = 4}), gaits, 1, 7));
}

static void gap_is_crossed_only_by_a_body_that_can_clear_it(void **unused)
{
    (void)unused;
    const rp_brush brushes[] = {BRUSH(0, -1, 0, 4, 0, 4), BRUSH(6.5f, -1, 0, 10, 0, 4)};
    const rp_grid *grid = BAKE(brushes);
    assert_true(connects(grid, gaits, 1, 9));
    assert_true(connects(grid, gaits, 9, 1));

    rp_body_tuning weak = light;
    rp_body_tuning heavy = light;
    weak.jump_speed = 4;
    heavy.gravity = 40;
    assert_false(connects(grid, &(rp_gait){&light, 3}, 1, 9));
    assert_false(connects(grid, &(rp_gait){&weak, 5}, 1, 9));
    assert_false(connects(grid, &(rp_gait){&heavy, 5}, 1, 9));

    rp_scene dense = {.has_gravity = true, .gravity = 40, .brushes = brushes, .brush_count = 2};
    assert_false(connects(bake(dense), gaits, 1, 9));
}

static void jump_needs_room_beside_and_above(void **unused)
{
    (void)unused;
    const rp_brush slot[] = {BRUSH(0, -1, 0, 4, 0, 4), BRUSH(6, -1, 0, 10, 0, 4),
                             BRUSH(4.75f, 0, 0, 5.25f, 4, 1.5f),
                             BRUSH(4.75f, 0, 2.5f, 5.25f, 4, 4)};
    rp_body_tuning wide = light;
    wide.half.x = 0.6f;
    assert_true(connects(BAKE(slot), gaits, 1, 9));
    assert_false(connects(BAKE(slot), &(rp_gait){&wide, 5}, 1, 9));

    const rp_brush low[] = {slot[0], slot[1], BRUSH(0, 2.2f, 0, 10, 3, 4)};
    assert_false(connects(BAKE(low), gaits, 1, 9));

    const rp_brush curtain[] = {slot[0], slot[1], BRUSH(4.75f, -9, 0, 5.25f, 9, 4)};
    assert_false(connects(BAKE(curtain), gaits, 1, 9));
}

static void high_ledge_leads_down_and_not_up(void **unused)
{
    (void)unused;
    const rp_brush brushes[] = {BRUSH(0, -1, 0, 10, 0, 4), BRUSH(5, 0, 0, 10, 2, 4)};
    assert_true(connects(BAKE(brushes), gaits, 9, 1));
    assert_false(connects(BAKE(brushes), gaits, 1, 9));
}

/* Two floors with a gap between them, under blocks of all heights. */
static const rp_grid *bake_at_random(rp_random *random, rp_brush brushes[MOST_BRUSHES])
{
    brushes[0] = (rp_brush)BRUSH(0, -1, 0, 7, 0, 12);
    brushes[1] = (rp_brush)BRUSH(8.5f, -1, 0, 16, 0, 12);
    for (uint32_t index = 2; index < MOST_BRUSHES; index++) {
        rp_vec3 at = {rp_random_between(random, 0, 14)};
        at.z = rp_random_between(random, 0, 10);
        rp_vec3 size = {rp_random_between(random, 0.2f, 2)};
        size.y = rp_random_between(random, 0.2f, 2.5f);
        size.z = rp_random_between(random, 0.2f, 2);
        brushes[index] = (rp_brush){{at, rp_add(at, size)}, .layer = RP_LAYER_WORLD};
    }
    return bake((rp_scene){.brushes = brushes, .brush_count = MOST_BRUSHES});
}

static bool shorten(uint32_t *distances, uint32_t cell, uint32_t through, uint32_t cost)
{
    bool shorter = distances[through] != RP_NOWHERE && distances[through] + cost < distances[cell];
    distances[cell] = shorter ? distances[through] + cost : distances[cell];
    return shorter;
}

/* Bellman and Ford's way, for a body that needs a clearance of 2. */
static void measure_slowly(const rp_grid *grid, uint32_t goal, uint32_t *distances)
{
    memset(distances, 0xff, CELLS * sizeof *distances);
    distances[goal] = 0;
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t cell = 0; cell < grid->columns * grid->rows; cell++) {
            uint32_t sides[] = {cell - 1, cell + 1, cell - grid->columns, cell + grid->columns};
            for (int side = 0; side < 4 && grid->clearance[cell] >= 2; side++) {
                changed |= shorten(distances, cell, sides[side], 1);
            }
        }
        for (const rp_jump_link *link = grid->links; link < grid->links + grid->link_count;
             link++) {
            uint32_t along = (uint32_t)(link->z * (int32_t)grid->columns + link->x);
            changed |= shorten(distances, link->from - along, link->to + along, LINK_COST);
        }
    }
}

static uint32_t any_roomy_cell(const rp_grid *grid, rp_random *random)
{
    uint32_t cell = 0;
    while (grid->clearance[cell] < 2) {
        cell = rp_random_below(random, grid->columns * grid->rows);
    }
    return cell;
}

static void field_that_stops_early_answers_as_a_whole_one_does(void **unused)
{
    (void)unused;
    static uint32_t expected[CELLS];
    rp_random random = rp_random_seeded(11);
    uint32_t jumps = 0;
    for (int round = 0; round < 20; round++) {
        rp_brush brushes[MOST_BRUSHES];
        const rp_grid *grid = bake_at_random(&random, brushes);
        uint32_t goal = any_roomy_cell(grid, &random);
        measure_slowly(grid, goal, expected);

        rp_flow *whole = rp_flow_start(memory.flows[0], grid, gaits);
        rp_flow_aim(whole, goal);
        for (uint32_t cell = 0; cell < grid->columns * grid->rows; cell++) {
            assert_true(grid->clearance[cell] < 2 ||
                        rp_flow_distance(whole, cell) == expected[cell]);
        }

        rp_flow *lazy = rp_flow_start(memory.flows[1], grid, gaits);
        for (int probe = 0; probe < 150; probe++) {
            rp_vec3 feet = rp_grid_cell_centre(grid, any_roomy_cell(grid, &random));
            rp_vec3 target = rp_grid_cell_centre(grid, goal);
            rp_heading headings[2];
            feet.x += rp_random_between(&random, -0.4f, 0.4f);
            rp_flow_aim(lazy, RP_NOWHERE);
            rp_flow_aim(lazy, goal);
            assert_int_equal(rp_flow_steer(lazy, feet, target, &headings[0]),
                             rp_flow_steer(whole, feet, target, &headings[1]));
            assert_true(headings[0].x == headings[1].x && headings[0].z == headings[1].z &&
                        headings[0].jump == headings[1].jump);
            jumps += headings[0].jump;
        }
    }
    assert_true(jumps > 0);
}

/* So many searches that what each leaves behind has to be cleared several times. */
static void field_that_is_aimed_again_and_again_answers_as_a_new_one_does(void **unused)
{
    (void)unused;
    rp_random random = rp_random_seeded(12);
    rp_brush brushes[MOST_BRUSHES];
    const rp_grid *grid = bake_at_random(&random, brushes);
    rp_flow *used = rp_flow_start(memory.flows[0], grid, gaits);
    for (int round = 0; round < 1000; round++) {
        rp_flow *fresh = rp_flow_start(memory.flows[1], grid, gaits);
        uint32_t goal = any_roomy_cell(grid, &random);
        uint32_t cell = any_roomy_cell(grid, &random);
        rp_flow_aim(used, goal);
        rp_flow_aim(fresh, goal);
        assert_int_equal(rp_flow_distance(used, cell), rp_flow_distance(fresh, cell));
    }
}

static void order_of_brushes_changes_no_cell(void **unused)
{
    (void)unused;
    static rp_cell before[CELLS];
    rp_random random = rp_random_seeded(5);
    rp_brush brushes[MOST_BRUSHES];
    rp_brush reversed[MOST_BRUSHES];
    const rp_grid *grid = bake_at_random(&random, brushes);
    size_t size = grid->columns * grid->rows * sizeof(rp_cell);
    memcpy(before, grid->cells, size);
    for (uint32_t index = 0; index < MOST_BRUSHES; index++) {
        reversed[index] = brushes[MOST_BRUSHES - 1 - index];
    }
    assert_memory_equal(BAKE(reversed)->cells, before, size);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cell_holds_the_lowest_floor_with_room_to_stand),
        cmocka_unit_test(triangles_make_floors_and_walls),
        cmocka_unit_test(gap_is_crossed_only_by_a_body_that_can_clear_it),
        cmocka_unit_test(jump_needs_room_beside_and_above),
        cmocka_unit_test(high_ledge_leads_down_and_not_up),
        cmocka_unit_test(field_that_stops_early_answers_as_a_whole_one_does),
        cmocka_unit_test(field_that_is_aimed_again_and_again_answers_as_a_new_one_does),
        cmocka_unit_test(order_of_brushes_changes_no_cell),
    };
    return cmocka_run_group_tests(tests, allocate, release);
}
