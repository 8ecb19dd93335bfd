/* Publishes a game's channels after each step, for other threads to read without a lock. */
#ifndef RUNPROOF_CHANNELS_H
#define RUNPROOF_CHANNELS_H

#include "runproof/loop.h"
#include "runproof/result.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct rp_channels rp_channels;

/* The values after one step. Starts as {0}, and remembers what its reader saw last. */
typedef struct rp_channel_values {
    uint32_t step; /* since the new game */
    rp_outcome state;
    rp_word values[RP_MAX_CHANNELS];    /* numbered as by rp_channel_find */
    uint32_t versions[RP_MAX_CHANNELS]; /* each grows when its value changes */
} rp_channel_values;

/* Publishes the world as it is now. Returns NULL if memory runs out. */
RP_API rp_channels *rp_channels_create(const rp_world *world);
RP_API void rp_channels_destroy(rp_channels *channels);

/* Publishing belongs to the thread that steps. The listener does it after each step and rewind. */
RP_API void rp_channels_publish(rp_channels *channels, const rp_world *world);
RP_API rp_listener rp_channels_listener(rp_channels *channels);

/* From any thread. All values are of one step. Returns a bit for each channel that has changed
 * since `seen` was last filled, even if it has changed back. */
RP_API uint32_t rp_channels_read(const rp_channels *channels, rp_channel_values *seen);

#ifdef __cplusplus
}
#endif

#endif
