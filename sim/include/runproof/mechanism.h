/* Mechanisms: the parts of a level that move, open, switch and are picked up. Each is a piece that
 * a game may put in its own kinds, beside mechanisms of its own.
 *
 *     static const rp_use modules[] = {{&rp_collision_module}, {&rp_mechanism_module}, {0}};
 *     static const rp_kind kinds[] = {RP_DOOR_KIND, RP_BUTTON_KIND, RP_EXIT_KIND, {0}};
 *
 * The order of a step is rp_mechanisms_step, which also indexes what it moved; then the bodies;
 * then rp_mechanisms_touch for each body that can set things off; then rp_collision_settle.
 *
 * A mechanism at rest is one bit of state and no work in a step. Its collider's owner is
 * RP_GROUP_MECHANISM and its index in the scene.
 *
 * Events, each with the entity's name or else its type as the source: "activated", "refused" (with
 * the message), "started", "stopped", "taken" (with the amount, or a key's colour) and "exit". */
#ifndef RUNPROOF_MECHANISM_H
#define RUNPROOF_MECHANISM_H

#include "runproof/collision.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    RP_MAX_MECHANISMS = 4096, /* they must be among a scene's first so many entities */
    RP_MAX_MOTIONS = 256      /* mechanisms with a `step`, in one scene */
};

/* The section `mechanisms`, which a change of scene resets. List it after rp_collision_module. */
RP_API extern const rp_module rp_mechanism_module;

typedef struct rp_pickup rp_pickup;

/* The module's options, which may be NULL. */
typedef struct rp_mechanism_options {
    /* Hands a pickup's content to the player. False leaves it lying, as health does at full. */
    bool (*give)(rp_world *world, rp_owner who, const rp_pickup *pickup);
    /* The layers of the bodies that movers stop for; 0 means players and actors. */
    uint32_t bodies;
} rp_mechanism_options;

/* Who sets a mechanism off. */
typedef struct rp_visitor {
    rp_owner who;
    uint32_t *keys; /* in the game's state, a bit for each colour; NULL if it cannot hold any */
} rp_visitor;

typedef enum rp_answer_type {
    RP_NOTHING_TO_DO,
    RP_ACTIVATED,
    RP_REFUSED
} rp_answer_type;

typedef struct rp_answer {
    rp_answer_type type;
    const char *message; /* of a refusal, such as "needs the iron key"; lasts as the world does */
} rp_answer;

/* ---- In a game's step ---- */

/* The system that moves them. */
RP_API void rp_mechanisms_step(rp_world *world);

/* Sets off what a body overlaps, in file order, given its box before and after it stepped. It has
 * entered only what it did not overlap before, so a body that was put inside a scene door, as an
 * arriving player is, must leave it before the door takes it anywhere. */
RP_API void rp_mechanisms_touch(rp_world *world, rp_visitor visitor, rp_box before, rp_box after);

/* The "use" key: activates the nearest button, door or lift that is within `reach` of the body's
 * box and not behind a wall. */
RP_API rp_answer rp_mechanisms_use(rp_world *world, rp_visitor visitor, rp_box body, float reach);

/* Activates one as a button would, if the visitor has its key. `entity` may be NULL or anything. */
RP_API rp_answer rp_mechanism_activate(rp_world *world, const rp_placement *entity,
                                       rp_visitor visitor);

/* For the game's `arrive`: where the feet go. The way to face is the entrance's yaw. */
RP_API rp_vec3 rp_scene_door_feet(const rp_placement *entrance);

/* ---- Looking at them. `entity` is a mechanism of the current scene ---- */

/* The mechanism that an owner names, or NULL. Any owner may be looked up. */
RP_API const rp_placement *rp_mechanism_owning(const rp_world *world, rp_owner owner);

/* Where it is now. Like the next two it reads the state and no cache. */
RP_API rp_box rp_mechanism_box(const rp_world *world, const rp_placement *entity);

