/* The collision module's cache, and the searches that bodies and queries share.
 *
 * A search first gathers the solids in a region and then tests each. Whether a solid is hit depends
 * on that solid and the path alone, and ties go by owner, so neither the size of the region nor the
 * order of gathering can change an answer. */
#ifndef RUNPROOF_WORLD_SPACE_H
#define RUNPROOF_WORLD_SPACE_H

#include "colliders.h"
#include "shapes.h"
#include "tree.h"

enum {
    RP__NEIGHBOURHOODS = 256,
    RP__NEIGHBOURS = 47,
    RP__HULL_BITS = 7
};

/* The brushes, their pieces, the triangles and the colliders around a body, kept until it leaves
 * the region. */
typedef struct rp__neighbourhood {
    rp__region region;
    rp__lanes made_at;       /* the far corner of what it was made around */
    uint32_t count;          /* above RP__NEIGHBOURS if they did not fit */
    uint32_t shared_layers;  /* those that every one of them is on; 0 if they did not fit */
    rp__shortlist shortlist; /* made when it is first needed */
    const rp_collider *solids[RP__NEIGHBOURS];
} rp__neighbourhood;

/* What a breach has left of one brush. */
typedef struct rp__cut {
    bool is_cut;
    uint32_t count;
    const rp_collider *pieces;
} rp__cut;

typedef struct rp__space {
    const rp_scene *scene;
    const rp__tree *tree;
    rp__tree *trees; /* one a scene, built on first entry */
    rp__colliders colliders;
    const rp__cut *cuts; /* by brush; NULL while there is no hole */
    rp__neighbourhood *neighbourhoods;
    rp__neighbourhood *latest; /* that of the body that stepped last */
    rp__hull *hulls;           /* of the ramps and triangles met lately */

    /* Scratch, with room for every solid. One search uses it at a time. */
    uint32_t *indices;
    const rp_collider **solids;
} rp__space;

typedef struct rp__search {
    rp__space *space;
    rp_filter filter;
    uint32_t without;                 /* layers that hide a solid, whatever its others */
    const rp_collider *passed;        /* one more solid that stops nothing */
    rp__neighbourhood *neighbourhood; /* NULL to ask the tree each time */
    rp__region region;
    uint32_t count;      /* of `space->solids` */
    bool started_inside; /* a sweep has begun in a solid */
} rp__search;

static inline rp__space *rp__space_of(const rp_world *world)
{
    return rp_world_part(world, &rp_collision_module)->cache;
}

/* Something must be gathered before the first sweep. */
static inline void rp__search_begin(rp__search *search, rp__space *space, rp_filter filter)
{
    search->space = space;
    search->filter = filter;
    search->count = 0;
    search->without = 0;
    search->passed = NULL;
    search->neighbourhood = NULL;
    search->started_inside = false;
}

/* A neighbourhood depends on no filter, so any will do; a body does best with one of its own. */
static inline rp__neighbourhood *rp__neighbourhood_of(const rp__space *space, const rp__slot *slot)
{
    size_t index = slot != NULL ? (size_t)(slot - space->colliders.slots) + 1 : 0;
    return &space->neighbourhoods[index % RP__NEIGHBOURHOODS];
}

static inline uint32_t rp__ramp_of(const rp__space *space, const rp_collider *solid)
{
    return solid->owner.group == RP_GROUP_BRUSH ? space->scene->brushes[solid->owner.id].ramp
                                                : RP_RAMP_NONE;
}

static inline bool rp__is_box(const rp__space *space, const rp_collider *solid)
{
    return solid->owner.group != RP_GROUP_TRIANGLE && rp__ramp_of(space, solid) == RP_RAMP_NONE;
}

static inline bool rp__contact_before(const rp__contact *contact, const rp__contact *other)
{
    return other->solid == NULL || contact->order < other->order ||
           (contact->order == other->order &&
            rp__owner_before(contact->solid->owner, other->solid->owner));
}

