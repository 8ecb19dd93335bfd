/* A world is one game being played on one level. Nothing here reads a clock or a file, and nothing
 * allocates once the world exists. Use a world from one thread at a time. */
#ifndef RUNPROOF_WORLD_H
#define RUNPROOF_WORLD_H

#include "runproof/game.h"
#include "runproof/level.h"
#include "runproof/random.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    RP_MAX_MODULES = 16,
    RP_MAX_SECTIONS = 32,
    RP_MAX_EVENTS = 128
};

typedef enum rp_outcome {
    RP_PLAYING,
    RP_DEAD,
    RP_COMPLETE
} rp_outcome;

/* The section `run`. */
typedef struct rp_run {
    uint32_t step;  /* steps since the new game, counting the one under way */
    uint32_t state; /* an rp_outcome */
    uint32_t scene;
    rp_bool unranked;
} rp_run;

/* Something that happened in a step, for sound, effects and `runproof explain`. Events are not
 * state, and the simulation never reads them. */
typedef struct rp_event {
    const char *name; /* these three are constants or the level's text, and the last two optional */
    const char *source;
    const char *text;
    int32_t value;
    rp_vec3 at;
} rp_event;

/* A module within a world. */
typedef struct rp_part {
    const rp_module *module;
    const void *options;
    void *state;
    void *cache;
} rp_part;

/* Made only by rp_world_create; the core keeps more behind it. */
struct rp_world {
    const rp_game *game;
    const rp_level *level;
    const rp_scene *scene;
    float dt;      /* seconds in a step */
    uint32_t seed; /* of the last new game. For the recorder: it is not state */

    rp_run *run;
    rp_random *random;
    void *state; /* the game's own struct */

    const rp_input *input; /* of the step under way; idle between steps */

    rp_part parts[RP_MAX_MODULES + 1];
};

/* A new game with seed 0. The level must outlive the world. Returns NULL if memory runs out or the
 * game's tables are wrong; the message names the field. */
RP_API rp_world *rp_world_create(const rp_game *game, const rp_level *level, rp_error *error);
RP_API void rp_world_destroy(rp_world *world);

/* Checks the tables as rp_world_create does, with no level. */
RP_API bool rp_game_check(const rp_game *game, rp_error *error);

/* Starts a new game. */
RP_API void rp_world_begin(rp_world *world, uint32_t seed);

/* Applies the frame, runs its commands and then the systems, switches scene if asked, and publishes
 * the events. Refuses a frame that no client could make, leaving the world untouched. */
RP_API bool rp_world_step(rp_world *world, const rp_frame *frame, rp_error *error);

/* The last step's events. A step keeps its first RP_MAX_EVENTS. */
RP_API const rp_event *rp_world_events(const rp_world *world, uint32_t *count);

/* The reply to the last frame's call of that index. */
RP_API const void *rp_world_reply(const rp_world *world, uint32_t call);

/* Runs a read-only command between steps. Returns false if the game has no such query. */
RP_API bool rp_world_query(const rp_world *world, uint32_t command, const void *parameters,
                           void *reply);

/* "playing", "dead" or "complete". */
RP_API const char *rp_outcome_name(rp_outcome outcome);

/* ---- For a game's systems and for modules ---- */

RP_API bool rp_held(const rp_world *world, uint32_t action);
RP_API bool rp_pressed(const rp_world *world, uint32_t action);
RP_API bool rp_released(const rp_world *world, uint32_t action);

/* The last strength given to an analog action; without one, 1 while held and otherwise 0. */
RP_API float rp_value(const rp_world *world, uint32_t action);

RP_API void rp_emit(rp_world *world, rp_event event);

/* Ends the run. The first outcome stands; steps may go on, and no longer change the result. */
RP_API void rp_world_finish(rp_world *world, rp_outcome outcome);

/* Asks for another scene at the end of this step. `entrance` is one of its entities, or NULL. */
RP_API void rp_world_switch_scene(rp_world *world, uint32_t scene, const rp_placement *entrance);

/* Call after writing anywhere within a cold field. */
RP_API void rp_world_touch(rp_world *world, const void *written);

/* Zeroed memory, aligned to 64 bytes, that lasts as long as the world; NULL if there is none. */
RP_API void *rp_world_allocate(rp_world *world, size_t count, size_t size);

/* The module's state, cache and options, all NULL if the game does not use it. */
static inline const rp_part *rp_world_part(const rp_world *world, const rp_module *module)
{
    const rp_part *part = world->parts;
    while (part->module != module && part->module != NULL) {
        part++;
    }
    return part;
}

#ifdef __cplusplus
}
#endif

#endif
