/* A world's life: creation, a new game, and entering a scene. */
#include "core.h"

#include <stdlib.h>
#include <string.h>

enum {
    ALIGNMENT = 64
};

struct rp__allocation {
    rp__allocation *next;
};

void *rp_world_allocate(rp_world *world, size_t count, size_t size)
{
    size_t overhead = sizeof(rp__allocation) + ALIGNMENT;
    if (size != 0 && count > (SIZE_MAX - overhead) / size) {
        return NULL;
    }
    rp__allocation *allocation = calloc(1, overhead + count * size);
    if (allocation == NULL) {
        return NULL;
    }
    rp__core *core = rp__core_of(world);
    allocation->next = core->allocations;
    core->allocations = allocation;
    char *memory = (char *)(allocation + 1);
    return memory + (ALIGNMENT - (uintptr_t)memory % ALIGNMENT);
}

void rp__core_bind(rp__core *core, uint8_t *block)
{
    const rp__layout *layout = core->layout;
    rp__core_state *start = (rp__core_state *)block;
    core->block = block;
    core->world.run = &start->run;
    core->world.random = &start->random;
    core->holds = (uint32_t *)(start + 1);
    core->values = (float *)(block + layout->values_offset);
    core->world.state = block + layout->game_offset;
    for (uint32_t i = 0; core->world.parts[i].module != NULL; i++) {
        bool has_state = core->world.parts[i].module->state_size > 0;
        core->world.parts[i].state = has_state ? block + layout->module_offsets[i] : NULL;
    }
}

void rp__core_view(const rp__core *core, uint8_t *block, rp__core *view)
{
    *view = (rp__core){.world = core->world, .layout = core->layout};
    rp__core_bind(view, block);
    for (rp_part *part = view->world.parts; part->module != NULL; part++) {
        part->cache = NULL;
    }
    view->world.scene = &core->world.level->scenes[view->world.run->scene];
}

static bool allocate_state(rp__core *core)
{
    rp_world *world = &core->world;
    const rp_use *uses = world->game->modules;
    for (uint32_t i = 0; uses != NULL && uses[i].module != NULL; i++) {
        world->parts[i] = (rp_part){uses[i].module, uses[i].options};
        world->parts[i].cache = rp_world_allocate(world, 1, uses[i].module->cache_size);
        if (world->parts[i].cache == NULL) {
            return false;
        }
    }
    core->block = rp_world_allocate(world, 1, core->layout->size + RP__DIGEST_SLACK);
    core->spare_block = rp_world_allocate(world, 1, core->layout->size);
    core->events = rp_world_allocate(world, RP_MAX_EVENTS, sizeof *core->events);
    core->replies = rp_world_allocate(world, RP_MAX_FRAME_CALLS, sizeof *core->replies);
    return core->block != NULL && core->spare_block != NULL && core->events != NULL &&
           core->replies != NULL && rp__digest_create(core);
}

static bool set_up(rp__core *core, rp_error *error)
{
    rp_world *world = &core->world;
    core->layout = rp_world_allocate(world, 1, sizeof *core->layout);
    if (core->layout == NULL) {
        return rp_fail_out_of_memory(error);
    }
    if (!rp__layout_make(core->layout, world->game, error)) {
        return false;
    }
    if (!allocate_state(core)) {
        return rp_fail_out_of_memory(error);
    }
    world->dt = 1.0f / (float)world->game->steps_per_second;
    rp__core_bind(core, core->block);
    for (const rp_part *part = world->parts; part->module != NULL; part++) {
        if (part->module->create != NULL && !part->module->create(world, error)) {
            return false;
        }
    }
    rp_world_begin(world, 0);
    return true;
}

rp_world *rp_world_create(const rp_game *game, const rp_level *level, rp_error *error)
{
    rp__core *core = calloc(1, sizeof *core);
    if (core == NULL) {
        rp_fail_out_of_memory(error);
        return NULL;
    }
    core->world = (rp_world){.game = game, .level = level, .input = &core->input};
    if (!set_up(core, error)) {
        rp_world_destroy(&core->world);
        return NULL;
    }
    return &core->world;
}

void rp_world_destroy(rp_world *world)
{
    if (world == NULL) {
        return;
    }
    rp__core *core = rp__core_of(world);
    while (core->allocations != NULL) {
        rp__allocation *allocation = core->allocations;
        core->allocations = allocation->next;
        free(allocation);
    }
    free(core);
}

void rp__core_load(rp__core *core)
{
    rp_world *world = &core->world;
    const rp_scene *scene = &world->level->scenes[world->run->scene];
    world->scene = scene;
    if (core->loaded_scene == scene) {
        return;
    }
    core->loaded_scene = scene;
    for (const rp_part *part = world->parts; part->module != NULL; part++) {
        if (part->module->load != NULL) {
            part->module->load(world);
        }
    }
}

static void clear_caches(rp_world *world)
{
    for (const rp_part *part = world->parts; part->module != NULL; part++) {
        if (part->module->clear != NULL) {
            part->module->clear(world);
        }
    }
}

void rp__core_rebuild(rp__core *core)
{
    rp_world *world = &core->world;
    clear_caches(world);
    core->next_scene = RP_NOWHERE;
    rp__digest_touch_all(core);
    for (const rp_part *part = world->parts; part->module != NULL; part++) {
        if (part->module->rebuild != NULL) {
            part->module->rebuild(world);
        }
    }
    if (world->game->rebuild != NULL) {
        world->game->rebuild(world);
    }
}

static void populate(rp__core *core, const rp_placement *entrance)
{
    rp_world *world = &core->world;
    for (uint32_t i = 0; i < world->scene->entity_count; i++) {
        const rp_placement *entity = &world->scene->entities[i];
        const rp_kind *kind = &world->game->kinds[entity->kind];
        if (kind->spawn != NULL) {
            kind->spawn(world, entity);
        }
    }
    if (world->game->arrive != NULL) {
        world->game->arrive(world, entrance);
    }
    rp__core_rebuild(core);
}

void rp__core_enter_scene(rp__core *core, const rp_placement *entrance)
{
    rp__core_load(core);
    clear_caches(&core->world);
    populate(core, entrance);
}

void rp_world_begin(rp_world *world, uint32_t seed)
{
    rp__core *core = rp__core_of(world);
    memset(core->block, 0, core->layout->size);
    world->seed = seed;
    *world->random = rp_random_seeded(seed);
    for (uint32_t i = 0; core->layout->value_fields[i].name != NULL; i++) {
        core->values[i] = RP_NO_VALUE;
    }
    rp__core_load(core);
    clear_caches(world);
    if (world->game->begin != NULL) {
        world->game->begin(world);
    }
    populate(core, NULL);
    core->published = 0;
}
