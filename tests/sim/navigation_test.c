/* Navigation and the automap as a game sees them, and what `level check` says of a grid. */
#include "tests/support/delver.h"

#include "runproof/automap.h"

#include <stdio.h>
#include <string.h>

/* Across the hall, 3 m in front of the player, but for a doorway. */
#define WALL_WITH_WAY_ROUND "{'at':[-3,2,-3],'size':[24,4,0.5]}"
#define WALL_WITH_DOORWAY(width, centre)                                   \
    "{'at':[-" #centre ",2,-3],'size':[" #width ",4,0.5]},{'at':[" #centre \
    ",2,-3],'size':[" #width ",4,0.5]}"
#define DOOR \
    ",{'type':'door','name':'door','at':[0,2,-3],'size':[2,4,0.4],'travel':[0,4,0],'wait':0}"

/* The player's floor ends at Z = -2, and the next begins 2.5 m on. */
#define GAP "{'at':[0,-0.5,1],'size':[8,1,6]},{'at':[0,-0.5,-8.5],'size':[8,1,8]}"

static bool is_seen(const rp_world *world, float x, float z)
{
    return rp_automap_is_seen(world, rp_grid_cell_at(rp_navigation_grid(world), rp_vec(x, 0, z)));
}

static void monster_finds_its_way_round_a_wall(void **unused)
{
    (void)unused;
    rp_world *world =
        delver_start(SCENE(HALL_FLOOR "," WALL_WITH_WAY_ROUND, MONSTER("runner", 0, -8, SPARRING)));
    delver_play(world, 330, WAIT);
    assert_true(delver_distance(world, delver_find(world, "runner")) < 1.5f);
}

static void without_navigation_a_monster_walks_straight(void **unused)
{
    (void)unused;
    static const rp_collision_options collision = {1024};
    static const rp_use modules[] = {
        {&rp_collision_module, &collision}, {&rp_actor_module, &delve_actor_options}, {0}};
    static const rp_system systems[] = {{"actors", rp_actors_step}, {0}};
    static rp_game game;
    game = delve_game;
    game.modules = modules;
    game.systems = systems;

    rp_world *world = delver_start_game(
        &game, SCENE(HALL_FLOOR "," WALL_WITH_WAY_ROUND, MONSTER("runner", 0, -8, SPARRING)));
    delver_play(world, 330, WAIT);
    assert_float_equal(delver_find(world, "runner")->body.at.x, 0, 0.01f);
    assert_float_equal(delver_find(world, "runner")->body.at.z, -3.55f, 0.01f);
}

static void light_monster_jumps_a_gap_that_the_heavy_one_is_never_sent_over(void **unused)
{
    (void)unused;
    rp_world *world = delver_start(
        SCENE(GAP, MONSTER("runner", -3, -11, SPARRING) MONSTER("tank", 2, -9, SPARRING)
                       MONSTER("shooter", 0, -9, SPARRING) MONSTER("rat", 3.5, -7, SPARRING)));
    delver_play(world, 600, WAIT);
    assert_true(delver_distance(world, delver_find(world, "runner")) < 1.5f);
    for (const char *const *kind = (const char *const[]){"tank", "shooter", "rat", NULL};
         *kind != NULL; kind++) {
        const rp_actor *actor = delver_find(world, *kind);
        assert_true(actor->body.at.z < -4.2f && actor->body.at.z > -6.5f && actor->body.at.y > 0);
    }
}

static void monster_jumps_onto_a_ledge_and_drops_off_one(void **unused)
{
    (void)unused;
    rp_world *world = delver_start(SCENE(HALL_FLOOR ",{'at':[0,0.5,-5],'size':[30,1,3]}",
                                         MONSTER("runner", 3, -11, SPARRING)));
    delver_play(world, 240, WAIT);
    assert_true(delver_distance(world, delver_find(world, "runner")) < 1.5f);
}

static void wide_monster_takes_the_long_way_past_a_narrow_door(void **unused)
{
    (void)unused;
    rp_world *world = delver_start(
        SCENE(HALL_FLOOR "," WALL_WITH_DOORWAY(6, 3.5), MONSTER("tank", 0, -6, SPARRING)));
    delver_play(world, 600, WAIT);
    assert_true(delver_distance(world, delver_find(world, "tank")) < 2);
}

static void automap_reveals_a_disc_and_stops_at_walls_and_closed_doors(void **unused)
{
    (void)unused;
    rp_world *world = delver_start(SCENE(HALL_FLOOR "," WALL_WITH_DOORWAY(14, 8), DOOR));
    delver_play(world, 1, WAIT);
    assert_true(is_seen(world, 5.5f, 0) && is_seen(world, -4, 4) && is_seen(world, 0, -2.5f));
    assert_false(is_seen(world, 6.6f, 0) || is_seen(world, 5, 5));
    assert_false(is_seen(world, 0, -4) || is_seen(world, 3, -4));

    rp_mechanism_activate(world, rp_scene_find(world->scene, "door"), (rp_visitor){0});
    delver_play(world, 120, WAIT);
    assert_true(is_seen(world, 0, -4) && is_seen(world, 3, -4));
}

