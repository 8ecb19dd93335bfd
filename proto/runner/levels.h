/* The levels that a runner keeps warm, each with a world. The least recently used makes way, so a
 * runner's memory does not grow with the catalog. */
#ifndef PROTO_RUNNER_LEVELS_H
#define PROTO_RUNNER_LEVELS_H

#include "proto/base/reason.h"
#include "runproof/cook.h"
#include "runproof/world.h"

enum {
    WARM_LEVELS = 16
};

typedef struct warm_level {
    rp_level *level;
    rp_world *world; /* made for the first replay */
} warm_level;

/* Starts as {game, files}. */
typedef struct warm_levels {
    const rp_game *game;
    const rp_files *files;
    warm_level recent[WARM_LEVELS]; /* the most recent first */
} warm_levels;

/* Reads the file as it is now. The level is good until the next call. */
const rp_level *warm_levels_load(warm_levels *levels, const char *path, reason *why);

/* A world on the level with that hash, which is read from `path` if it is not warm. Any level will
 * do if `hash` is NULL. */
rp_world *warm_levels_world(warm_levels *levels, const char *path, const char *hash, reason *why);

void warm_levels_free(warm_levels *levels);

#endif
