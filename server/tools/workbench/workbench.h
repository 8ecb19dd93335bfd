/* One demo on the workbench, and what can be asked of its runner. Nothing here knows a game. */
#ifndef SERVER_TOOLS_WORKBENCH_WORKBENCH_H
#define SERVER_TOOLS_WORKBENCH_WORKBENCH_H

#include "server/tools/workbench/state_diff.h"
#include "server/verify/verifier.h"

/* One way to play a demo. */
typedef struct playback {
    verifier *judge;
    const demo *run;
    const char *version; /* NULL for the demo's own */
    bool from_new_game;
} playback;

typedef struct step_range {
    uint32_t first;
    uint32_t count;
} step_range;

/* What to ask of one replay. */
typedef struct playback_request {
    step_range digests;
    step_range states;
    step_range events;
    bool synctest;
} playback_request;

/* Replaces `reply` with the runner's answer. */
bool playback_ask(const playback *play, playback_request request, buffer *reply, reason *why);

/* The snapshot of a step in a reply, or absent. */
bytes playback_state_in(const buffer *reply, uint32_t step);

/* Refuses, for a runner that left that snapshot out. */
bool playback_refuse_stateless(uint32_t step, reason *why);

/* The tape's list of frames, unpacked into `scratch` if need be; absent for a game's own encoding.
 */
bool playback_frames(const demo *run, buffer *scratch, bytes *frames, reason *why);

/* Snapshots step after step. They are fetched in batches, as all of a long run's would not fit in
 * memory. Starts as {.play = ..., .step = the first wanted}. */
typedef struct state_stream {
    const playback *play;
    uint32_t step;
    uint32_t fetched_until;
    uint32_t batch_size;
    buffer reply;
    json_cursor cursor;
} state_stream;

/* `state` is good until the next call, and absent if the runner did not give it. */
bool state_stream_next(state_stream *stream, bytes *state, reason *why);
void state_stream_free(state_stream *stream);

/* Where two replays part. Starts as {0}. */
typedef struct parting {
    bool is_found;
    uint32_t step;
    buffer states[2]; /* at that step; empty if the runner gives none */
    state_diff diff;
} parting;

/* Keeps copies of the two snapshots, either of which may be absent, and compares them. */
bool parting_note(parting *found, uint32_t step, bytes left, bytes right, reason *why);
void parting_free(parting *found);

#endif
