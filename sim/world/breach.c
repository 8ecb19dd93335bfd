/* Breaches. Pieces are always cut afresh from the authored brushes and the whole list of holes, so
 * a new hole and a restore give the same. */
#include "runproof/breach.h"

#include "space.h"

#define HOLE_EXTENT (2 * RP_LEVEL_EXTENT)

typedef struct saved_hole {
    rp_vec3 min, max;
} saved_hole;

typedef struct breaches {
    RP_LIST(saved_hole, RP_MAX_HOLES) holes;
} breaches;

typedef struct breach_cache {
    rp__cut *cuts; /* by brush */
    rp_collider pieces[RP_MAX_PIECES];
    uint32_t piece_count;
    uint32_t version;
} breach_cache;

static const rp_field hole_fields[] = {RP_F32(saved_hole, min, -HOLE_EXTENT, HOLE_EXTENT),
                                       RP_F32(saved_hole, max, -HOLE_EXTENT, HOLE_EXTENT),
                                       {0}};

static const rp_field breach_fields[] = {RP_LIST_OF(breaches, holes, hole_fields, .cold = true),
                                         {0}};

static const rp_part *part_of(const rp_world *world)
{
    return rp_world_part(world, &rp_breach_module);
}

static float *coordinate(rp_vec3 *point, int axis)
{
    return axis == 0 ? &point->y : axis == 1 ? &point->x : &point->z;
}

/* Y is cut first, so the floor and the lintel of a hole are whole slabs. */
uint32_t rp_box_subtract(rp_box box, rp_box hole, rp_box pieces[RP_BOX_PIECES])
{
    if (!rp_box_overlaps(box, hole)) {
        pieces[0] = box;
        return 1;
    }
    uint32_t count = 0;
    for (int axis = 0; axis < 3; axis++) {
        float low = *coordinate(&hole.min, axis);
        float high = *coordinate(&hole.max, axis);
        if (*coordinate(&box.min, axis) < low) {
            pieces[count] = box;
            *coordinate(&pieces[count++].max, axis) = low;
            *coordinate(&box.min, axis) = low;
        }
        if (*coordinate(&box.max, axis) > high) {
            pieces[count] = box;
            *coordinate(&pieces[count++].min, axis) = high;
            *coordinate(&box.max, axis) = high;
        }
    }
    return count;
}

static bool is_breakable(const rp_part *part, const rp_brush *brush)
{
    const rp_breach_options *options = part->options;
    return brush->ramp == RP_RAMP_NONE && options != NULL && options->breakable(brush);
}

/* Cuts the pieces from `first` on. Returns false if what is left does not fit. */
static bool cut_pieces(breach_cache *rubble, uint32_t first, rp_box hole)
{
    for (uint32_t i = rubble->piece_count; i-- > first;) {
        rp_collider piece = rubble->pieces[i];
        if (!rp_box_overlaps(piece.box, hole)) {
            continue;
        }
        rp_box left[RP_BOX_PIECES];
        uint32_t count = rp_box_subtract(piece.box, hole, left);
        rubble->pieces[i] = rubble->pieces[--rubble->piece_count];
        if (rubble->piece_count + count > RP_MAX_PIECES) {
            return false;
        }
        for (uint32_t k = 0; k < count; k++) {
            piece.box = left[k];
            rubble->pieces[rubble->piece_count++] = piece;
        }
    }
    return true;
}

/* Returns false, leaving the brush whole, if its pieces do not fit. */
static bool cut_brush(const rp_part *part, const rp_collider *solid)
{
    const breaches *state = part->state;
    breach_cache *rubble = part->cache;
    uint32_t first = rubble->piece_count;
    bool is_cut = false;
    for (uint32_t i = 0; i < state->holes.count; i++) {
        rp_box box = {state->holes.items[i].min, state->holes.items[i].max};
        if (!rp_box_overlaps(solid->box, box)) {
            continue;
        }
        if (!is_cut && first < RP_MAX_PIECES) {
            rubble->pieces[rubble->piece_count++] = *solid;
            is_cut = true;
        }
        if (!is_cut || !cut_pieces(rubble, first, box)) {
            rubble->piece_count = first;
            return false;
        }
    }
    rubble->cuts[solid->owner.id] =
        (rp__cut){is_cut, rubble->piece_count - first, rubble->pieces + first};
    return true;
}

