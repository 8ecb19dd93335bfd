/* Controls gather a client's devices, at any rate, into one frame a step. An edge is latched until
 * a step takes it, and analogue input is quantised here, so the tape holds what was played. */
#ifndef RUNPROOF_CONTROLS_H
#define RUNPROOF_CONTROLS_H

#include "runproof/world.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rp_controls rp_controls;

/* Returns NULL if memory runs out. */
RP_API rp_controls *rp_controls_create(const rp_game *game);
RP_API void rp_controls_destroy(rp_controls *controls);

/* Binds a key or button, by any number the client likes, to an action's name or to one of
 * "moveForward", "moveBack", "moveLeft" and "moveRight". Several keys may share an action. Returns
 * false for an unknown name, or past 128 bindings. */
RP_API bool rp_controls_bind(rp_controls *controls, uint32_t key, const char *action);

/* A bound key went down or up. Repeats are harmless. */
RP_API void rp_controls_key(rp_controls *controls, uint32_t key, bool down);

/* The same for an action, without a binding. */
RP_API void rp_controls_hold(rp_controls *controls, uint32_t action, bool down);

/* The stick, until it is set again. With the direction keys it is cut to length 1. */
RP_API void rp_controls_move(rp_controls *controls, float right, float forward);

/* Adds look movement, kept to 1/256 of a unit; what is left over goes into a later step. */
RP_API void rp_controls_look(rp_controls *controls, float x, float y);

/* An analog action's strength, kept to 1/256. */
RP_API void rp_controls_value(rp_controls *controls, uint32_t action, float value);

RP_API void rp_controls_slot(rp_controls *controls, int32_t slot);

/* Queues a command that changes the world for the next step. Returns false if it is not one, if a
 * parameter does not fit, or if that step has RP_MAX_FRAME_CALLS already. */
RP_API bool rp_controls_call(rp_controls *controls, uint32_t command, const void *parameters);

/* Commands queued for the next step, which is the index that rp_world_reply has for the next. */
RP_API uint32_t rp_controls_call_count(const rp_controls *controls);

/* Drops taps, look and slot that no step has taken, as when they were made during a pause. */
RP_API void rp_controls_forget_edges(rp_controls *controls);

/* Lets go of everything but queued commands, as when the window loses focus. */
RP_API void rp_controls_release_all(rp_controls *controls);

/* The frame for the world's next step, good until the controls are next used. Buttons that the
 * world holds and the player does not, as after a rewind, are released. */
RP_API const rp_frame *rp_controls_take(rp_controls *controls, const rp_world *world);

/* Something that plays a game through its controls, for tests and benchmarks. */
typedef struct rp_bot {
    void *(*create)(const rp_world *world, uint32_t seed); /* NULL if memory runs out */
    void (*play)(void *bot, const rp_world *world, rp_controls *controls); /* before each step */
    void (*destroy)(void *bot);
} rp_bot;

#ifdef __cplusplus
}
#endif

#endif
