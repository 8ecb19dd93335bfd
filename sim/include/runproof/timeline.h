/* A timeline gives a loop its past: looking back, carrying on from there, and the kill camera.
 * The past is shown in a second world, so the present is never disturbed and nothing is recorded.
 * Call rp_timeline_advance in place of rp_loop_advance, and draw rp_timeline_view. */
#ifndef RUNPROOF_TIMELINE_H
#define RUNPROOF_TIMELINE_H

#include "runproof/rewind.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rp_timeline rp_timeline;

typedef enum rp_timeline_mode {
    RP_TIMELINE_RUNNING,
    RP_TIMELINE_PAUSED,
    RP_TIMELINE_PREVIEW,
    RP_TIMELINE_KILL_CAMERA
} rp_timeline_mode;

/* Destroy the timeline before its loop. */
RP_API rp_timeline *rp_timeline_create(rp_loop *loop, uint32_t history_seconds, rp_error *error);
RP_API void rp_timeline_destroy(rp_timeline *timeline);

RP_API rp_tick rp_timeline_advance(rp_timeline *timeline, double seconds);

/* The world to draw. */
RP_API const rp_world *rp_timeline_view(const rp_timeline *timeline);
RP_API rp_timeline_mode rp_timeline_mode_of(const rp_timeline *timeline);
RP_API const rp_rewind *rp_timeline_history(const rp_timeline *timeline);

/* Both return to the present first, which is also how a kill camera is skipped. */
RP_API void rp_timeline_pause(rp_timeline *timeline);
RP_API void rp_timeline_resume(rp_timeline *timeline);

/* One step, recorded like any other. Returns false unless paused in the present. */
RP_API bool rp_timeline_step(rp_timeline *timeline);

/* Shows the moment `seconds` ago while the present waits. False if it is older than the history. */
RP_API bool rp_timeline_preview(rp_timeline *timeline, float seconds);

/* Makes the previewed moment the present, and runs. Every recorder drops what came after it.
 * Returns false if nothing is being previewed. */
RP_API bool rp_timeline_release(rp_timeline *timeline);

/* Replays the last `seconds`, or as much as there is, at the loop's pace and deaf to the controls.
 * The present then carries on as it was. Returns false if there is nothing to replay. */
RP_API bool rp_timeline_kill_camera(rp_timeline *timeline, float seconds);

#ifdef __cplusplus
}
#endif

#endif
