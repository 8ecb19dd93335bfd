/* Rewind: the last few seconds of a run, kept as one keyframe a second and the tape after each.
 * Its memory depends on the history asked for, not on how long the run goes on. */
#ifndef RUNPROOF_REWIND_H
#define RUNPROOF_REWIND_H

#include "runproof/loop.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rp_rewind rp_rewind;

/* Keeps at least `history_seconds`, from the world as it is now. NULL if memory runs out. */
RP_API rp_rewind *rp_rewind_create(const rp_world *world, uint32_t history_seconds);
RP_API void rp_rewind_destroy(rp_rewind *rewind);

RP_API rp_listener rp_rewind_listener(rp_rewind *rewind);

/* The steps that can be reached, counted from the buffer's creation. */
RP_API uint32_t rp_rewind_oldest(const rp_rewind *rewind);
RP_API uint32_t rp_rewind_newest(const rp_rewind *rewind);

/* Finds the step `seconds` before the newest. Returns false if it is older than the history. */
RP_API bool rp_rewind_find(const rp_rewind *rewind, float seconds, uint32_t *step);

/* Puts any world of the same game and level in the state after `step`. */
RP_API bool rp_rewind_seek(const rp_rewind *rewind, uint32_t step, rp_world *world,
                           rp_error *error);

/* Takes `step` again in a world that is in the state before it. */
RP_API bool rp_rewind_play(const rp_rewind *rewind, uint32_t step, rp_world *world,
                           rp_error *error);

#ifdef __cplusplus
}
#endif

#endif
