/* A run's result: its outcome and the game's channels, frozen at the step where it ends. */
#ifndef RUNPROOF_RESULT_H
#define RUNPROOF_RESULT_H

#include "runproof/world.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    RP_MAX_CHANNELS = 32
};

/* Its field's type says which member holds a channel's value. */
typedef union rp_word {
    uint32_t u32; /* also a boolean or an enum */
    int32_t i32;
    float f32;
} rp_word;

/* Starts as {0}. */
typedef struct rp_result {
    rp_outcome state;
    uint32_t step; /* of the tape: the end step, or the newest while still playing */
    bool unranked;
    rp_word channels[RP_MAX_CHANNELS];
} rp_result;

/* Takes the world's values after the tape's step `step`, unless the run had ended already. */
RP_API void rp_result_update(rp_result *result, const rp_world *world, uint32_t step);

/* Channels are numbered in the order of the state. A field's `channel` is its name. */
RP_API uint32_t rp_channel_count(const rp_world *world);
RP_API const rp_field *rp_channel_field(const rp_world *world, uint32_t channel);
RP_API uint32_t rp_channel_find(const rp_world *world, const char *name); /* or RP_NOWHERE */

#ifdef __cplusplus
}
#endif

#endif
