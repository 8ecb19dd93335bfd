/* Adds, moves, removes and finds colliders. */
#include "colliders.h"

#include "space.h"

bool rp__colliders_allocate(rp__colliders *set, rp_world *world, uint32_t capacity)
{
    set->capacity = capacity;
    set->edition = 1;
    set->bucket_count = RP__BLOCK_SLOTS;
    while (set->bucket_count < capacity) {
        set->bucket_count *= 2;
    }
    set->slots = rp_world_allocate(world, capacity, sizeof *set->slots);
    set->blocks = rp_world_allocate(world, capacity / RP__BLOCK_SLOTS + 1, sizeof *set->blocks);
    set->buckets = rp_world_allocate(world, set->bucket_count, sizeof(rp__slot *));
    set->movers = rp_world_allocate(world, capacity, sizeof *set->movers);
    return set->slots != NULL && set->blocks != NULL && set->buckets != NULL && set->movers != NULL;
}

void rp__colliders_clear(rp__colliders *set)
{
    memset(set->blocks, 0, set->block_count * sizeof *set->blocks);
    memset(set->buckets, 0, set->bucket_count * sizeof(rp__slot *));
    set->block_count = 0;
    set->mover_count = 0;
    set->layers = 0;
    set->edition++;
}

static rp__collider_block *block_of(const rp__colliders *set, const rp__slot *slot)
{
    return &set->blocks[(size_t)(slot - set->slots) / RP__BLOCK_SLOTS];
}

static uint64_t bit_of(const rp__colliders *set, const rp__slot *slot)
{
    return (uint64_t)1 << (size_t)(slot - set->slots) % RP__BLOCK_SLOTS;
}

/* Enters the slot in the slabs of its span along one axis, or takes it out again. */
static inline void toggle_slabs(rp__colliders *set, const rp__slot *slot, int axis)
{
    uint64_t *slabs = block_of(set, slot)->slabs[axis];
    const uint64_t bit = bit_of(set, slot);
    uint32_t first = (uint32_t)slot->span.slabs[axis];
    uint32_t others = (uint32_t)slot->span.slabs[2 + axis] - first;
    slabs[first % RP__SLABS] ^= bit;
    slabs[(first + 1) % RP__SLABS] ^= others > 0 ? bit : 0;
    for (uint32_t i = 2; i <= others && i < RP__SLABS; i++) {
        slabs[(first + i) % RP__SLABS] ^= bit;
    }
}

static inline void toggle_span(rp__colliders *set, const rp__slot *slot)
{
    toggle_slabs(set, slot, 0);
    toggle_slabs(set, slot, 1);
}

static void outdate_shortlists(rp__colliders *set, uint32_t layers)
{
    set->edition += (layers & ~RP__RESTLESS_LAYERS) != 0;
}

void rp__colliders_note_move(rp__colliders *set, rp__slot *slot)
{
    const rp_box *box = &slot->collider.box;
    rp__slab_span span = rp__span_of(rp__spread(box->min), rp__spread(box->max));
    rp__collider_block *block = block_of(set, slot);
    if ((block->moved & bit_of(set, slot)) != 0 && rp__same_wholes(span.slabs, slot->span.slabs)) {
        return;
    }
    block->moved |= bit_of(set, slot);
    outdate_shortlists(set, slot->collider.layer);
    toggle_span(set, slot);
    slot->span = span;
    toggle_span(set, slot);
}

static void place(rp__colliders *set, rp__slot *slot, rp_box box)
{
    rp__colliders_place(set, slot, rp__spread(box.min), rp__spread(box.max));
}

static void set_layer(rp__colliders *set, rp__slot *slot, uint32_t layer)
{
    for (uint32_t changed = slot->collider.layer ^ layer; changed != 0; changed &= changed - 1) {
        block_of(set, slot)->layers[rp__lowest_bit(changed)] ^= bit_of(set, slot);
    }
    outdate_shortlists(set, slot->collider.layer | layer);
    slot->collider.layer = layer;
    set->layers |= layer;
}

/* The first, middle and last slabs of a span along one axis, which is all that a body is in. */
typedef struct slab_trio {
    uint32_t first, middle, last;
} slab_trio;

static inline slab_trio trio_of(const rp__slab_span *span, int axis)
{
    uint32_t first = (uint32_t)span->slabs[axis];
    uint32_t last = (uint32_t)span->slabs[2 + axis];
    return (slab_trio){first % RP__SLABS, (first + last) / 2 % RP__SLABS, last % RP__SLABS};
}

