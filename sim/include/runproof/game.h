/* A game is one constant table. Its own tables each end with {0}, and any of them may be NULL.
 *
 * A world follows one order, whether it is new, restored or changing scene:
 *
 *     create    modules allocate their caches, for the level's largest scene
 *     load      if the scene is another: modules build what depends on the scene alone
 *     clear     modules forget what depended on the state before; again just before `rebuild`
 *     begin     a new game only: write the state that lasts the whole run
 *     spawn     not on a restore: each entity's kind writes state, then `arrive` runs
 *     rebuild   modules, then the game, build what depends on the state
 *
 * So `begin`, `spawn` and `arrive` can ask about the scene as authored, and nothing of an earlier
 * run shows. Caches are made from the state and never the other way round, which is why restoring a
 * snapshot and stepping equals never having stopped. */
#ifndef RUNPROOF_GAME_H
#define RUNPROOF_GAME_H

#include "runproof/command.h"
#include "runproof/error.h"
#include "runproof/fields.h"
#include "runproof/input.h"
#include "runproof/kind.h"
#include "runproof/math.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    RP_MAX_NEEDS = 4
};

/* A part of a step. */
typedef struct rp_system {
    const char *name;
    void (*run)(rp_world *world);
    bool (*enabled)(const rp_world *world); /* NULL for always; must depend on the state alone */
} rp_system;

/* An optional piece of simulation, such as collision or the automap, with a section of state, a
 * cache, or both. Every hook is optional. */
typedef struct rp_module {
    const char *name; /* also its section's */
    const rp_field *fields;
    uint32_t state_size;
    bool per_scene;    /* its state is zeroed when the scene changes */
    size_t cache_size; /* zeroed at creation */

    const struct rp_module *needs[RP_MAX_NEEDS]; /* a game must list these before it */

    /* The one place to call rp_world_allocate. */
    bool (*create)(rp_world *world, rp_error *error);
    void (*load)(rp_world *world);
    void (*clear)(rp_world *world);
    void (*rebuild)(rp_world *world);
    /* What the ranges cannot say about an untrusted state. Reads the state and `world->scene`, but
     * no cache: those still belong to the state before. */
    bool (*check)(const rp_world *world, rp_error *error);
} rp_module;

/* A module that a game uses, with the options that the module's header describes. */
typedef struct rp_use {
    const rp_module *module;
    const void *options;
} rp_use;

typedef struct rp_game {
    const char *name;
    const char *version; /* a released version never changes behaviour */
    uint32_t steps_per_second;

    /* The game's own state struct. Each of its fields is a section, with a digest of its own. The
     * core adds the sections `run`, `random` and `input`, and one for each module with state. */
    uint32_t state_size;
    const rp_field *sections;
    const rp_use *modules; /* hooks run in this order */

    const rp_action *actions;
    const rp_command *commands;

    const rp_kind *kinds;        /* the game's entity vocabulary */
    const char *const *surfaces; /* brush surfaces that its rules tell apart, ending with NULL */
    void (*level_rules)(const rp_scene *scene, rp_findings *findings);

    void (*begin)(rp_world *world);
    /* After a scene's entities have spawned. `entrance` is what rp_world_switch_scene was given, or
     * NULL in a new game. */
    void (*arrive)(rp_world *world, const rp_placement *entrance);
    void (*rebuild)(rp_world *world);
    bool (*check)(const rp_world *world, rp_error *error); /* as a module's */
    const rp_system *systems;                              /* the step, in order */

    /* Where the player is. The path it traces is the run's fingerprint, which finds a copied run
     * however its tape was padded. Without it, the tape is the fingerprint. */
    rp_vec3 (*player_at)(const rp_world *world);
} rp_game;

/* An index in the game's table, or RP_NOWHERE. */
RP_API uint32_t rp_action_find(const rp_game *game, const char *name);
RP_API uint32_t rp_command_find(const rp_game *game, const char *name);

#ifdef __cplusplus
}
#endif

#endif
