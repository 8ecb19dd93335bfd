/* The collision module and its queries. */
#include "runproof/breach.h"
#include "space.h"

uint32_t rp_collision_extra_colliders(const rp_world *world)
{
    const uint32_t usual = 256;
    const rp_collision_options *options = rp_world_part(world, &rp_collision_module)->options;
    return options != NULL && options->extra_colliders != 0 ? options->extra_colliders : usual;
}

static bool create(rp_world *world, rp_error *error)
{
    const rp_level *level = world->level;
    rp__space *space = rp__space_of(world);
    space->trees = rp_world_allocate(world, level->scene_count, sizeof *space->trees);
    size_t solids = 0;
    uint32_t colliders = 0;
    for (uint32_t i = 0; i < level->scene_count; i++) {
        const rp_scene *scene = &level->scenes[i];
        if (space->trees == NULL || !rp__tree_allocate(&space->trees[i], world, scene)) {
            return rp_fail_out_of_memory(error);
        }
        size_t in_scene = (size_t)scene->brush_count + scene->triangle_count;
        solids = in_scene > solids ? in_scene : solids;
        colliders = scene->entity_count > colliders ? scene->entity_count : colliders;
    }
    colliders += rp_collision_extra_colliders(world);

    /* A search writes one entry past the last that it keeps. */
    space->indices = rp_world_allocate(world, solids + 1, sizeof *space->indices);
    space->solids = rp_world_allocate(world, solids + RP_MAX_PIECES + colliders + 1,
                                      sizeof(const rp_collider *));
    space->neighbourhoods =
        rp_world_allocate(world, RP__NEIGHBOURHOODS, sizeof *space->neighbourhoods);
    space->latest = space->neighbourhoods;
    space->hulls = rp_world_allocate(world, (size_t)1 << RP__HULL_BITS, sizeof *space->hulls);
    if (space->indices == NULL || space->solids == NULL || space->neighbourhoods == NULL ||
        space->hulls == NULL || !rp__colliders_allocate(&space->colliders, world, colliders)) {
        return rp_fail_out_of_memory(error);
    }
    return true;
}

static void load(rp_world *world)
{
    rp__space *space = rp__space_of(world);
    rp__tree *tree = &space->trees[world->scene - world->level->scenes];
    if (tree->node_count == 0) {
        rp__tree_build(tree, world->scene);
    }
    space->scene = world->scene;
    space->tree = tree;
    rp__space_forget(space);
}

static void clear(rp_world *world)
{
    rp__space *space = rp__space_of(world);
    rp__space_set_cuts(space, NULL);
    rp__colliders_clear(&space->colliders);
}

const rp_module rp_collision_module = {
    .name = "collision",
    .cache_size = sizeof(rp__space),
    .create = create,
    .load = load,
    .clear = clear,
};

static bool answer(const rp__contact *first, rp_vec3 from, rp_vec3 to, rp_hit *hit)
{
    const rp_collider *solid = first->solid;
    if (hit != NULL && solid == NULL) {
        *hit = (rp_hit){.fraction = 1, .at = to};
    } else if (hit != NULL) {
        *hit = (rp_hit){.fraction = first->fraction,
                        .at = rp_lerp(from, to, first->fraction),
                        .normal = first->normal,
                        .owner = solid->owner,
                        .layer = solid->layer,
                        .surface = solid->surface};
    }
    return solid != NULL;
}

bool rp_collision_ray(const rp_world *world, rp_vec3 from, rp_vec3 to, rp_filter filter,
                      rp_hit *hit)
{
    rp__search search;
    rp__search_begin(&search, rp__space_of(world), filter);
    rp_vec3 move = rp_sub(to, from);
    rp__search_gather_along(&search, from, move, rp_vec(0, 0, 0));
    rp__contact first;
    rp__search_ray(&search, from, move, hit == NULL, &first);
    return answer(&first, from, to, hit);
}

bool rp_collision_sweep(const rp_world *world, rp_vec3 from, rp_vec3 to, rp_vec3 half,
                        rp_filter filter, rp_hit *hit)
{
    rp__search search;
    rp__search_begin(&search, rp__space_of(world), filter);
    rp_vec3 move = rp_sub(to, from);
    rp__contact first;
    rp__search_gather_along(&search, from, move, half);
    rp__search_sweep(&search, rp__spread(from), rp__spread(move), rp__spread(half), &first);
    return answer(&first, from, to, hit);
}

static rp_vec3 half_of(rp_box box)
{
    return rp_scale(rp_sub(box.max, box.min), 0.5f);
}

bool rp_collision_blocked(const rp_world *world, rp_box box, rp_filter filter)
{
    rp__search search;
    rp__search_begin(&search, rp__space_of(world), filter);
    rp__contact deepest;
    return rp__search_deepest(&search, rp_box_centre(box), half_of(box), &deepest);
}

uint32_t rp_collision_overlaps(const rp_world *world, rp_box box, rp_filter filter,
                               rp_collider *found, uint32_t capacity)
{
    const rp__space *space = rp__space_of(world);
    uint32_t count = rp__space_overlaps(space, &box, &filter);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const rp_collider *collider = space->solids[i];
        uint32_t position = kept;
        for (; position > 0 && rp__owner_before(collider->owner, found[position - 1].owner);
             position--) {
            if (position < capacity) {
                found[position] = found[position - 1];
            }
        }
        if (position < capacity) {
            found[position] = *collider;
            kept += kept < capacity;
        }
    }
    return kept;
}

static bool is_in_the_way(const rp_world *world, const rp_collider *mover, rp_box to,
                          const rp_collider *body, uint32_t bodies)
{
    if (rp__stands_on(body->box, mover->box)) {
        rp_vec3 centre = rp_box_centre(body->box);
        rp_vec3 lifted = rp_vec(centre.x, centre.y + (to.max.y - body->box.min.y), centre.z);
        rp_filter above = {RP_LAYER_WORLD | bodies, body->owner};
        return to.max.y > mover->box.max.y && lifted.y > centre.y &&
               rp_collision_sweep(world, centre, lifted, half_of(body->box), above, NULL);
    }
    rp_vec3 from = rp_box_centre(mover->box);
    rp__path path = rp__path_of(from, rp_sub(rp_box_centre(to), from), half_of(to));
    rp__contact contact;
    rp__meeting meeting = rp__sweep_box(&path, &body->box, &contact);
    /* One that is caught inside does not keep the mover from drawing away. */
    return meeting == RP__HITS ||
           (meeting == RP__STARTS_INSIDE &&
            rp_dot(rp__vector_of(path.move), rp_sub(rp_box_centre(body->box), from)) > 0);
}

bool rp_collider_obstructed(const rp_world *world, rp_owner mover, rp_box box, uint32_t bodies)
{
    const rp__space *space = rp__space_of(world);
    const rp_collider *collider = rp_collider_find(world, mover);
    if (collider == NULL) {
        return false;
    }
    rp__region swept = rp__region_of(rp__box_union(collider->box, box));
    rp_filter filter = {bodies, mover};
    uint32_t count = 1;
    for (uint32_t i = 0; i < count; i++) {
        /* Found again for each body, as judging a rider uses the same scratch. */
        count = rp__colliders_within(&space->colliders, &swept, &filter, space->solids);
        if (i < count && is_in_the_way(world, collider, box, space->solids[i], bodies)) {
            return true;
        }
    }
    return false;
}
