/* A recorder keeps what a demo needs: the start, the tape, the digests and the result.
 * runproof/demo.h writes it out. Any number may follow one world, each from its own start. */
#ifndef RUNPROOF_RECORDER_H
#define RUNPROOF_RECORDER_H

#include "runproof/loop.h"
#include "runproof/result.h"
#include "runproof/tape.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    RP_DEFAULT_CHECKPOINT_STEPS = 25,
    RP_DEFAULT_HISTORY_BUDGET = 8 * 1024 * 1024
};

typedef struct rp_recorder rp_recorder;

/* Starts at the world as it is now, with a checkpoint `every` so many steps (0 for the default).
 * The world must outlive the recorder. Returns NULL if memory runs out. */
RP_API rp_recorder *rp_recorder_create(const rp_world *world, uint32_t every);
RP_API void rp_recorder_destroy(rp_recorder *recorder);

/* Follows a loop. After a rewind it drops the steps undone, or starts again if that is all. */
RP_API rp_listener rp_recorder_listener(rp_recorder *recorder);

/* Without a loop: call after each rp_world_step, with its frame. */
RP_API void rp_recorder_step(rp_recorder *recorder, rp_world *world, const rp_frame *frame);

typedef struct rp_recording {
    const rp_world *world; /* for its game, level and tables */
    const void *start;     /* a snapshot */
    rp_tape tape;
    rp_result result;
    uint32_t every;
    uint32_t checkpoint_count; /* one at each multiple of `every`, and at the last step */
    const uint64_t *digests;
    const uint16_t *sections; /* for each checkpoint, the low bits of each section's digest */
    const uint16_t *trail;    /* for each step, the low bits of its digest */
} rp_recording;

/* What has been recorded, good until the next step. Returns false if memory ran out on the way. */
RP_API bool rp_recorder_read(const rp_recorder *recorder, rp_recording *recording);

/* A recorder also keeps how the live state changed at each step, from the first until that has
 * taken `bytes` of memory; 0 keeps nothing. Returns false once a step has been recorded. */
RP_API bool rp_recorder_set_history_budget(rp_recorder *recorder, size_t bytes);

/* Writes the state after a step of the recording, as rp_state_save would have. Step 0 is its start.
 * For a step past the history it plays the tape again in a world of its own and sets `replayed`,
 * which may be NULL. Such a snapshot shows no write from outside the step. */
RP_API bool rp_recorder_snapshot(const rp_recorder *recorder, uint32_t step, void *snapshot,
                                 bool *replayed, rp_error *error);

#ifdef __cplusplus
}
#endif

#endif
