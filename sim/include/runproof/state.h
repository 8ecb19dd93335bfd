/* A world's state as a whole: its sections, its digest, and snapshots in memory.
 * A snapshot is a copy of the block, good for worlds of the same game version and level; files
 * hold the JSON of runproof/snapshot.h instead. */
#ifndef RUNPROOF_STATE_H
#define RUNPROOF_STATE_H

#include "runproof/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The table of the whole block: one field a section, ending with {0}. */
RP_API const rp_field *rp_state_sections(const rp_world *world);
RP_API uint32_t rp_state_section_count(const rp_world *world);

RP_API size_t rp_state_size(const rp_world *world);
RP_API const void *rp_state_data(const rp_world *world);

/* `snapshot` has rp_state_size bytes, aligned as a uint32_t. */
RP_API void rp_state_save(const rp_world *world, void *snapshot);

/* Checks ranges, handles and the game's invariants, then takes the snapshot and rebuilds the
 * caches. A refusal names the field and leaves the world untouched. */
RP_API bool rp_state_restore(rp_world *world, const void *snapshot, rp_error *error);

/* Whether every live word is the same. */
RP_API bool rp_state_equals(const rp_world *world, const void *snapshot);

/* XXH3-64 of the live words of all sections in order, with each cold field replaced by its own
 * XXH3-64. If `sections` is not NULL it receives the same for each section. */
RP_API uint64_t rp_state_digest(rp_world *world, uint64_t *sections);

#ifdef __cplusplus
}
#endif

#endif
