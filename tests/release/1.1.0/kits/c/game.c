/* The game as runproof sees it. The client and the runner both use this description. */
#include "game.h"

#include "world.h"

#include <stdlib.h>

static void *begin(const char *level, size_t size, uint32_t seed)
{
    (void)size;
    return world_create(level, seed);
}

static void step(void *data, const int32_t *input)
{
    world_step(data, input[THRUST], input[TURN]);
}

/* Names each value that a step changes. */
static void state(void *data, rpk_io *io)
{
    world *w = data;
    /* A desync is filed under the first field that differs, so causes come before effects. */
    rpk_section(io, "wind");
    rpk_u32(io, "random", &w->random);
    rpk_section(io, "ship");
    rpk_f64(io, "x", &w->x);
    rpk_f64(io, "y", &w->y);
    rpk_f64(io, "vx", &w->vx);
    rpk_f64(io, "vy", &w->vy);
    rpk_i32(io, "fuel", &w->fuel);
}

static rpk_result result(void *data)
{
    const world *w = data;
    if (world_has_landed(w)) {
        return (rpk_result){RPK_COMPLETE, {w->fuel}};
    }
    return (rpk_result){w->y > 0 ? RPK_PLAYING : RPK_DEAD, {0}};
}

const rpk_game game = {
    .name = "lander",
    /* Change it whenever the same inputs could give another state, and add a runner to game.json.
     */
    .version = "1",
    .inputs = {[THRUST] = {"thrust", 0, 1}, [TURN] = {"turn", -127, 127}},
    .channels = {"score"},
    .begin = begin,
    .end = free,
    .step = step,
    .state = state,
    .result = result,
    /* `state` names all of a world's values, so writing them over a new game restores it. */
    .restores = true,
};