static bool cut_scene(rp_world *world)
{
    const rp_part *part = part_of(world);
    rp__space *space = rp__space_of(world);
    breach_cache *rubble = part->cache;
    rubble->piece_count = 0;
    rp__space_set_cuts(space, rp_breach_count(world) > 0 ? rubble->cuts : NULL);
    bool fits = true;
    for (uint32_t i = 0; space->cuts != NULL && i < world->scene->brush_count; i++) {
        rubble->cuts[i].is_cut = false;
        if (is_breakable(part, &world->scene->brushes[i])) {
            fits &= cut_brush(part, &space->tree->solids[i]);
        }
    }
    return fits;
}

static bool touches_breakable(const rp_world *world, rp_box hole)
{
    rp__search search;
    rp__search_begin(&search, rp__space_of(world), (rp_filter){UINT32_MAX});
    rp__region region = rp__region_of(hole);
    rp__search_gather(&search, &region);
    for (uint32_t i = 0; i < search.count; i++) {
        rp_owner owner = search.space->solids[i]->owner;
        if (owner.group == RP_GROUP_BRUSH &&
            is_breakable(part_of(world), &world->scene->brushes[owner.id])) {
            return true;
        }
    }
    return false;
}

static bool has_volume(const saved_hole *hole)
{
    return hole->min.x < hole->max.x && hole->min.y < hole->max.y && hole->min.z < hole->max.z;
}

static rp_vec3 within_extent(rp_vec3 point)
{
    return rp_vec(rp_clamp(point.x, -HOLE_EXTENT, HOLE_EXTENT),
                  rp_clamp(point.y, -HOLE_EXTENT, HOLE_EXTENT),
                  rp_clamp(point.z, -HOLE_EXTENT, HOLE_EXTENT));
}

bool rp_breach_cut(rp_world *world, rp_box box)
{
    breaches *state = part_of(world)->state;
    breach_cache *rubble = part_of(world)->cache;
    saved_hole wanted = {within_extent(box.min), within_extent(box.max)};
    if (state->holes.count == RP_MAX_HOLES || !has_volume(&wanted) ||
        !touches_breakable(world, box)) {
        return false;
    }
    state->holes.items[state->holes.count++] = wanted;
    if (!cut_scene(world)) {
        state->holes.items[--state->holes.count] = (saved_hole){0};
        cut_scene(world);
        return false;
    }
    rp_world_touch(world, &state->holes);
    rubble->version++;
    return true;
}

uint32_t rp_breach_count(const rp_world *world)
{
    const breaches *state = part_of(world)->state;
    return state->holes.count;
}

uint32_t rp_breach_version(const rp_world *world)
{
    const breach_cache *rubble = part_of(world)->cache;
    return rubble->version;
}

bool rp_breach_is_cut(const rp_world *world, uint32_t brush)
{
    const rp__cut *cuts = rp__space_of(world)->cuts;
    return cuts != NULL && brush < world->scene->brush_count && cuts[brush].is_cut;
}

const rp_collider *rp_breach_pieces(const rp_world *world, uint32_t *count)
{
    const breach_cache *rubble = part_of(world)->cache;
    *count = rubble->piece_count;
    return rubble->pieces;
}

static bool create(rp_world *world, rp_error *error)
{
    uint32_t brushes = 1;
    for (uint32_t i = 0; i < world->level->scene_count; i++) {
        uint32_t count = world->level->scenes[i].brush_count;
        brushes = count > brushes ? count : brushes;
    }
    breach_cache *rubble = part_of(world)->cache;
    rubble->cuts = rp_world_allocate(world, brushes, sizeof *rubble->cuts);
    return rubble->cuts != NULL || rp_fail_out_of_memory(error);
}

static void rebuild(rp_world *world)
{
    breach_cache *rubble = part_of(world)->cache;
    rubble->version++;
    cut_scene(world);
}

static bool check(const rp_world *world, rp_error *error)
{
    const breaches *state = part_of(world)->state;
    for (uint32_t i = 0; i < state->holes.count; i++) {
        if (!has_volume(&state->holes.items[i])) {
            return rp_fail(error, "breaches.holes[%u]: min must be below max on every axis", i);
        }
    }
    return true;
}

const rp_module rp_breach_module = {
    .name = "breaches",
    .fields = breach_fields,
    .state_size = sizeof(breaches),
    .per_scene = true,
    .cache_size = sizeof(breach_cache),
    .needs = {&rp_collision_module},
    .create = create,
    .rebuild = rebuild,
    .check = check,
};
