/* Breaches: holes that blasts cut in breakable brushes. The state is the list of holes, six numbers
 * each, and a restore cuts them again from the level as authored. Ramps and triangles are never
 * cut, and navigation keeps its walls. List the module after rp_collision_module. */
#ifndef RUNPROOF_BREACH_H
#define RUNPROOF_BREACH_H

#include "runproof/collision.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    RP_MAX_HOLES = 64,    /* in a scene */
    RP_MAX_PIECES = 1024, /* left of all the brushes that were cut */
    RP_BOX_PIECES = 6
};

/* Its section is `breaches`, and a scene switch heals them. */
RP_API extern const rp_module rp_breach_module;

typedef struct rp_breach_options {
    bool (*breakable)(const rp_brush *brush); /* must depend on the brush alone */
} rp_breach_options;

/* A box minus a box. Returns how many pieces are left; the box itself if the two do not overlap. */
RP_API uint32_t rp_box_subtract(rp_box box, rp_box hole, rp_box pieces[RP_BOX_PIECES]);

/* Cuts the hole. Returns false, and changes nothing, if it touches nothing breakable or the scene
 * has no room for more holes or pieces. */
RP_API bool rp_breach_cut(rp_world *world, rp_box hole);

RP_API uint32_t rp_breach_count(const rp_world *world);

/* For a renderer: a number that changes whenever the pieces may have, also on a restore. It is not
 * state, so the simulation must not read it. */
RP_API uint32_t rp_breach_version(const rp_world *world);

/* Whether a brush of the scene has been replaced by its pieces. */
RP_API bool rp_breach_is_cut(const rp_world *world, uint32_t brush);

/* What is left of those brushes; each piece's owner names its brush. */
RP_API const rp_collider *rp_breach_pieces(const rp_world *world, uint32_t *count);

#ifdef __cplusplus
}
#endif

#endif
