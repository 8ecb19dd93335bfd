/* The client's loop: steps a world at its fixed rate, whatever the display's, and tells listeners.
 *
 *     rp_loop_listen(loop, rp_recorder_listener(recorder));
 *     each frame: feed rp_loop_controls(loop), then draw with rp_loop_advance(loop, seconds).alpha
 */
#ifndef RUNPROOF_LOOP_H
#define RUNPROOF_LOOP_H

#include "runproof/clock.h"
#include "runproof/controls.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    RP_MAX_LISTENERS = 16
};

typedef struct rp_loop rp_loop;

/* Every hook is optional. Listeners are called in the order they were added. One may pause, and
 * add or remove listeners, but must not step, advance or rewind the loop. */
typedef struct rp_listener {
    void *context;
    /* Once a frame, paused or not. */
    void (*poll)(void *context, const rp_world *world);
    /* Before a step takes its input. */
    void (*prepare)(void *context, const rp_world *world, rp_controls *controls);
    void (*stepped)(void *context, rp_world *world, const rp_frame *frame);
    /* The world has gone back by that many steps. */
    void (*rewound)(void *context, rp_world *world, uint32_t steps_back);
} rp_listener;

/* The world must outlive the loop. Returns NULL if memory runs out. */
RP_API rp_loop *rp_loop_create(rp_world *world);
RP_API void rp_loop_destroy(rp_loop *loop);

RP_API rp_world *rp_loop_world(const rp_loop *loop);
RP_API rp_controls *rp_loop_controls(const rp_loop *loop);

/* Returns false past RP_MAX_LISTENERS. */
RP_API bool rp_loop_listen(rp_loop *loop, rp_listener listener);
RP_API void rp_loop_unlisten(rp_loop *loop, const void *context);

/* Takes the steps that `seconds` of real time call for. A listener that pauses stops the rest. */
RP_API rp_tick rp_loop_advance(rp_loop *loop, double seconds);

RP_API void rp_loop_set_paused(rp_loop *loop, bool paused);
RP_API bool rp_loop_is_paused(const rp_loop *loop);

/* One step, which listeners see like any other. Returns false unless the loop is paused. */
RP_API bool rp_loop_step(rp_loop *loop);

/* Changes the pace and never the size of a step. */
RP_API void rp_loop_set_time_scale(rp_loop *loop, double scale);
RP_API double rp_loop_time_scale(const rp_loop *loop);

/* Forgets the time owed and the state before, as after loading or restoring. */
RP_API void rp_loop_reset_clock(rp_loop *loop);

/* Tells the listeners that the world was put back. runproof/timeline.h does this for you. */
RP_API void rp_loop_rewound(rp_loop *loop, uint32_t steps_back);

/* For interpolation: given a pointer into the world's state, the same place before the last step.
 * After a change of scene it is the present, so that nothing is drawn sliding across. */
RP_API const void *rp_loop_before(const rp_loop *loop, const void *now);

#ifdef __cplusplus
}
#endif

#endif