/* The flood a cell at a time, over the cells that the disc reaches into. Reached cells get `mark`.
 */
static void flood_slowly(const rp_grid *grid, uint32_t start, float radius, uint8_t *marks,
                         uint8_t mark)
{
    const rp_vec3 centre = rp_grid_cell_centre(grid, start);
    uint32_t *queue = test_calloc((size_t)grid->columns * grid->rows, sizeof *queue);
    uint32_t count = 0;
    queue[count++] = start;
    marks[start] = mark;
    for (uint32_t head = 0; head < count; head++) {
        uint32_t from = queue[head];
        const uint32_t beside[] = {from - 1, from + 1, from - grid->columns, from + grid->columns};
        for (const uint32_t *cell = beside; cell < beside + 4; cell++) {
            rp_vec3 away = rp_sub(rp_grid_cell_centre(grid, *cell), centre);
            float half = sqrtf(rp_max(radius * radius - away.z * away.z, 0));
            bool is_in_disc = rp_abs(away.z) < radius + RP_CELL_SIZE / 2 &&
                              rp_abs(away.x) < half + RP_CELL_SIZE / 2;
            float floor = grid->cells[from].floor;
            bool is_passable =
                grid->cells[*cell].ceiling > floor && grid->cells[*cell].floor <= floor + 1;
            if (marks[*cell] != mark && is_in_disc && is_passable) {
                marks[*cell] = mark;
                queue[count++] = *cell;
            }
        }
    }
    test_free(queue);
}

/* A floor 40 m square, with low roofs and with blocks that can be seen over or only down from. */
static rp_world *start_among_blocks(rp_random *random)
{
    static char blocks[8000];
    static char level[9000];
    size_t size = 0;
    for (int block = 0; block < 120; block++) {
        rp_vec3 at = {rp_random_between(random, 2, 19), block % 8 == 0 ? 3 : 0,
                      rp_random_between(random, -19, 19)};
        size += (size_t)snprintf(
            blocks + size, sizeof blocks - size, ",{'at':[%.2f,%.2f,%.2f],'size':[%d,%d,%d]}",
            block % 2 == 0 ? at.x : -at.x, at.y, at.z, 1 + block % 3, 1 + block % 7, 1 + block % 5);
    }
    snprintf(level, sizeof level, SCENE("{'at':[0,-0.5,0],'size':[40,1,40]}%s", ""), blocks);
    return delver_start(level);
}

static void automap_floods_as_one_that_goes_cell_by_cell(void **unused)
{
    (void)unused;
    rp_random random = rp_random_seeded(1);
    rp_world *world = start_among_blocks(&random);
    const rp_grid *grid = rp_navigation_grid(world);
    const uint32_t cells = grid->columns * grid->rows;
    uint8_t *marks = test_calloc(cells, sizeof *marks);
    for (uint8_t flood = 0; flood < 120; flood++) {
        if (flood % 3 == 0) {
            rp_world_begin(world, 1);
            memset(marks, 0, cells);
        }
        rp_vec3 feet = {rp_random_between(&random, -19.9f, 19.9f), 9,
                        rp_random_between(&random, -19.9f, 19.9f)};
        float radius = (float)(1 + rp_random_below(&random, flood % 2 == 0 ? 8 : 30));
        rp_automap_reveal(world, feet, radius);
        flood_slowly(grid, rp_grid_cell_at(grid, feet), radius, marks, flood + 1);
        for (uint32_t cell = 0; cell < cells; cell++) {
            assert_int_equal(rp_automap_is_seen(world, cell), marks[cell] != 0);
        }
    }
    test_free(marks);
}

static void map_pickup_reveals_all_that_is_reachable(void **unused)
{
    (void)unused;
    rp_world *world = delver_start(SCENE(GAP ",{'at':[20,-0.5,0],'size':[4,1,4]}",
                                         ",{'type':'pickup','gives':'map','at':[0,1,0]}" DOOR));
    delver_play(world, 1, WAIT);
    assert_true(is_seen(world, 3, -12));
    assert_false(is_seen(world, 20, 0) || is_seen(world, 0, -3));
}

/* A room with a floor of its own width, and a door to another. */
#define ROOM(width, next)                                                             \
    {                                                                                 \
#width ".json", SCENE("{'at':[0,-0.5,0],'size':[" #width ",1,9]}",            \
                              ",{'type':'scene_door','name':'door','at':[0,1.25,-4]," \
                              "'to':{'scene':'" #next ".json','door':'door'}}")       \
    }

