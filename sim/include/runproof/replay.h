/* A replay is a pure function of game, level, start and tape: whatever the world did before makes
 * no difference. */
#ifndef RUNPROOF_REPLAY_H
#define RUNPROOF_REPLAY_H

#include "runproof/result.h"
#include "runproof/tape.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Every member is optional. */
typedef struct rp_replay_options {
    const void *start; /* an untrusted snapshot; otherwise a new game from the tape's seed */
    uint16_t *trail;   /* receives the low bits of every step's digest */

    /* Called at step 0, with no frame, and then after each step that it asks for by returning that
     * step's number. It may digest and save the world, and must not change it. */
    uint32_t (*observe)(void *context, rp_world *world, uint32_t step, const rp_frame *frame);
    void *context;
} rp_replay_options;

typedef struct rp_replay_report {
    bool fresh; /* it began at the new game of the tape's seed */
    rp_result result;

    /* Both through the end step. The fingerprint means nothing if the game has no `player_at`. */
    uint32_t input_changes;
    uint64_t fingerprint;
} rp_replay_report;

typedef enum rp_replay_status {
    RP_REPLAY_DONE,
    RP_REPLAY_BAD_START,
    RP_REPLAY_BAD_INPUT
} rp_replay_status;

/* Plays the whole tape and leaves the world at its last step. `options` may be NULL. */
RP_API rp_replay_status rp_replay(rp_world *world, const rp_tape *tape,
                                  const rp_replay_options *options, rp_replay_report *report,
                                  rp_error *error);

#ifdef __cplusplus
}
#endif

#endif
