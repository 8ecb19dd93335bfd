/* Actors: monsters, barrels, traps. An actor is an entity whose type may give it a body, health and
 * a brain, or leave any of them out. One with no health is alive and stays so.
 *
 * Actors live in troupes: pools in the game's own state whose items begin with an rp_actor, so each
 * troupe adds what its brain needs to remember.
 *
 *     typedef struct rat { rp_actor actor; rp_mind mind; } rat;
 *     typedef struct cellar { RP_POOL(rat, 32) rats; } cellar;
 *
 *     static const rp_troupe troupes[] = {RP_TROUPE(cellar, rats), {0}};
 *     static const rp_brain rat_brain = {.think_steps = 8, .machine = &rat_machine};
 *     static const rp_actor_type types[] = {
 *         {"rat", .radius = 0.3f, .health = 10, .brain = &rat_brain, .turn_rate = 8}, {0}}; */
#ifndef RUNPROOF_ACTOR_H
#define RUNPROOF_ACTOR_H

#include "runproof/machine.h"
#include "runproof/navigation.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    RP_MAX_HEALTH = 1000000,
    RP_MAX_ACTOR_SPEED = 100,
    /* A sleeper or a corpse gets a turn once in this many steps, and costs nothing in between. */
    RP_SLEEP_STEPS = 32
};

/* What an actor is trying to do. */
typedef struct rp_drive {
    float x, z;   /* the direction to move in, no longer than 1 */
    float speed;  /* from 0 to RP_MAX_ACTOR_SPEED */
    float facing; /* the yaw to turn to */
    rp_bool jump; /* a press, which the body's next step takes */
    /* Set when another actor blocks it: for so many steps, rp_actor_chase goes sideways. */
    uint32_t dodge_steps;
    uint32_t steady_steps; /* for which rp_actor_chase keeps its heading over open floor */
} rp_drive;

typedef struct rp_actor {
    rp_entity id;
    uint32_t type;
    rp_body body; /* of a sphere, or of an actor with no body, only `at` is used */
    float yaw;    /* at 0 it faces -Z */
    int32_t health;
    rp_drive drive;
    rp_bool noclip; /* a sphere goes through walls */
    rp_bool asleep; /* its brain seldom thinks and never acts */
    /* It is on ground that cannot move, so it need not step every time. Clear it to throw it. */
    rp_bool settled;
} rp_actor;

RP_API extern const rp_field rp_drive_fields[];
RP_API extern const rp_field rp_owner_fields[];

/* The field table of an rp_actor, which shows its type by name. */
#define RP_ACTOR_FIELDS(types)                                                               \
    {                                                                                        \
        RP_ENTITY(rp_actor, id),                                                             \
            RP_ENUM(rp_actor, type, &(types)[0].name, .name_stride = sizeof(rp_actor_type)), \
            RP_STRUCT(rp_actor, body, rp_body_fields), RP_F32(rp_actor, yaw, -RP_PI, RP_PI), \
            RP_I32(rp_actor, health, 0, RP_MAX_HEALTH),                                      \
            RP_STRUCT(rp_actor, drive, rp_drive_fields), RP_BOOL(rp_actor, noclip),          \
            RP_BOOL(rp_actor, asleep), RP_BOOL(rp_actor, settled),                           \
        {                                                                                    \
            0                                                                                \
        }                                                                                    \
    }

typedef struct rp_blow {
    int32_t damage;
    rp_owner source; /* who is to blame */
} rp_blow;

/* What a brain's machine is sent, with an int32_t of damage as the payload. A game's own signals
 * begin at RP_SIGNAL_GAME. */
enum {
    RP_SIGNAL_HURT = 1,
    RP_SIGNAL_KILLED,
    RP_SIGNAL_GAME
};

/* A brain is three functions, or a machine whose owner is the actor, or both; all are optional. The
 * dead neither think nor act. */
typedef struct rp_brain {
    uint32_t think_steps; /* between thoughts; actors take turns, by their slots */
    void (*think)(rp_world *world, rp_actor *actor);
    void (*act)(rp_world *world, rp_actor *actor);                /* in every stride */
    void (*hurt)(rp_world *world, rp_actor *actor, rp_blow blow); /* also by the last blow */
    const rp_machine *machine;
} rp_brain;

typedef struct rp_actor_type {
    const char *name;
    uint32_t troupe;
    /* The body: swept, and led by navigation if this is one of its gaits; or a sphere of this
     * radius, which walks straight; or neither. */
    const rp_gait *gait;
    float radius;
    int32_t health;
    const rp_brain *brain;
    float turn_rate;    /* radians a second */
    float eye_height;   /* above the middle of its body */
    const void *traits; /* the game's own */
} rp_actor_type;

typedef struct rp_troupe {
    uint32_t offset, item_size, capacity;
} rp_troupe;

