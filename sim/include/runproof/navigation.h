/* Navigation: a grid for the current scene and one goal, usually the player, that all monsters
 * share. Bodies that can go the same ways share one flow field; a wider or heavier one reads its
 * own layer, which leaves out the gaps and links that it cannot take.
 *
 * The module is optional: without it, or in a scene too large for a grid, a monster walks straight.
 * Its only state is the goal's cell. */
#ifndef RUNPROOF_NAVIGATION_H
#define RUNPROOF_NAVIGATION_H

#include "runproof/grid.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    RP_MAX_GAITS = 8
};

RP_API extern const rp_module rp_navigation_module;

typedef struct rp_navigation_options {
    const rp_gait *gaits; /* at least one, ending with {0} */
    /* The goal moves at most once in this many steps, since each move renews the field. Monsters
     * with a clear run do not depend on it. 0 is every step. */
    uint32_t renew_steps;
    /* For rp_navigation_validate: how an entity gets about, or NULL if it does not. */
    const rp_gait *(*gait_of)(const rp_placement *entity);
} rp_navigation_options;

/* The current scene's grid, or NULL if there is none. */
RP_API const rp_grid *rp_navigation_grid(const rp_world *world);

/* Moves the goal to the floor below these feet. Call it every step. */
RP_API void rp_navigation_aim(rp_world *world, rp_vec3 feet);

/* As rp_flow_steer, for one of the options' gaits; any other goes straight. Where no way is found,
 * the heading is straight at the target, or zero if that leads over a ledge. */
RP_API rp_way rp_navigation_steer(rp_world *world, const rp_gait *gait, rp_vec3 feet,
                                  rp_vec3 target, rp_heading *heading);

/* Whether a step this way would leave the floor. False if there is no grid. */
RP_API bool rp_navigation_is_ledge(const rp_world *world, rp_vec3 feet, rp_heading heading);

/* For a game's `level_rules`: warns of what the grid cannot hold and of walkers that it fails. */
RP_API void rp_navigation_validate(const rp_scene *scene, const rp_navigation_options *options,
                                   rp_findings *findings);

#ifdef __cplusplus
}
#endif

#endif
