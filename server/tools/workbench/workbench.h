/* What the debugging commands ask of one demo's runner. Nothing here knows a game. */
#ifndef SERVER_TOOLS_WORKBENCH_WORKBENCH_H
#define SERVER_TOOLS_WORKBENCH_WORKBENCH_H

#include "server/tools/workbench/state_diff.h"
#include "server/verify/verifier.h"

/* One way to play a demo. */
typedef struct playback {
    verifier *verifier;
    const demo *demo;
    const char *version; /* NULL for the demo's own */
    bool from_new_game;
    const char *game; /* for a demo that names none; may be NULL */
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

/* As state_diff_compare, naming the rows of flat arrays as the demo's runner declares them. */
bool playback_compare(const playback *play, state_diff *diff, bytes left, bytes right, reason *why);

/* The tape's list of frames, unpacked into `scratch` if need be; absent for a game's own encoding.
 */
bool playback_frames(const demo *recorded, buffer *scratch, bytes *frames, reason *why);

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

/* The first step at which two replays differ. Starts as {0}. */
typedef struct first_difference {
    bool is_found;
    uint32_t step;
    buffer states[2]; /* at that step; empty if the runner gives none */
    state_diff diff;
} first_difference;

/* Keeps copies of the two snapshots, either of which may be absent, and compares them. */
bool first_difference_set(first_difference *found, const playback *play, uint32_t step, bytes left,
                          bytes right, reason *why);
void first_difference_free(first_difference *found);

/* The inputs and events of some steps, and the replay's state after the last. Starts as {0}. */
typedef struct recent_steps {
    step_range steps;
    /* JSON lists of objects with a "step"; absent if neither the runner nor the tape gives them. */
    bytes inputs;
    bytes events;
    bytes state; /* absent if the runner gives none */
    buffer reply;
    buffer frames;
} recent_steps;

/* Fetches the steps from `first` to `last`, where 0 is the start and has no input. */
bool recent_steps_fetch(const playback *play, uint32_t first, uint32_t last, recent_steps *recent,
                        reason *why);
void recent_steps_print(const recent_steps *recent);
void recent_steps_free(recent_steps *recent);

/* Appends JSON for a person: strings lose their quotes, and lists their brackets. */
void append_as_words(buffer *line, bytes value);

/* Starts as {0}; the caller frees `where`. */
typedef struct bisection {
    first_difference where;
    bool by_shared_fields; /* the versions digest differently, so only shared fields count */
} bisection;

/* Finds the first step at which two versions of a game differ. Fails if one of them differs from
 * itself. */
bool bisect_versions(const playback *play, const char *const versions[2], bisection *result,
                     reason *why);

/* Starts as {0}; the caller frees `where`. */
typedef struct synctest_result {
    uint32_t restores;
    first_difference where; /* between the run without a stop and the restored one */
    uint32_t restored_at;
    char refusal[REASON_MESSAGE_SIZE]; /* if the game would not take back its own snapshot */
} synctest_result;

/* Finds state that a game keeps outside its snapshot, by restoring before every step. */
bool synctest_demo(const playback *play, synctest_result *result, reason *why);

#endif