static inline uint64_t in_trio(const uint64_t *slabs, slab_trio trio)
{
    return slabs[trio.first] | slabs[trio.middle] | slabs[trio.last];
}

static uint64_t in_slabs(const rp__collider_block *block, const rp__slab_span *span, int axis)
{
    uint32_t first = (uint32_t)span->slabs[axis];
    uint32_t others = (uint32_t)span->slabs[2 + axis] - first;
    uint64_t bits = 0;
    for (uint32_t i = 0; i <= others && i < RP__SLABS; i++) {
        bits |= block->slabs[axis][(first + i) % RP__SLABS];
    }
    return bits;
}

static uint64_t on_layers(const rp__collider_block *block, uint32_t mask)
{
    uint64_t bits = 0;
    for (; mask != 0; mask &= mask - 1) {
        bits |= block->layers[rp__lowest_bit(mask)];
    }
    return bits;
}

/* An owner in one register, which compares without a branch. */
static inline uint64_t packed(rp_owner owner)
{
    return (uint64_t)owner.id << 32 | owner.group;
}

/* Appends those of a block's candidates that overlap the region and are not ignored. */
static inline const rp_collider **sift(const rp__slot *slots, uint64_t candidates,
                                       const rp__region *region, uint64_t ignored,
                                       const rp_collider **found)
{
    for (; candidates != 0; candidates &= candidates - 1) {
        const rp_collider *collider = &slots[rp__lowest_bit(candidates)].collider;
        *found = collider;
        found += (unsigned)rp__region_overlaps(region, &collider->box) &
                 (unsigned)(packed(collider->owner) != ignored);
    }
    return found;
}

uint32_t rp__colliders_within(const rp__colliders *set, const rp__region *region,
                              const rp_filter *filter, const rp_collider **found)
{
    const uint32_t mask = filter->mask & set->layers;
    if (mask == 0) {
        return 0;
    }
    const uint64_t ignored = packed(filter->ignore);
    const rp__region wanted = *region;
    const rp__slab_span span = rp__span_of(rp__last_three(wanted.below), wanted.above);
    const rp__collider_block *block = set->blocks;
    const rp__collider_block *end = block + set->block_count;
    const rp__slot *slots = set->slots;
    const rp_collider **next = found;
    if (span.slabs[2] - span.slabs[0] > 2 || span.slabs[3] - span.slabs[1] > 2) {
        for (; block < end; block++, slots += RP__BLOCK_SLOTS) {
            uint64_t bits = on_layers(block, mask);
            bits &= bits != 0 ? in_slabs(block, &span, 0) & in_slabs(block, &span, 1) : 0;
            next = sift(slots, bits, &wanted, ignored, next);
        }
        return (uint32_t)(next - found);
    }
    const slab_trio along_x = trio_of(&span, 0);
    const slab_trio along_z = trio_of(&span, 1);
    for (; block < end; block++, slots += RP__BLOCK_SLOTS) {
        uint64_t bits = in_trio(block->slabs[0], along_x) & in_trio(block->slabs[1], along_z);
        next = sift(slots, bits & on_layers(block, mask), &wanted, ignored, next);
    }
    return (uint32_t)(next - found);
}

void rp__colliders_shortlist(const rp__colliders *set, const rp__region *region,
                             rp__shortlist *list)
{
    const rp__slab_span span = rp__span_of(rp__last_three(region->below), region->above);
    list->edition = set->edition;
    list->layers = 0;
    list->count = 0;
    for (uint32_t i = 0; i < set->block_count; i++) {
        const rp__collider_block *block = &set->blocks[i];
        uint64_t bits = in_slabs(block, &span, 0) & in_slabs(block, &span, 1);
        for (; bits != 0; bits &= bits - 1) {
            uint32_t bit = rp__lowest_bit(bits);
            const rp_collider *collider = &set->slots[i * RP__BLOCK_SLOTS + bit].collider;
            bool can_overlap =
                (block->moved >> bit & 1) != 0 || rp__region_overlaps(region, &collider->box);
            if (can_overlap && (collider->layer & ~RP__RESTLESS_LAYERS) != 0) {
                list->colliders[list->count++ % RP__SHORTLIST] = collider;
                list->layers |= collider->layer;
            }
        }
    }
}

