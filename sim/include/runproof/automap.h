/* The automap: a bit for each cell of the navigation grid that the player has been near. A scene
 * switch clears it. It needs rp_collision_module and rp_navigation_module. */
#ifndef RUNPROOF_AUTOMAP_H
#define RUNPROOF_AUTOMAP_H

#include "runproof/navigation.h"

#ifdef __cplusplus
extern "C" {
#endif

RP_API extern const rp_module rp_automap_module;

/* Reveals by flooding from the cell below these feet, as far as `radius`. Walls stop it, and so do
 * solid colliders such as closed doors. It visits every cell it can, so call it a few times a
 * second rather than every step. */
RP_API void rp_automap_reveal(rp_world *world, rp_vec3 feet, float radius);

/* Reveals all that can be reached from here, through doors and over jump links. */
RP_API void rp_automap_reveal_all(rp_world *world, rp_vec3 feet);

/* False for a cell outside the grid. A seen cell whose clearance is 1 lies along a wall. */
RP_API bool rp_automap_is_seen(const rp_world *world, uint32_t cell);

#ifdef __cplusplus
}
#endif

#endif
