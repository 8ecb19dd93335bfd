/* Snapshots as JSON: every field by name, exact to the bit. This is a demo's `start`, and what
 * `runproof state` prints and `runproof explain --client-state` reads. */
#ifndef RUNPROOF_SNAPSHOT_H
#define RUNPROOF_SNAPSHOT_H

#include "runproof/recorder.h"
#include "runproof/state.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The world's state as text with a NUL, to be freed with rp_free; NULL if memory runs out. `size`
 * may be NULL. */
RP_API char *rp_snapshot_to_json(const rp_world *world, size_t *size);

/* The same for a past step, which rp_recorder_snapshot describes. This is what a client sends when
 * its run has diverged. Returns NULL if there is no such step or memory runs out. */
RP_API char *rp_recorder_snapshot_to_json(const rp_recorder *recorder, uint32_t step,
                                          bool *replayed, size_t *size, rp_error *error);

/* Restores untrusted text. A refusal names the field and leaves the world untouched. */
RP_API bool rp_snapshot_from_json(rp_world *world, const char *json, size_t size, rp_error *error);

/* Sets one field, such as "player.body.at[1]", to a JSON value, as a memory editor would. The state
 * must still pass the checks of a restore. */
RP_API bool rp_snapshot_poke(rp_world *world, const char *path, const char *json, rp_error *error);

#ifdef __cplusplus
}
#endif

#endif
