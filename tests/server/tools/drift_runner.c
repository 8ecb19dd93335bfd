/* A point that drifts, in several versions, for the workbench's tests. The argument picks one:
 *
 *     1        the original
 *     2        is one last bit off after step 40 alone
 *     3        has one more field, a grid, and a push counts double from step 70
 *     4        has that field and behaves as 1 does
 *     cached   counts pushes in a cache that a restore does not rebuild; each third one scores
 *     static   counts them in a variable
 *     narrow   declares a range for the score that play leaves */
#include "runproof/runner.h"
#include "runproof/world.h"

#include <string.h>

typedef struct point {
    float x;
    int32_t pushes;
    int32_t score;
} point;

typedef struct drift {
    point point;
    uint32_t walls[3][4];
} drift;

static const char *version;
static int32_t pushes_in_a_variable;
static const rp_module counter = {.name = "counter", .cache_size = sizeof(int32_t)};

static bool is_version(const char *name)
{
    return strcmp(version, name) == 0;
}

static void begin(rp_world *world)
{
    (void)world;
    pushes_in_a_variable = 0;
}

static int32_t *push_count(rp_world *world)
{
    if (is_version("cached")) {
        return rp_world_part(world, &counter)->cache;
    }
    return is_version("static") ? &pushes_in_a_variable : &((drift *)world->state)->point.pushes;
}

static void move(rp_world *world)
{
    point *it = &((drift *)world->state)->point;
    uint32_t step = world->run->step;
    it->x = (float)step * 0.25f;
    if (is_version("2") && step == 40) {
        it->x = 10.000001f;
    }
    if (rp_pressed(world, 0) && ++*push_count(world) % 3 == 0) {
        it->score += is_version("3") && step >= 70 ? 2 : 1;
        rp_emit(world, (rp_event){.name = "scored", .source = "point", .value = it->score});
    }
}

int main(int count, char **arguments)
{
    version = count > 1 ? arguments[1] : "1";
    const rp_field point_fields[] = {RP_F32(point, x, 0, 1e6),
                                     RP_I32(point, pushes, 0, 9999),
                                     RP_I32(point, score, 0, is_version("narrow") ? 1 : 9999),
                                     {0}};
    rp_field sections[] = {RP_STRUCT(drift, point, point_fields), RP_U32(drift, walls, 0, 9), {0}};
    bool has_extra = is_version("3") || is_version("4");
    sections[1] = has_extra ? sections[1] : sections[2];
    const rp_game game = {.name = "drift",
                          .version = version,
                          .steps_per_second = 60,
                          .state_size = has_extra ? sizeof(drift) : sizeof(point),
                          .sections = sections,
                          .modules = (const rp_use[]){{&counter}, {0}},
                          .actions = (const rp_action[]){{.name = "push"}, {0}},
                          .begin = begin,
                          .systems = (const rp_system[]){{"move", move}, {0}}};
    return rp_runner_main(&game);
}
