/* Gathers solids from the tree, its caches and the colliders, and sweeps a box through them. */
#include "space.h"

/* A neighbourhood reaches this far beyond a body, and is moved up to this far along the way that
 * the body has been going. One that walks straight on needs new neighbours about three times a
 * second. */
#define NEIGHBOURHOOD_MARGIN 0.8f
#define NEIGHBOURHOOD_LEAD 0.6f

/* The bounds of a path this short hold little else, and are quicker to test than the path. */
#define SHORT_PATH 2.0f

/* A one-way solid is hit only where its normal is at least this upright. */
#define ONE_WAY_UP 0.5f

/* A move at a smaller angle than this to a surface, in radians, runs along it. */
#define GLANCING 1e-4f

static const rp_box nowhere = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};

void rp__space_forget(rp__space *space)
{
    for (uint32_t i = 0; i < RP__NEIGHBOURHOODS; i++) {
        space->neighbourhoods[i].region = rp__region_of(nowhere);
    }
    for (uint32_t i = 0; i < 1u << RP__HULL_BITS; i++) {
        space->hulls[i].solid = NULL;
    }
}

void rp__space_set_cuts(rp__space *space, const rp__cut *cuts)
{
    if (space->cuts != NULL || cuts != NULL) {
        rp__space_forget(space);
    }
    space->cuts = cuts;
}

/* Puts the first so many of `space->indices` into `space->solids`, each cut brush as those of its
 * pieces that overlap the region, and returns how many they are. */
static uint32_t list_solids(const rp__space *space, uint32_t index_count, const rp__region *region)
{
    const rp_collider **found = space->solids;
    uint32_t count = 0;
    for (uint32_t i = 0; i < index_count; i++) {
        const rp_collider *solid = &space->tree->solids[space->indices[i]];
        if (space->cuts == NULL || solid->owner.group != RP_GROUP_BRUSH ||
            !space->cuts[solid->owner.id].is_cut) {
            found[count++] = solid;
            continue;
        }
        const rp__cut *cut = &space->cuts[solid->owner.id];
        for (uint32_t k = 0; k < cut->count; k++) {
            found[count] = &cut->pieces[k];
            count += rp__region_overlaps(region, &cut->pieces[k].box);
        }
    }
    return count;
}

/* Gathers those of some solids that the search sees, and then the colliders. */
static void collect(rp__search *search, const rp_collider *const *solids, uint32_t solid_count)
{
    const rp__space *space = search->space;
    const rp__region region = search->region;
    const rp_collider **found = space->solids;
    uint32_t count = 0;
    for (uint32_t i = 0; i < solid_count; i++) {
        const rp_collider *solid = solids[i];
        found[count] = solid;
        count += (unsigned)rp__region_overlaps(&region, &solid->box) &
                 (unsigned)((solid->layer & search->filter.mask) != 0);
    }
    search->count =
        count + rp__colliders_within(&space->colliders, &region, &search->filter, found + count);
}

static uint32_t list_within(const rp__space *space, const rp__region *region)
{
    return list_solids(space, rp__tree_within(space->tree, region, space->indices), region);
}

static void renew(rp__neighbourhood *neighbourhood, const rp__space *space,
                  const rp__region *region)
{
    rp__lanes gone = rp__minus(region->above, neighbourhood->made_at);
    rp__lanes lead = rp__times(rp__clamp(gone, NEIGHBOURHOOD_LEAD), rp__lanes_of(1, 0, 1, 0));
    rp__region ahead = {rp__plus(region->above, lead), rp__plus(region->below, rp__shifted(lead))};
    neighbourhood->made_at = region->above;
    neighbourhood->region = rp__region_grown(&ahead, NEIGHBOURHOOD_MARGIN);
    neighbourhood->shortlist.edition = 0;
    neighbourhood->count = list_within(space, &neighbourhood->region);
    neighbourhood->shared_layers = neighbourhood->count <= RP__NEIGHBOURS ? UINT32_MAX : 0;
    for (uint32_t i = 0; i < neighbourhood->count && i < RP__NEIGHBOURS; i++) {
        neighbourhood->solids[i] = space->solids[i];
        neighbourhood->shared_layers &= space->solids[i]->layer;
    }
}

void rp__search_gather(rp__search *search, const rp__region *region)
{
    const rp__space *space = search->space;
    rp__neighbourhood *neighbourhood = search->neighbourhood;
    search->region = *region;
    if (neighbourhood != NULL && !rp__region_contains(&neighbourhood->region, region)) {
        renew(neighbourhood, space, region);
    }
    if (neighbourhood != NULL && neighbourhood->count <= RP__NEIGHBOURS) {
        collect(search, neighbourhood->solids, neighbourhood->count);
    } else {
        collect(search, space->solids, list_within(space, region));
    }
}

void rp__search_gather_along(rp__search *search, rp_vec3 from, rp_vec3 move, rp_vec3 half)
{
    const rp__space *space = search->space;
    rp__region bounds = rp__region_of(
        rp__box_union(rp_box_around(from, half), rp_box_around(rp_add(from, move), half)));
    search->region = rp__region_grown(&bounds, 2 * RP_SKIN);
    uint32_t count = rp_dot(move, move) < SHORT_PATH * SHORT_PATH
                         ? rp__tree_within(space->tree, &search->region, space->indices)
                         : rp__tree_along(space->tree, from, move, half, space->indices);
    collect(search, space->solids, list_solids(space, count, &search->region));
}

