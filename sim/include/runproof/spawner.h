/* Spawners: the entities by which a level places actors. A spawner may take its properties from one
 * of the level's definitions, and carries behaviour flags in the game's own words.
 *
 *     "definitions": {"rat pack": {"kind": "rat", "count": 4, "flags": ["awake"]}},
 *     "entities": [{"type": "spawner", "definition": "rat pack", "at": [3, 0, -8]}]
 *
 *     static const char *const flags[] = {"awake", "deaf", NULL};
 *     static const rp_property spawner_properties[] = {RP_SPAWNER_PROPERTIES(types, flags), {0}};
 *     static const rp_kind kinds[] = {RP_SPAWNER_KIND("spawner", spawner_properties), {0}};
 *
 * An unknown `kind` is a warning and the spawner is skipped; an unknown flag is an error. */
#ifndef RUNPROOF_SPAWNER_H
#define RUNPROOF_SPAWNER_H

#include "runproof/actor.h"

#ifdef __cplusplus
extern "C" {
#endif

struct rp_spawner {
    uint32_t kind;  /* an index in the actor types */
    uint32_t flags; /* a bit for each of the game's words; the options' `placed` applies them */
    int32_t count;  /* they stand in a square around the entity */
    float spacing;
    int32_t health; /* 0 for the type's own */
};

#define RP_SPAWNER_PROPERTIES(types, flag_names)                                                  \
    RP_PROPERTY_VARIETY(rp_spawner, kind, &(types)[0].name, .name_stride = sizeof(rp_actor_type), \
                        .required = true),                                                        \
        RP_PROPERTY_FLAGS(rp_spawner, flags, flag_names),                                         \
        RP_PROPERTY_INT(rp_spawner, count, 1, 1, RP_POOL_MAX),                                    \
        RP_PROPERTY_FLOAT(rp_spawner, spacing, 1.5, 0.1, 50),                                     \
        RP_PROPERTY_INT(rp_spawner, health, 0, 0, RP_MAX_HEALTH)

#define RP_SPAWNER_KIND(type_name, table) \
    RP_KIND(type_name, rp_spawner, table, .spawn = rp_spawner_spawn, .defined_by = "definition")
RP_API void rp_spawner_spawn(rp_world *world, const rp_placement *entity);

/* An entity's properties if it is a spawner, and otherwise NULL. */
RP_API const rp_spawner *rp_spawner_of(const rp_game *game, const rp_placement *entity);

/* For a game's `level_rules`: an error for a scene that places more than a troupe holds. */
RP_API void rp_spawners_validate(const rp_scene *scene, const rp_actor_options *options,
                                 rp_findings *findings);

#ifdef __cplusplus
}
#endif

#endif
