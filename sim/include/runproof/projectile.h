/* Projectiles: pooled entities that fly until they strike something or their time is up. Each step
 * is a ray, so none passes through a wall at any speed. They need rp_collision_module. */
#ifndef RUNPROOF_PROJECTILE_H
#define RUNPROOF_PROJECTILE_H

#include "runproof/body.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    RP_MAX_PROJECTILES = 128
};

typedef struct rp_projectile {
    rp_entity id;
    uint32_t type; /* an index in the options' types */
    rp_vec3 at;
    rp_vec3 velocity;
    rp_owner shooter; /* whom it flies through */
    uint32_t steps_left;
} rp_projectile;

typedef struct rp_projectile_type {
    const char *name;
    float speed;
    float gravity; /* downward */
    uint32_t life_steps;
    uint32_t mask; /* what it strikes */
    /* Called once it has left the pool. */
    void (*strike)(rp_world *world, const rp_projectile *projectile, const rp_hit *hit);
} rp_projectile_type;

/* The section `projectiles`, which a scene switch empties. Its options are the game's table of
 * rp_projectile_type, ending with {0}. */
RP_API extern const rp_module rp_projectile_module;

/* Launches one along a direction of any length. Returns 0 if the pool is full. */
RP_API rp_entity rp_projectile_launch(rp_world *world, uint32_t type, rp_vec3 from,
                                      rp_vec3 direction, rp_owner shooter);

/* The system that flies them. */
RP_API void rp_projectiles_step(rp_world *world);

/* The one after this, or the first if it is NULL; NULL at the end. */
RP_API const rp_projectile *rp_projectile_next(const rp_world *world, const rp_projectile *after);

RP_API const rp_projectile_type *rp_projectile_type_of(const rp_world *world,
                                                       const rp_projectile *projectile);

#ifdef __cplusplus
}
#endif

#endif