/* How far along its travel it is, from 0 to 1. */
RP_API float rp_mechanism_progress(const rp_world *world, const rp_placement *entity);

/* Whether it is taken or used up. A spent mechanism has no collider and answers nothing. */
RP_API bool rp_mechanism_is_spent(const rp_world *world, const rp_placement *entity);

/* The level's word for one key bit, or NULL for 0. */
RP_API const char *rp_key_color(const rp_level *level, uint32_t key);

/* ---- Writing one ---- */

/* The first member of every mechanism's properties, named `base`. */
typedef struct rp_mechanism_base {
    rp_vec3 size; /* of its box, which is centred on the entity */
    uint32_t key; /* the colour needed to activate it, or 0 */
} rp_mechanism_base;

#define RP_MECHANISM_SIZE(owner, x, y, z) RP_PROPERTY_SIZE(owner, base.size, x, y, z, .key = "size")
#define RP_MECHANISM_LOCK(owner) RP_PROPERTY_KEY(owner, base.key, .key = "key")

/* The state of a mechanism that is awake. Once the last three are 0 it is at rest again. */
typedef struct rp_motion {
    uint32_t entity;
    float progress;  /* from 0 to 1 */
    rp_bool outward; /* heading for 1, or waiting there */
    uint32_t wait_steps;
} rp_motion;

/* What a kind of mechanism does. Every hook is optional. */
typedef struct rp_mechanism {
    uint32_t layer; /* its collider's; `touch` needs RP_LAYER_PICKUP or RP_LAYER_TRIGGER */
    bool anyone;    /* `touch` runs for any body, not just RP_GROUP_PLAYER */

    void (*validate)(const rp_scene *scene, const rp_placement *entity, rp_findings *findings);
    void (*spawn)(rp_world *world, const rp_placement *entity); /* may wake it */

    /* Called only if the visitor has the key. */
    rp_answer (*activate)(rp_world *world, const rp_placement *entity, rp_visitor visitor);
    /* Whether rp_mechanisms_use may choose it. */
    bool (*is_manual)(const rp_placement *entity);
    /* In every step that ends with the visitor overlapping it. */
    void (*touch)(rp_world *world, const rp_placement *entity, rp_visitor visitor, bool entered);
    /* In every step while it is awake. If it changes `progress`, its box moves as a mover does. */
    void (*step)(rp_world *world, const rp_placement *entity, rp_motion *motion);
    /* How far its box is from where the level put it. */
    rp_vec3 (*offset)(const rp_world *world, const rp_placement *entity, float progress);
} rp_mechanism;

#define RP_MECHANISM_KIND(type_name, owner, table, mechanism)           \
    RP_KIND(type_name, owner, table, .validate = rp_mechanism_validate, \
            .spawn = rp_mechanism_spawn, .behaviour = (mechanism))
RP_API void rp_mechanism_validate(const rp_scene *scene, const rp_placement *entity,
                                  rp_findings *findings);
RP_API void rp_mechanism_spawn(rp_world *world, const rp_placement *entity);

/* The table of any entity's kind, or NULL if it is no mechanism. */
RP_API const rp_mechanism *rp_mechanism_of(const rp_game *game, const rp_placement *entity);

/* The motion of a mechanism that has a `step`, which is woken if it was at rest. Good until
 * rp_mechanisms_step next returns. */
RP_API rp_motion *rp_mechanism_wake(rp_world *world, const rp_placement *entity);

/* Takes it out of the level, or puts it back. */
RP_API void rp_mechanism_set_spent(rp_world *world, const rp_placement *entity, bool spent);

/* A time as a whole number of steps, at least 1 if it is above 0. */
RP_API uint32_t rp_steps_in(const rp_world *world, float seconds);

/* Emits an event from it. `text` may be NULL. */
RP_API void rp_mechanism_emit(rp_world *world, const rp_placement *entity, const char *name,
                              const char *text, int32_t value);

/* ---- The pieces. docs/core/mechanisms.md lists their properties ---- */