/* The lowest free slot, on no layer; NULL if all are taken. */
static rp__slot *take_slot(rp__colliders *set)
{
    uint32_t block = 0;
    while (set->blocks[block].taken == UINT64_MAX) {
        block++;
    }
    uint32_t index = block * RP__BLOCK_SLOTS + rp__lowest_bit(~set->blocks[block].taken);
    if (index >= set->capacity) {
        return NULL;
    }
    rp__slot *slot = &set->slots[index];
    *slot = (rp__slot){0};
    set->blocks[block].taken |= bit_of(set, slot);
    set->block_count = block < set->block_count ? set->block_count : block + 1;
    toggle_span(set, slot);
    return slot;
}

static rp__colliders *colliders_of(const rp_world *world)
{
    return &rp__space_of(world)->colliders;
}

/* Where the slot is, or belongs, among the movers. */
static uint32_t mover_position(const rp__colliders *set, const rp__slot *slot)
{
    uint32_t position = set->mover_count;
    while (position > 0 && !rp__owner_before(set->movers[position - 1].slot->collider.owner,
                                             slot->collider.owner)) {
        position--;
    }
    return position;
}

static void forget_mover(rp__colliders *set, const rp__slot *slot)
{
    uint32_t position = mover_position(set, slot);
    if (position < set->mover_count && set->movers[position].slot == slot) {
        set->mover_count--;
        memmove(&set->movers[position], &set->movers[position + 1],
                (set->mover_count - position) * sizeof *set->movers);
    }
}

bool rp_collider_set(rp_world *world, rp_collider collider)
{
    if (collider.owner.group <= RP_GROUP_TRIANGLE) {
        return false;
    }
    rp__colliders *set = colliders_of(world);
    rp__slot **link = rp__colliders_link(set, collider.owner);
    rp__slot *slot = *link != NULL ? *link : take_slot(set);
    if (slot == NULL) {
        return false;
    }
    *link = slot;
    slot->collider.owner = collider.owner;
    slot->collider.surface = collider.surface;
    forget_mover(set, slot);
    set_layer(set, slot, collider.layer);
    place(set, slot, collider.box);
    block_of(set, slot)->moved &= ~bit_of(set, slot);
    return true;
}

const rp_collider *rp_collider_find(const rp_world *world, rp_owner owner)
{
    const rp__slot *slot = rp__colliders_find(colliders_of(world), owner);
    return slot != NULL ? &slot->collider : NULL;
}

void rp_collider_remove(rp_world *world, rp_owner owner)
{
    rp__colliders *set = colliders_of(world);
    rp__slot **link = rp__colliders_link(set, owner);
    rp__slot *slot = *link;
    if (slot != NULL) {
        forget_mover(set, slot);
        set_layer(set, slot, 0);
        toggle_span(set, slot);
        block_of(set, slot)->taken &= ~bit_of(set, slot);
        *link = slot->next;
    }
}

void rp_collider_set_layer(rp_world *world, rp_owner owner, uint32_t layer)
{
    rp__colliders *set = colliders_of(world);
    rp__slot *slot = rp__colliders_find(set, owner);
    if (slot != NULL) {
        set_layer(set, slot, layer);
    }
}

void rp_collider_place(rp_world *world, rp_owner owner, rp_box box)
{
    rp__colliders *set = colliders_of(world);
    rp__slot *slot = rp__colliders_find(set, owner);
    if (slot != NULL) {
        forget_mover(set, slot);
        place(set, slot, box);
    }
}

void rp_collider_move(rp_world *world, rp_owner owner, rp_box box)
{
    rp__colliders *set = colliders_of(world);
    rp__slot *slot = rp__colliders_find(set, owner);
    if (slot == NULL) {
        return;
    }
    uint32_t position = mover_position(set, slot);
    rp__mover *mover = &set->movers[position];
    if (position == set->mover_count || mover->slot != slot) {
        memmove(mover + 1, mover, (set->mover_count - position) * sizeof *mover);
        set->mover_count++;
        mover->slot = slot;
        mover->from = slot->collider.box;
    }
    mover->swept = rp__box_grown(rp__box_union(mover->from, box), rp_vec(0, 2 * RP_SKIN, 0));
    place(set, slot, box);
}

void rp_collision_settle(rp_world *world)
{
    colliders_of(world)->mover_count = 0;
}
