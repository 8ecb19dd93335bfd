/* The broadphase for boxes that come, move and go.
 *
 * Space is cut into slabs along X and along Z, and each slab has a bit for every collider that
 * reaches into it. What may be near a box is then an OR and an AND of a few words, and a move
 * changes a few bits, so there is never an index to rebuild. Slabs wrap round, which costs only
 * some needless tests in a large level. */
#ifndef RUNPROOF_WORLD_COLLIDERS_H
#define RUNPROOF_WORLD_COLLIDERS_H

#include "lanes.h"
#include "runproof/collision.h"

/* Slabs are a metre thick, and counted from this far below 0. */
#define RP__SLAB_EXTENT 32768.0f

enum {
    RP__SLABS = 64,
    RP__BLOCK_SLOTS = 64,
    RP__SHORTLIST = 8
};

/* Colliders on these layers move all the time, so it does not pay to remember where they are. */
#define RP__RESTLESS_LAYERS ((uint32_t)(RP_LAYER_PLAYER | RP_LAYER_ACTORS))

/* The bits of RP__BLOCK_SLOTS colliders. */
typedef struct rp__collider_block {
    uint64_t taken;
    uint64_t moved; /* since it was set; not kept up for restless ones */
    uint64_t layers[32];
    uint64_t slabs[2][RP__SLABS];
} rp__collider_block;

/* The first slab that a box reaches along X and along Z, then the last, before wrapping. */
typedef struct rp__slab_span {
    int32_t slabs[4];
} rp__slab_span;

typedef struct rp__slot {
    rp_collider collider;
    rp__slab_span span;
    struct rp__slot *next; /* with the same hash of its owner */
} rp__slot;

/* A collider that has moved in this step. */
typedef struct rp__mover {
    const rp__slot *slot;
    rp_box from;
    rp_box swept; /* all that it passed through, and what stood on that */
} rp__mover;

typedef struct rp__colliders {
    rp__slot *slots;
    rp__collider_block *blocks;
    rp__slot **buckets;
    rp__mover *movers; /* in the order of their owners */
    uint32_t capacity;
    uint32_t block_count; /* through the last that has been used */
    uint32_t bucket_count;
    uint32_t mover_count;
    uint32_t layers;  /* every layer that has been used */
    uint64_t edition; /* changes whenever a shortlist may have become wrong; never 0 */
} rp__colliders;

/* The colliders, restless ones aside, that can overlap some region for as long as the edition
 * lasts: those that lie still within it, and those that move about in its slabs. */
typedef struct rp__shortlist {
    uint64_t edition;
    uint32_t layers; /* of all of them together */
    uint32_t count;  /* above RP__SHORTLIST if they did not fit */
    const rp_collider *colliders[RP__SHORTLIST];
} rp__shortlist;

static inline bool rp__owner_before(rp_owner a, rp_owner b)
{
    return a.group != b.group ? a.group < b.group : a.id < b.id;
}

/* Returns false if memory runs out. */
bool rp__colliders_allocate(rp__colliders *set, rp_world *world, uint32_t capacity);
void rp__colliders_clear(rp__colliders *set);

/* The pointer to the owner's slot, or the NULL that ends its bucket. */
static inline rp__slot **rp__colliders_link(const rp__colliders *set, rp_owner owner)
{
    const uint32_t group_stride = 0x9E3779B1u;
    rp__slot **link =
        &set->buckets[(owner.group * group_stride + owner.id) & (set->bucket_count - 1)];
    while (*link != NULL && !rp_owner_equals((*link)->collider.owner, owner)) {
        link = &(*link)->next;
    }
    return link;
}

/* NULL if the owner has no collider. */
static inline rp__slot *rp__colliders_find(const rp__colliders *set, rp_owner owner)
{
    return *rp__colliders_link(set, owner);
}

static inline rp__slab_span rp__span_of(rp__lanes min, rp__lanes max)
{
    rp__lanes sides = rp__footprint(min, max);
    sides = rp__higher(rp__plus(sides, rp__every(RP__SLAB_EXTENT)), rp__every(0));
    sides = rp__lower(sides, rp__every(2 * RP__SLAB_EXTENT));
    rp__slab_span span;
    rp__truncate(sides, span.slabs);
    return span;
}

/* Brings the slabs in line with the slot's new box. */
void rp__colliders_note_move(rp__colliders *set, rp__slot *slot);

static inline void rp__colliders_place(rp__colliders *set, rp__slot *slot, rp__lanes min,
                                       rp__lanes max)
{
    rp__slab_span span = rp__span_of(min, max);
    slot->collider.box = (rp_box){rp__vector_of(min), rp__vector_of(max)};
    if (!rp__same_wholes(span.slabs, slot->span.slabs) ||
        (slot->collider.layer & ~RP__RESTLESS_LAYERS) != 0) {
        rp__colliders_note_move(set, slot);
    }
}

/* Those that the filter sees and that overlap the region, in no particular order. */
uint32_t rp__colliders_within(const rp__colliders *set, const rp__region *region,
                              const rp_filter *filter, const rp_collider **found);

void rp__colliders_shortlist(const rp__colliders *set, const rp__region *region,
                             rp__shortlist *list);

#endif