/* A mover is solid, carries what stands on it, and stops while a body is in its way. */
typedef struct rp_mover {
    rp_mechanism_base base;
    rp_vec3 travel;
    float speed;
    float wait;     /* seconds; a door or lift with none stays at the far end */
    float phase;    /* seconds that a platform has run when it spawns */
    rp_bool manual; /* the use key works on the door or lift itself */
} rp_mover;

/* A button or a trigger. */
typedef struct rp_switch {
    rp_mechanism_base base;
    uint32_t target;
    rp_bool once;
    rp_bool anyone; /* actors set the trigger off too */
} rp_switch;

/* A key or a pickup. */
struct rp_pickup {
    rp_mechanism_base base;
    uint32_t color; /* the key that it gives, or 0 */
    uint32_t gives; /* an index in the game's list */
    int32_t amount; /* 0 if the level leaves that to the game */
};

typedef struct rp_exit {
    rp_mechanism_base base;
} rp_exit;

/* Leads to the scene door that `to` names, which leads back. */
typedef struct rp_scene_door {
    rp_mechanism_base base;
    rp_destination to;
} rp_scene_door;

RP_API extern const rp_mechanism rp_door_mechanism, rp_lift_mechanism, rp_platform_mechanism,
    rp_button_mechanism, rp_trigger_mechanism, rp_key_mechanism, rp_pickup_mechanism,
    rp_exit_mechanism, rp_scene_door_mechanism;
RP_API extern const rp_property rp_door_properties[], rp_lift_properties[],
    rp_platform_properties[], rp_button_properties[], rp_trigger_properties[], rp_key_properties[],
    rp_exit_properties[], rp_scene_door_properties[];

#define RP_DOOR_KIND RP_MECHANISM_KIND("door", rp_mover, rp_door_properties, &rp_door_mechanism)
#define RP_LIFT_KIND RP_MECHANISM_KIND("lift", rp_mover, rp_lift_properties, &rp_lift_mechanism)
#define RP_PLATFORM_KIND \
    RP_MECHANISM_KIND("platform", rp_mover, rp_platform_properties, &rp_platform_mechanism)
#define RP_BUTTON_KIND \
    RP_MECHANISM_KIND("button", rp_switch, rp_button_properties, &rp_button_mechanism)
#define RP_TRIGGER_KIND \
    RP_MECHANISM_KIND("trigger", rp_switch, rp_trigger_properties, &rp_trigger_mechanism)
#define RP_KEY_KIND RP_MECHANISM_KIND("key", rp_pickup, rp_key_properties, &rp_key_mechanism)
#define RP_EXIT_KIND RP_MECHANISM_KIND("exit", rp_exit, rp_exit_properties, &rp_exit_mechanism)
#define RP_SCENE_DOOR_KIND                                                   \
    RP_MECHANISM_KIND("scene_door", rp_scene_door, rp_scene_door_properties, \
                      &rp_scene_door_mechanism)

/* What a pickup can give is the game's own list of words, ending with NULL:
 *
 *     static const rp_property pickup_properties[] = {RP_PICKUP_PROPERTIES(gifts), {0}};
 *     static const rp_kind kinds[] = {RP_PICKUP_KIND(pickup_properties), {0}};
 *
 * Options for `gives`, such as `.name_stride`, may follow the list. */
#define RP_PICKUP_PROPERTIES(...)                                                 \
    RP_MECHANISM_SIZE(rp_pickup, 0.6f, 0.6f, 0.6f),                               \
        RP_PROPERTY_INT(rp_pickup, amount, 0, 0, 1000000, .required = false),     \
        RP_PROPERTY(rp_pickup, gives, RP_PROPERTY_TYPE_VARIETY, .required = true, \
                    .names = __VA_ARGS__)
#define RP_PICKUP_KIND(table) RP_MECHANISM_KIND("pickup", rp_pickup, table, &rp_pickup_mechanism)

#ifdef __cplusplus
}
#endif

#endif