static void grid_is_that_of_the_scene_in_whatever_order_many_are_visited(void **unused)
{
    (void)unused;
    static const level_file files[] = {ROOM(3, 4),   ROOM(4, 5),  ROOM(5, 6),  ROOM(6, 7),
                                       ROOM(7, 8),   ROOM(8, 9),  ROOM(9, 10), ROOM(10, 11),
                                       ROOM(11, 12), ROOM(12, 3), {0}};
    rp_level *level = level_from_files(&delve_game, files);
    rp_error error;
    rp_world *world = rp_world_create(&delve_game, level, &error);
    assert_non_null(world);
    void *memory = test_malloc(rp_grid_size(RP_MAX_CELLS));
    rp_random random = rp_random_seeded(1);
    for (int visit = 0; visit < 60; visit++) {
        uint32_t scene = rp_random_below(&random, 10);
        rp_world_switch_scene(world, scene, NULL);
        assert_true(rp_world_step(world, &WAIT, &error));
        const rp_grid *grid = rp_navigation_grid(world);
        const rp_grid *baked = rp_grid_bake(memory, &level->scenes[scene], delve_gaits);
        assert_int_equal(grid->columns, baked->columns);
        assert_memory_equal(grid->clearance, baked->clearance, baked->columns * baked->rows);
    }
    test_free(memory);
    rp_world_destroy(world);
    rp_level_close(level);
}

static void level_check_says_what_the_bake_finds(void **unused)
{
    (void)unused;
    static const char *const cases[][2] = {
        {HALL(MONSTER("runner", 40, 0, "")), "no floor under it"},
        {SCENE(HALL_FLOOR "," WALL_WITH_WAY_ROUND, MONSTER("runner", 0, -3, "")), "in a wall"},
        {SCENE(HALL_FLOOR ",{'at':[0,2,-4],'size':[9,4,1]},{'at':[0,2,-6],'size':[9,4,1]}",
               MONSTER("tank", 0, -5, "")),
         "leave it 1.25 m"},
        {SCENE(HALL_FLOOR
               ",{'at':[0,1.5,-6],'size':[3,3,6],'ramp':'-z'},{'at':[0,2.9,-11],'size':[3,0.2,4]}",
               ""),
         "(0, 2.9, -11) is a floor above another"},
        {SCENE("{'at':[0,-0.5,0],'size':[200,1,200]}", ""), "monsters will walk straight"},
    };
    for (size_t index = 0; index < sizeof cases / sizeof cases[0]; index++) {
        rp_cooked cooked = level_cook_json(&delve_game, cases[index][0]);
        assert_level_warning(&cooked, cases[index][1]);
        assert_int_equal(cooked.finding_count, 1);
        rp_cooked_free(&cooked);
    }
}

static void scene_too_large_for_a_grid_still_plays(void **unused)
{
    (void)unused;
    rp_world *world =
        delver_start(SCENE("{'at':[0,-0.5,0],'size':[900,1,900]}",
                           MONSTER("runner", 6, -6, SPARRING) ",{'type':'pickup','gives':'map'}"));
    delver_play(world, 120, WAIT);
    assert_null(rp_navigation_grid(world));
    assert_true(delver_distance(world, delver_find(world, "runner")) < 1.5f);
}

/* A runner and a shooter differ in width and go the same ways here. */
static void way_does_not_depend_on_which_gait_asked_for_a_shared_field_first(void **unused)
{
    (void)unused;
    enum {
        PLACES = 50
    };
    rp_way ways[2][PLACES];
    for (int first = 0; first < 2; first++) {
        rp_world *world = delver_start(HALL(""));
        rp_heading heading;
        delver_play(world, 1, WAIT);
        rp_navigation_steer(world, &delve_gaits[first], rp_vec(5, 0, 0), rp_vec(0, 0, 0), &heading);
        for (int place = 0; place < PLACES; place++) {
            rp_vec3 over_the_edge = {15 + (float)place / 100, 0, 0};
            ways[first][place] = rp_navigation_steer(world, &delve_gaits[1], over_the_edge,
                                                     rp_vec(0, 0, 0), &heading);
        }
    }
    assert_int_equal(ways[0][34], RP_WAY_FOUND);
    assert_int_equal(ways[0][PLACES - 1], RP_WAY_OFF_GRID);
    assert_memory_equal(ways[0], ways[1], sizeof ways[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        DELVER_TEST(monster_finds_its_way_round_a_wall),
        DELVER_TEST(without_navigation_a_monster_walks_straight),
        DELVER_TEST(light_monster_jumps_a_gap_that_the_heavy_one_is_never_sent_over),
        DELVER_TEST(monster_jumps_onto_a_ledge_and_drops_off_one),
        DELVER_TEST(wide_monster_takes_the_long_way_past_a_narrow_door),
        DELVER_TEST(automap_reveals_a_disc_and_stops_at_walls_and_closed_doors),
        DELVER_TEST(automap_floods_as_one_that_goes_cell_by_cell),
        DELVER_TEST(map_pickup_reveals_all_that_is_reachable),
        DELVER_TEST(grid_is_that_of_the_scene_in_whatever_order_many_are_visited),
        DELVER_TEST(level_check_says_what_the_bake_finds),
        DELVER_TEST(scene_too_large_for_a_grid_still_plays),
        DELVER_TEST(way_does_not_depend_on_which_gait_asked_for_a_shared_field_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
