/* A census says what a world holds. It reads counts that are kept anyway, so it costs nothing until
 * it is taken, and then the same for ten entities as for ten thousand. A query may take one. */
#ifndef RUNPROOF_CENSUS_H
#define RUNPROOF_CENSUS_H

#include "runproof/world.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    RP_CENSUS_ROWS = 64
};

typedef struct rp_census_row {
    const char *name;
    uint32_t count;
} rp_census_row;

/* Each list holds the first RP_CENSUS_ROWS of its sort. */
typedef struct rp_census {
    uint32_t step;
    uint32_t scene;
    uint32_t scene_count;

    /* What the level places in this scene, for each of the game's kinds. */
    RP_LIST(rp_census_row, RP_CENSUS_ROWS) placed;
    /* What is there now, for each pool and list of the state. */
    RP_LIST(rp_census_row, RP_CENSUS_ROWS) live;
    /* The systems in order; the count is 1 for one that is enabled. */
    RP_LIST(rp_census_row, RP_CENSUS_ROWS) systems;
} rp_census;

RP_API void rp_census_take(const rp_world *world, rp_census *census);

#ifdef __cplusplus
}
#endif

#endif
