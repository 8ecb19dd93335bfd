/* A cooked level: the canonical little-endian block that runproof/cook.h makes from JSON and .glb
 * files. It holds what the simulation reads and nothing else, and its XXH3-128 is the level hash.
 * A level never changes, and any number of worlds on any threads may share it. */
#ifndef RUNPROOF_LEVEL_H
#define RUNPROOF_LEVEL_H

#include "runproof/error.h"
#include "runproof/math.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rp_game rp_game;

/* "No entity", where one is named by its index in the scene. */
#define RP_NOWHERE UINT32_MAX

/* Coordinates in a level lie within this many metres of the origin. */
#define RP_LEVEL_EXTENT 10000.0f

enum {
    RP_MAX_SCENES = 256,
    RP_MAX_KEY_COLORS = 32,
    RP_MAX_LEVEL_TEXT = 4096 /* bytes in a name or a text */
};

typedef enum rp_ramp {
    RP_RAMP_NONE,
    RP_RAMP_PLUS_X, /* uphill */
    RP_RAMP_MINUS_X,
    RP_RAMP_PLUS_Z,
    RP_RAMP_MINUS_Z
} rp_ramp;

/* A solid box, or the wedge left when it is cut along a diagonal. */
typedef struct rp_brush {
    rp_box box;
    uint32_t ramp;    /* an rp_ramp */
    uint32_t layer;   /* a mask of collision layers */
    uint32_t surface; /* 1 + its index in the game's surfaces, or 0 for any other */
} rp_brush;

typedef struct rp_triangle {
    rp_vec3 a, b, c;
} rp_triangle;

/* An entity as the level places it. */
typedef struct rp_placement {
    uint32_t kind;    /* index in the game's kinds */
    const char *type; /* that kind's */
    const char *name; /* "" if it has none */
    rp_vec3 at;
    float yaw;
    const void *properties; /* the struct that its kind declares */
} rp_placement;

/* One file of a level. It is known by its index, so that renaming the file keeps the hash. */
typedef struct rp_scene {
    bool has_gravity; /* otherwise the game's own applies */
    float gravity;    /* downward */
    const rp_brush *brushes;
    uint32_t brush_count;
    const rp_triangle *triangles;
    uint32_t triangle_count;
    const rp_placement *entities; /* in file order, which is the order they spawn in */
    uint32_t entity_count;
    const uint32_t *kind_counts; /* entities of each of the game's kinds */
} rp_scene;

typedef struct rp_level {
    char hash[33];          /* hex */
    const rp_scene *scenes; /* a new game begins in the first */
    uint32_t scene_count;
    const char *key_colors[RP_MAX_KEY_COLORS]; /* the colour of each key bit; NULL if unused */
} rp_level;

/* Checks an untrusted block against the game's kinds and level rules, and copies it. NULL if it is
 * refused. */
RP_API rp_level *rp_level_open(const rp_game *game, const void *block, size_t size,
                               rp_error *error);
RP_API void rp_level_close(rp_level *level);

/* The entity with this name, which is unique in its scene, or NULL. */
RP_API const rp_placement *rp_scene_find(const rp_scene *scene, const char *name);

/* The next entity of this type after `after`, or the first if that is NULL; NULL at the end. */
RP_API const rp_placement *rp_scene_next(const rp_scene *scene, const char *type,
                                         const rp_placement *after);

static inline uint32_t rp_scene_index_of(const rp_scene *scene, const rp_placement *entity)
{
    return (uint32_t)(entity - scene->entities);
}

#ifdef __cplusplus
}
#endif

#endif
