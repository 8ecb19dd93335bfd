/* State machines as constant tables. The first state is the machine itself; any state may hold
 * others, and then names the one it begins in. Behaviour is attached as hooks, so what a state sets
 * on entry is undone however it is left.
 *
 *     static const rp_machine_state states[] = {
 *         [LAMP] = {"lamp", .initial = WHOLE},
 *         [WHOLE] = {"whole", .initial = OFF},
 *         [OFF] = {"whole.off", WHOLE},
 *         [ON] = {"whole.on", WHOLE, .hooks = {SHINE(60)}},
 *         [BROKEN] = {"broken", RP_PAYLOAD(lamp, blow)},
 *         {0}};
 *     static const rp_transition transitions[] = {
 *         {RP_IN(OFF), ON, .when = is_dark},
 *         {RP_IN(ON), OFF, .after_steps = 600},
 *         {RP_ANY, BROKEN, .on = STRUCK},
 *         {0}};
 *
 * All that changes is the rp_mind in the owner's state, so a restore fires no hooks. */
#ifndef RUNPROOF_MACHINE_H
#define RUNPROOF_MACHINE_H

#include "runproof/world.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    RP_MAX_MACHINE_STATES = 32,
    RP_MAX_HOOKS = 4
};

typedef struct rp_mind {
    uint32_t state; /* the innermost active one */
    uint32_t since; /* the step at which it was entered */
} rp_mind;

/* The field table of an rp_mind, which shows the state by name. */
#define RP_MIND_FIELDS(states)                                                        \
    {                                                                                 \
        RP_ENUM(rp_mind, state, &(states)[0].name, .name_stride = sizeof(states)[0]), \
            RP_U32(rp_mind, since, 0, UINT32_MAX),                                    \
        {                                                                             \
            0                                                                         \
        }                                                                             \
    }

/* One piece of behaviour; each function is optional and is given `amount`. Only `step` may send a
 * signal to its own machine. */
typedef struct rp_hook {
    void (*enter)(rp_world *world, void *owner, float amount);
    void (*step)(rp_world *world, void *owner, float amount);
    void (*exit)(rp_world *world, void *owner, float amount);
    float amount;
} rp_hook;

typedef struct rp_machine_state {
    const char *name; /* a path such as "alive.idle", so that a snapshot shows all that is active */
    uint32_t within;  /* an earlier state */
    uint32_t initial; /* 0 if it holds no others */
    uint32_t payload_offset, payload_size;
    rp_hook hooks[RP_MAX_HOOKS]; /* entered and stepped in order, and left in reverse */
} rp_machine_state;

/* The member of the owner that holds a state's payload: the signal's while the state is active, and
 * zeros otherwise. */
#define RP_PAYLOAD(owner, member) \
    .payload_offset = offsetof(owner, member), .payload_size = RP_MEMBER_SIZE(owner, member)

/* Sets of states, joined with |. A state stands for all those within it. */
#define RP_IN(state) (1u << (state))
#define RP_ANY RP_IN(0)

/* The first transition whose conditions all hold is taken. One that leads to an active state leaves
 * it and enters it again. */
typedef struct rp_transition {
    uint32_t from;
    uint32_t to;
    uint32_t on;          /* a signal of the game's, from 1; 0 for rp_machine_think */
    uint32_t after_steps; /* in the innermost state */
    bool (*when)(rp_world *world, const void *owner);
} rp_transition;

typedef struct rp_machine {
    const rp_machine_state *states; /* both end with {0} */
    const rp_transition *transitions;
    uint32_t mind_offset; /* of the rp_mind in the owner */
} rp_machine;

/* Enters the machine and its initial states, outermost first. */
RP_API void rp_machine_start(const rp_machine *machine, rp_world *world, void *owner);

/* Leaves every active state, innermost first. Call it before removing an owner. */
RP_API void rp_machine_stop(const rp_machine *machine, rp_world *world, void *owner);

/* Runs the step hooks of the active states, outermost first, until one of them changes the state.
 */
RP_API void rp_machine_step(const rp_machine *machine, rp_world *world, void *owner);

/* Takes at most one transition that waits for no signal, and says whether it did. */
RP_API bool rp_machine_think(const rp_machine *machine, rp_world *world, void *owner);

/* The same for a signal. A state that it enters keeps the payload, if that has the state's size. */
RP_API bool rp_machine_send(const rp_machine *machine, rp_world *world, void *owner,
                            uint32_t signal, const void *payload, size_t payload_size);

RP_API bool rp_machine_is_in(const rp_machine *machine, const void *owner, uint32_t state);

/* The innermost active state's name. */
RP_API const char *rp_machine_state_name(const rp_machine *machine, const void *owner);

/* Checks the tables; the message names the state or transition at fault. */
RP_API bool rp_machine_check(const rp_machine *machine, rp_error *error);

/* Checks an untrusted mind whose state is in range: it must be an innermost one. */
RP_API bool rp_machine_check_mind(const rp_machine *machine, const void *owner, rp_error *error);

#ifdef __cplusplus
}
#endif

#endif
