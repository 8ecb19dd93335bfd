/* The sphere body, for walkers that never leave the ground. It has no velocity and is not swept: it
 * is moved, pushed out of walls and set on the ground, and a move with no ground under it is
 * refused. It needs rp_collision_module. */
#ifndef RUNPROOF_SPHERE_H
#define RUNPROOF_SPHERE_H

#include "runproof/body.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A surface whose normal has at most this Y is a wall, and any other is ground. */
#define RP_SPHERE_WALL_UP 0.7f

/* Ground is found this far above or below the sphere's lowest point. */
#define RP_SPHERE_STEP 0.3f

typedef struct rp_sphere {
    rp_vec3 at;     /* the centre */
    rp_bool noclip; /* it goes wherever it is told */
} rp_sphere;

RP_API extern const rp_field rp_sphere_fields[];

/* Moves it by `move`, whose Y counts only with noclip. Returns false, having gone no further, where
 * the ground ends. The radius is 0.05 or more. It owns no collider: to be seen by others, set one
 * around it and name that in `filter.ignore`. */
RP_API bool rp_sphere_move(const rp_world *world, rp_sphere *sphere, float radius, rp_vec3 move,
                           rp_filter filter);

#ifdef __cplusplus
}
#endif

#endif