/* A pool in the game's state. Make its section `.per_scene`. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and its member. */
#define RP_TROUPE(state, pool)                                       \
    {                                                                \
        offsetof(state, pool), RP_MEMBER_SIZE(state, pool.items[0]), \
            RP_CAPACITY(((state *)0)->pool)                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* The section `actors`, which counts the run's deaths. List it after rp_collision_module, and give
 * that room for a collider for each actor. */
RP_API extern const rp_module rp_actor_module;

typedef struct rp_spawner rp_spawner;

/* The module's options. Both tables end with {0}, and the functions are optional. */
typedef struct rp_actor_options {
    const rp_troupe *troupes;
    const rp_actor_type *types;
    /* A settled actor acts and moves once in this many steps, by that many steps' worth, which
     * divides the cost of a crowd. 0 is every step. Keep a stride under 0.3 m. */
    uint32_t stride_steps;
    /* A blow to anything but an actor, such as the player. */
    void (*damage)(rp_world *world, rp_owner victim, rp_blow blow);
    void (*died)(rp_world *world, rp_actor *actor, rp_blow blow);
    /* A body has moved, from the box `before`: the place to let actors set off triggers. */
    void (*moved)(rp_world *world, rp_actor *actor, rp_box before);
    /* Applies a spawner's flags to an actor that it has placed; see runproof/spawner.h. */
    void (*placed)(rp_world *world, rp_actor *actor, const rp_spawner *spawner);
} rp_actor_options;

/* The system: each actor thinks if it is its turn, acts, turns and moves. */
RP_API void rp_actors_step(rp_world *world);

/* A new actor standing at `feet`, with its machine started. NULL if its troupe is full. */
RP_API rp_actor *rp_actor_spawn(rp_world *world, uint32_t type, rp_vec3 feet, float yaw);

/* Stops its machine and frees its slot. Not from within its own machine's hooks. */
RP_API void rp_actor_remove(rp_world *world, rp_actor *actor);

/* Brings its collider in line. Call it after writing `body.at`, or giving a corpse health. */
RP_API void rp_actor_attach(rp_world *world, const rp_actor *actor);

/* ---- Looking at actors. These read the state and no cache ---- */

/* The actor after this one, or the first if it is NULL, over all troupes; NULL at the end.
 * Actors may be added and removed on the way. */
RP_API rp_actor *rp_actor_next(const rp_world *world, const rp_actor *after);

RP_API const rp_actor_type *rp_actor_type_of(const rp_world *world, const rp_actor *actor);
RP_API bool rp_actor_is_alive(const rp_world *world, const rp_actor *actor);
RP_API rp_box rp_actor_box(const rp_world *world, const rp_actor *actor);
RP_API rp_vec3 rp_actor_eye(const rp_world *world, const rp_actor *actor);
RP_API uint32_t rp_actor_deaths(const rp_world *world);

/* For a renderer: its box, set back by the part of its last stride that is still to be shown, so
 * that it moves a little in every step. */
RP_API rp_box rp_actor_shown_box(const rp_world *world, const rp_actor *actor);

/* An actor's owner names its slot, and is also its collider's. Any owner may be looked up, and
 * gives NULL unless an actor is there. */
RP_API rp_owner rp_actor_owner(const rp_world *world, const rp_actor *actor);
RP_API rp_actor *rp_actor_owning(const rp_world *world, rp_owner owner);

/* The way that a yaw faces, and the yaw that faces along a direction. */
RP_API rp_vec3 rp_yaw_forward(float yaw);
RP_API float rp_yaw_along(float x, float z);

/* ---- For brains ---- */

/* Whether the point is within range of its eye, with no wall or door in between. */
RP_API bool rp_actor_sees(const rp_world *world, const rp_actor *actor, rp_vec3 point, float range);

/* Turns to a point, or turns and heads straight for it. */
RP_API void rp_actor_face(rp_actor *actor, rp_vec3 point);
RP_API void rp_actor_head_for(rp_actor *actor, rp_vec3 point);

/* Heads for the feet of whoever rp_navigation_aim follows, round walls and other actors, and over
 * the links that its gait can take. Call it whenever the actor acts. */
RP_API void rp_actor_chase(rp_world *world, rp_actor *actor, rp_vec3 feet);

/* Hooks for a machine: move at this speed, or sleep, while in a state. */
#define RP_MOVE_AT(speed)                                                          \
    {                                                                              \
        .enter = rp_actor_hook_move, .exit = rp_actor_hook_stop, .amount = (speed) \
    }
#define RP_SLEEP                                                 \
    {                                                            \
        .enter = rp_actor_hook_sleep, .exit = rp_actor_hook_wake \
    }
RP_API void rp_actor_hook_move(rp_world *world, void *actor, float speed);
RP_API void rp_actor_hook_stop(rp_world *world, void *actor, float unused);
RP_API void rp_actor_hook_sleep(rp_world *world, void *actor, float unused);
RP_API void rp_actor_hook_wake(rp_world *world, void *actor, float unused);

/* ---- Damage ---- */

/* Hurts an actor that has health left, or passes the blow to the options' `damage`. A killed actor
 * stops and loses its collider, so its corpse blocks nothing. Events: "hurt" and "died". */
RP_API void rp_damage(rp_world *world, rp_owner victim, rp_blow blow);

/* Damages the colliders on these layers that no wall shields: in full at the centre, and down to
 * nothing at the radius. Of more than 256 within the cube around it, the rest are spared. */
RP_API void rp_blast(rp_world *world, rp_vec3 centre, float radius, uint32_t layers, rp_blow blow);

#ifdef __cplusplus
}
#endif

#endif
