/* Collision: the scene's brushes and triangles, and boxes that come, move and go.
 *
 * All of it is a cache. A new game, a change of scene and a restore remove every collider, and
 * their owners add them again from the state in `rebuild`. A collider is known by its owner, so
 * there is no handle to keep, and every change is indexed at once. No answer depends on the order
 * in which colliders were added: where two tie, the lower owner wins.
 *
 * A step moves its movers, then its bodies, then looks at contacts, and ends with
 * rp_collision_settle. */
#ifndef RUNPROOF_COLLISION_H
#define RUNPROOF_COLLISION_H

#include "runproof/world.h"

#ifdef __cplusplus
extern "C" {
#endif

RP_API extern const rp_module rp_collision_module;

/* The module's options, which may be NULL. */
typedef struct rp_collision_options {
    /* Room for colliders beyond one for each entity of the largest scene; 0 means 256. */
    uint32_t extra_colliders;
} rp_collision_options;

/* That room, for a module's `create` to check against its needs. */
RP_API uint32_t rp_collision_extra_colliders(const rp_world *world);

/* A collider is on some layers, and a query sees those in its mask. Other bits are the game's. */
enum {
    RP_LAYER_WORLD = 1, /* triangles, and brushes unless they say otherwise */
    RP_LAYER_PLAYER = 2,
    RP_LAYER_ACTORS = 4,
    RP_LAYER_PICKUP = 16,
    RP_LAYER_TRIGGER = 32,
    RP_LAYER_ONE_WAY = 64 /* stops a sweep or a ray only from above */
};

/* Shapes that overlap by less than this only touch, so a body glides over the seam between two. */
#define RP_SKIN (1.0f / 256.0f)

typedef enum rp_group {
    RP_GROUP_NONE,
    RP_GROUP_BRUSH,    /* the id is its index in the scene, also for what a breach left of it */
    RP_GROUP_TRIANGLE, /* likewise */
    RP_GROUP_MECHANISM,
    RP_GROUP_PLAYER,
    RP_GROUP_ACTOR,
    RP_GROUP_GAME /* this and all above it are the game's own */
} rp_group;

/* Who a collider is. {0} is nobody. */
typedef struct rp_owner {
    uint32_t group; /* an rp_group */
    uint32_t id;    /* an index or an rp_entity, as the group likes */
} rp_owner;

static inline rp_owner rp_owner_of(uint32_t group, uint32_t id)
{
    rp_owner owner = {group, id};
    return owner;
}

static inline bool rp_owner_equals(rp_owner a, rp_owner b)
{
    return a.group == b.group && a.id == b.id;
}

typedef struct rp_collider {
    rp_owner owner;
    rp_box box;
    uint32_t layer;   /* 0 disables it */
    uint32_t surface; /* as a brush's */
} rp_collider;

/* Adds the collider, or replaces the one that has its owner. Returns false if there is no room,
 * which a game rules out by its options. */
RP_API bool rp_collider_set(rp_world *world, rp_collider collider);

/* NULL if the owner has none; good until colliders next change. */
RP_API const rp_collider *rp_collider_find(const rp_world *world, rp_owner owner);

/* These four do nothing if the owner has no collider. */
RP_API void rp_collider_remove(rp_world *world, rp_owner owner);
RP_API void rp_collider_set_layer(rp_world *world, rp_owner owner, uint32_t layer);

/* Puts the box elsewhere, touching nothing on the way. */
RP_API void rp_collider_place(rp_world *world, rp_owner owner, rp_box box);

/* Moves it as a mover: until rp_collision_settle, a body that steps is carried if it stood on the
 * box and pushed if it was in the way. */
RP_API void rp_collider_move(rp_world *world, rp_owner owner, rp_box box);

/* Clears the movers' deltas. It is a system, and comes after every body has stepped. */
RP_API void rp_collision_settle(rp_world *world);

/* What a query sees. */
typedef struct rp_filter {
    uint32_t mask;
    rp_owner ignore; /* an added collider, usually the asker's own */
} rp_filter;

typedef struct rp_hit {
    float fraction; /* of the move, from 0 to 1 */
    rp_vec3 at;     /* where the ray, or the centre of the box, stops */
    rp_vec3 normal;
    rp_owner owner;
    uint32_t layer;
    uint32_t surface;
} rp_hit;

/* The first thing between two points. A ray that starts inside a box or ramp hits it at once.
 * `hit` may be NULL, which is quicker; after a miss it has fraction 1 and no owner. */
RP_API bool rp_collision_ray(const rp_world *world, rp_vec3 from, rp_vec3 to, rp_filter filter,
                             rp_hit *hit);

/* The same for a box of these half extents. What the box starts in or against stops it only from
 * going deeper. */
RP_API bool rp_collision_sweep(const rp_world *world, rp_vec3 from, rp_vec3 to, rp_vec3 half,
                               rp_filter filter, rp_hit *hit);

/* Whether the box reaches deeper than RP_SKIN into anything: brush, triangle or collider. */
RP_API bool rp_collision_blocked(const rp_world *world, rp_box box, rp_filter filter);

/* The added colliders, not brushes or triangles, that overlap the box, in the order of their
 * owners. Keeps the first `capacity` and returns how many it kept. */
RP_API uint32_t rp_collision_overlaps(const rp_world *world, rp_box box, rp_filter filter,
                                      rp_collider *found, uint32_t capacity);

/* Whether moving this mover to `box` would run into a body on the layers of `bodies`. One that
 * rides on it is in the way only if it would be crushed against the world. */
RP_API bool rp_collider_obstructed(const rp_world *world, rp_owner mover, rp_box box,
                                   uint32_t bodies);

#ifdef __cplusplus
}
#endif

#endif