/* Empties the caches that belong to a scene. */
void rp__space_forget(rp__space *space);

/* Call whenever the cuts change, even within the same array. */
void rp__space_set_cuts(rp__space *space, const rp__cut *cuts);

void rp__search_gather(rp__search *search, const rp__region *region);

/* The same as rp__colliders_within, for a region that lies within the neighbourhood's. */
static RP__ALWAYS_INLINE uint32_t rp__colliders_near(const rp__colliders *set,
                                                     rp__neighbourhood *near,
                                                     const rp__region *region,
                                                     const rp_filter *filter,
                                                     const rp_collider **found)
{
    rp__shortlist *list = &near->shortlist;
    if ((filter->mask & set->layers & RP__RESTLESS_LAYERS) != 0) {
        return rp__colliders_within(set, region, filter, found);
    }
    if (list->edition != set->edition) {
        rp__colliders_shortlist(set, &near->region, list);
    }
    if ((list->layers & filter->mask) == 0) {
        return 0;
    }
    if (list->count > RP__SHORTLIST) {
        return rp__colliders_within(set, region, filter, found);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const rp_collider *collider = list->colliders[i];
        if ((collider->layer & filter->mask) != 0 && rp__region_overlaps(region, &collider->box) &&
            !rp_owner_equals(collider->owner, filter->ignore)) {
            found[count++] = collider;
        }
    }
    return count;
}

/* The same as rp__search_gather, for a search with a neighbourhood, which usually has just what is
 * wanted. */
static RP__ALWAYS_INLINE void rp__search_gather_near(rp__search *search, rp__region region)
{
    const rp__space *space = search->space;
    rp__neighbourhood *near = search->neighbourhood;
    search->region = region;
    if (!rp__region_contains(&near->region, &region) ||
        (near->shared_layers & search->filter.mask) == 0) {
        rp__search_gather(search, &search->region);
        return;
    }
    const rp_collider **found = space->solids;
    size_t count = 0;
    for (size_t i = 0, end = near->count; i < end; i++) {
        found[count] = near->solids[i];
        count += rp__region_overlaps(&region, &near->solids[i]->box);
    }
    if ((search->filter.mask & space->colliders.layers) != 0) {
        count += rp__colliders_near(&space->colliders, near, &search->region, &search->filter,
                                    found + count);
    }
    search->count = (uint32_t)count;
}

/* Puts the colliders that overlap a box into `space->solids`, and returns how many they are. The
 * box is often that of the body that has just stepped. */
static inline uint32_t rp__space_overlaps(const rp__space *space, const rp_box *box,
                                          const rp_filter *filter)
{
    const rp__region region = rp__region_of(*box);
    if (rp__region_contains(&space->latest->region, &region)) {
        return rp__colliders_near(&space->colliders, space->latest, &region, filter, space->solids);
    }
    return rp__colliders_within(&space->colliders, &region, filter, space->solids);
}

/* Gathers only what lies along a long path, for one sweep or ray on exactly that path. */
void rp__search_gather_along(rp__search *search, rp_vec3 from, rp_vec3 move, rp_vec3 half);

/* The first solid in a box's way. Gathers again if the path leaves the region. */
bool rp__search_sweep(rp__search *search, rp__lanes from, rp__lanes move, rp__lanes half,
                      rp__contact *first);

/* The first of the gathered solids that a ray hits, or with `any`, one of them. */
bool rp__search_ray(const rp__search *search, rp_vec3 from, rp_vec3 move, bool any,
                    rp__contact *first);

/* The solid that a box is deepest in, beyond RP_SKIN. The contact's `order` is minus the depth. */
bool rp__search_deepest(rp__search *search, rp_vec3 centre, rp_vec3 half, rp__contact *deepest);

/* Whether a body's box stands on top of another. */
bool rp__stands_on(rp_box body, rp_box ground);

#endif