/* Of a ramp or a triangle; good until the next call. */
static const rp__hull *hull_of(const rp__space *space, const rp_collider *solid)
{
    const uint32_t scatter = 0x9E3779B1u;
    uint32_t index = (uint32_t)(solid - space->tree->solids);
    rp__hull *hull = &space->hulls[index * scatter >> (32 - RP__HULL_BITS)];
    if (hull->solid == solid) {
        return hull;
    }
    if (solid->owner.group == RP_GROUP_TRIANGLE) {
        rp__hull_of_triangle(hull, solid, &space->scene->triangles[solid->owner.id]);
    } else {
        rp__hull_of_ramp(hull, solid, rp__ramp_of(space, solid));
    }
    return hull;
}

static float depth_in(const rp__space *space, const rp_collider *solid, rp_vec3 centre,
                      rp_vec3 half, rp_vec3 *normal)
{
    if (!rp__is_box(space, solid)) {
        return rp__hull_depth(hull_of(space, solid), centre, half, normal);
    }
    rp__hull hull;
    rp__hull_of_box(&hull, solid);
    return rp__hull_depth(&hull, centre, half, normal);
}

/* Fills in the contact if this solid stops the path. */
static bool stops(rp__search *search, const rp__path *path, const rp_collider *solid, float latest,
                  rp__contact *contact)
{
    const rp__space *space = search->space;
    rp__meeting meeting = rp__is_box(space, solid)
                              ? rp__sweep_box(path, &solid->box, contact)
                              : rp__sweep_hull(path, hull_of(space, solid), latest, contact);
    contact->solid = solid;
    if (meeting == RP__MISSES || (solid->layer & search->without) != 0 || solid == search->passed) {
        return false;
    }
    if ((solid->layer & RP_LAYER_ONE_WAY) != 0) {
        return meeting == RP__HITS && contact->normal.y >= ONE_WAY_UP;
    }
    if (meeting == RP__HITS) {
        return true;
    }
    /* From inside, every way is open but the one that leads deeper. */
    search->started_inside = true;
    contact->order = contact->fraction = 0;
    depth_in(space, solid, rp__vector_of(path->from), rp__vector_of(path->half), &contact->normal);
    rp_vec3 move = rp__vector_of(path->move);
    return rp_dot(contact->normal, move) < -GLANCING * rp_length(move);
}

/* How far a side of the box reaches in this advance: if there is none, RP_SKIN less than before. */
static inline rp__lanes reach_of(rp__lanes advance)
{
    const float sharply = 1e30f;
    rp__lanes skin = rp__lower(rp__times(advance, rp__every(sharply)), rp__every(RP_SKIN));
    return rp__minus(rp__plus(advance, skin), rp__every(RP_SKIN));
}

bool rp__search_sweep(rp__search *search, rp__lanes from, rp__lanes move, rp__lanes half,
                      rp__contact *first)
{
    /* Only sides that advance can meet anything, so a walk does not even test the floor. */
    const rp__path path = rp__path_in_lanes(from, move, half);
    rp__lanes ahead = rp__higher(move, rp__every(0));
    const rp__region swept =
        rp__region_between(rp__minus(path.back, reach_of(rp__minus(ahead, move))),
                           rp__plus(path.front, reach_of(ahead)));
    if (!rp__region_contains(&search->region, &swept)) {
        search->region = swept;
        rp__search_gather(search, &search->region);
    }
    const rp_collider **solids = search->space->solids;
    /* The first contact found is written in place, as most sweeps find no other. */
    rp__contact other;
    rp__contact *contact = first;
    float latest = FLT_MAX;
    for (uint32_t i = 0; i < search->count; i++) {
        if (rp__region_overlaps(&swept, &solids[i]->box) &&
            stops(search, &path, solids[i], latest, contact)) {
            if (contact != first && rp__contact_before(contact, first)) {
                *first = *contact;
            }
            contact = &other;
            latest = first->order;
        }
    }
    if (contact == first) {
        first->solid = NULL;
    }
    return contact != first;
}

static bool ray_hits(const rp__space *space, rp_vec3 from, rp_vec3 move, const rp_collider *solid,
                     rp__contact *contact)
{
    bool hits =
        solid->owner.group == RP_GROUP_TRIANGLE
            ? rp__ray_triangle(from, move, &space->scene->triangles[solid->owner.id], contact)
            : rp__ray_brush(from, move, solid->box, rp__ramp_of(space, solid), contact);
    contact->solid = solid;
    return hits && ((solid->layer & RP_LAYER_ONE_WAY) == 0 || contact->normal.y > 0);
}

bool rp__search_ray(const rp__search *search, rp_vec3 from, rp_vec3 move, bool any,
                    rp__contact *first)
{
    *first = (rp__contact){0};
    for (uint32_t i = 0; i < search->count && !(any && first->solid != NULL); i++) {
        rp__contact contact;
        if (ray_hits(search->space, from, move, search->space->solids[i], &contact) &&
            rp__contact_before(&contact, first)) {
            *first = contact;
        }
    }
    return first->solid != NULL;
}

bool rp__search_deepest(rp__search *search, rp_vec3 centre, rp_vec3 half, rp__contact *deepest)
{
    rp__region region = rp__region_of(rp_box_around(centre, half));
    rp__search_gather(search, &region);
    deepest->solid = NULL;
    for (uint32_t i = 0; i < search->count; i++) {
        rp__contact contact = {.solid = search->space->solids[i]};
        if ((contact.solid->layer & search->without) == 0) {
            contact.order = -depth_in(search->space, contact.solid, centre, half, &contact.normal);
            if (contact.order < -RP_SKIN && rp__contact_before(&contact, deepest)) {
                *deepest = contact;
            }
        }
    }
    return deepest->solid != NULL;
}

bool rp__stands_on(rp_box body, rp_box ground)
{
    return rp_abs(body.min.y - ground.max.y) <= RP_SKIN &&
           rp_box_overlaps(rp__box_grown(body, rp_vec(-RP_SKIN, 2 * RP_SKIN, -RP_SKIN)), ground);
}
