/* The mechanisms module: their state, their colliders, and the way from a step, a contact or a key
 * press to the hooks of a kind. */
#include "runproof/mechanism.h"

#include "space.h"

#include <string.h>

enum {
    SENSOR_LAYERS = RP_LAYER_PICKUP | RP_LAYER_TRIGGER,
    MAX_CONTACTS = 64, /* that one body sets off in one step */
    MAX_CHAIN = 8      /* switches that activate switches, which may go round in a circle */
};

typedef struct mechanism_state {
    RP_LIST(rp_motion, RP_MAX_MOTIONS) awake; /* in the order they woke */
    uint32_t spent[RP_MAX_MECHANISMS / 32];
} mechanism_state;

typedef struct mechanism_cache {
    const char *locked_messages[RP_MAX_KEY_COLORS];
    bool has_sensors;
    uint32_t chain;
} mechanism_cache;

static mechanism_state *state_of(const rp_world *world)
{
    return rp_world_part(world, &rp_mechanism_module)->state;
}

static mechanism_cache *cache_of(const rp_world *world)
{
    return rp_world_part(world, &rp_mechanism_module)->cache;
}

static rp_owner owner_of(const rp_world *world, const rp_placement *entity)
{
    return rp_owner_of(RP_GROUP_MECHANISM, rp_scene_index_of(world->scene, entity));
}

const rp_mechanism *rp_mechanism_of(const rp_game *game, const rp_placement *entity)
{
    const rp_kind *kind = &game->kinds[entity->kind];
    return kind->spawn == rp_mechanism_spawn ? kind->behaviour : NULL;
}

static const rp_mechanism *mechanism_at(const rp_world *world, uint32_t index)
{
    const rp_scene *scene = world->scene;
    return index < scene->entity_count ? rp_mechanism_of(world->game, &scene->entities[index])
                                       : NULL;
}

const rp_placement *rp_mechanism_owning(const rp_world *world, rp_owner owner)
{
    bool is_one = owner.group == RP_GROUP_MECHANISM && mechanism_at(world, owner.id) != NULL;
    return is_one ? &world->scene->entities[owner.id] : NULL;
}

void rp_mechanism_spawn(rp_world *world, const rp_placement *entity)
{
    const rp_mechanism *mechanism = rp_mechanism_of(world->game, entity);
    if (mechanism->spawn != NULL) {
        mechanism->spawn(world, entity);
    }
}

void rp_mechanism_emit(rp_world *world, const rp_placement *entity, const char *name,
                       const char *text, int32_t value)
{
    const char *type = world->game->kinds[entity->kind].type;
    rp_event event = {name, entity->name[0] != '\0' ? entity->name : type, text, value,
                      rp_box_centre(rp_mechanism_box(world, entity))};
    rp_emit(world, event);
}

/* ---- State ---- */

static bool is_spent(const mechanism_state *state, uint32_t index)
{
    return (state->spent[index / 32] >> (index % 32) & 1) != 0;
}

bool rp_mechanism_is_spent(const rp_world *world, const rp_placement *entity)
{
    return is_spent(state_of(world), rp_scene_index_of(world->scene, entity));
}

static rp_motion *find_motion(mechanism_state *state, uint32_t index)
{
    for (uint32_t i = 0; i < state->awake.count; i++) {
        if (state->awake.items[i].entity == index) {
            return &state->awake.items[i];
        }
    }
    return NULL;
}

rp_motion *rp_mechanism_wake(rp_world *world, const rp_placement *entity)
{
    mechanism_state *state = state_of(world);
    uint32_t index = rp_scene_index_of(world->scene, entity);
    rp_motion *motion = find_motion(state, index);
    if (motion == NULL) {
        /* There is room: validation counts the mechanisms that can wake. */
        motion = RP_LIST_ADD(state->awake);
        motion->entity = index;
    }
    return motion;
}

float rp_mechanism_progress(const rp_world *world, const rp_placement *entity)
{
    const rp_motion *motion = find_motion(state_of(world), rp_scene_index_of(world->scene, entity));
    return motion != NULL ? motion->progress : 0;
}

static rp_box box_at(const rp_world *world, const rp_placement *entity, float progress)
{
    const rp_mechanism *mechanism = rp_mechanism_of(world->game, entity);
    const rp_mechanism_base *base = entity->properties;
    rp_vec3 centre = entity->at;
    if (mechanism->offset != NULL) {
        centre = rp_add(centre, mechanism->offset(world, entity, progress));
    }
    return rp_box_around(centre, rp_scale(base->size, 0.5f));
}

rp_box rp_mechanism_box(const rp_world *world, const rp_placement *entity)
{
    return box_at(world, entity, rp_mechanism_progress(world, entity));
}

static void place_collider(rp_world *world, const rp_placement *entity)
{
    if (rp_mechanism_is_spent(world, entity)) {
        rp_collider_remove(world, owner_of(world, entity));
        return;
    }
    rp_collider collider = {owner_of(world, entity), rp_mechanism_box(world, entity),
                            rp_mechanism_of(world->game, entity)->layer};
    rp_collider_set(world, collider);
}

void rp_mechanism_set_spent(rp_world *world, const rp_placement *entity, bool spent)
{
    uint32_t index = rp_scene_index_of(world->scene, entity);
    uint32_t *word = &state_of(world)->spent[index / 32];
    uint32_t bit = 1u << (index % 32);
    *word = spent ? *word | bit : *word & ~bit;
    rp_world_touch(world, word);
    place_collider(world, entity);
}

/* ---- The step ---- */

static bool is_resting(const rp_motion *motion)
{
    return motion->progress == 0 && !motion->outward && motion->wait_steps == 0;
}

static void drop_resting(mechanism_state *state)
{
    uint32_t kept = 0;
    while (kept < state->awake.count && !is_resting(&state->awake.items[kept])) {
        kept++;
    }
    for (uint32_t i = kept; i < state->awake.count; i++) {
        rp_motion motion = state->awake.items[i];
        state->awake.items[i] = (rp_motion){0};
        if (!is_resting(&motion)) {
            state->awake.items[kept++] = motion;
        }
    }
    state->awake.count = kept;
}

static RP__NEVER_INLINE void step_awake(rp_world *world, mechanism_state *state)
{
    for (uint32_t i = 0; i < state->awake.count; i++) {
        rp_motion *motion = &state->awake.items[i];
        const rp_placement *entity = &world->scene->entities[motion->entity];
        const rp_mechanism *mechanism = rp_mechanism_of(world->game, entity);
        float before = motion->progress;
        mechanism->step(world, entity, motion);
        if (motion->progress != before && mechanism->offset != NULL) {
            rp_collider_move(world, owner_of(world, entity),
                             box_at(world, entity, motion->progress));
        }
    }
    drop_resting(state);
}

void rp_mechanisms_step(rp_world *world)
{
    mechanism_state *state = state_of(world);
    if (state->awake.count > 0) {
        step_awake(world, state);
    }
}

static RP__NEVER_INLINE void touch_each(rp_world *world, const rp_visitor *visitor,
                                        const rp_box *before, const rp_box *after)
{
    rp_collider found[MAX_CONTACTS];
    rp_filter filter = {SENSOR_LAYERS, visitor->who};
    uint32_t count = rp_collision_overlaps(world, *after, filter, found, MAX_CONTACTS);
    for (uint32_t i = 0; i < count; i++) {
        const rp_placement *entity = rp_mechanism_owning(world, found[i].owner);
        if (entity == NULL || rp_mechanism_is_spent(world, entity)) {
            continue;
        }
        const rp_mechanism *mechanism = rp_mechanism_of(world->game, entity);
        if (mechanism->touch && (mechanism->anyone || visitor->who.group == RP_GROUP_PLAYER)) {
            mechanism->touch(world, entity, *visitor, !rp_box_overlaps(*before, found[i].box));
        }
    }
}

void rp_mechanisms_touch(rp_world *world, rp_visitor visitor, rp_box before, rp_box after)
{
    static const rp_filter sensors = {SENSOR_LAYERS};
    if (cache_of(world)->has_sensors &&
        rp__space_overlaps(rp__space_of(world), &after, &sensors) > 0) {
        touch_each(world, &visitor, &before, &after);
    }
}

/* ---- Activation ---- */

static uint32_t color_index(uint32_t key)
{
    uint32_t index = 0;
    while (key >> index > 1) {
        index++;
    }
    return index;
}

const char *rp_key_color(const rp_level *level, uint32_t key)
{
    return key != 0 ? level->key_colors[color_index(key)] : NULL;
}

rp_answer rp_mechanism_activate(rp_world *world, const rp_placement *entity, rp_visitor visitor)
{
    mechanism_cache *cache = cache_of(world);
    const rp_mechanism *mechanism = entity != NULL ? rp_mechanism_of(world->game, entity) : NULL;
    if (mechanism == NULL || mechanism->activate == NULL || cache->chain == MAX_CHAIN ||
        rp_mechanism_is_spent(world, entity)) {
        return (rp_answer){RP_NOTHING_TO_DO};
    }

    const rp_mechanism_base *base = entity->properties;
    rp_answer answer;
    if (base->key != 0 && (visitor.keys == NULL || (*visitor.keys & base->key) == 0)) {
        answer = (rp_answer){RP_REFUSED, cache->locked_messages[color_index(base->key)]};
    } else {
        cache->chain++;
        answer = mechanism->activate(world, entity, visitor);
        cache->chain--;
    }

    /* A switch passes on its target's refusal, which is told once. */
    if (answer.type == RP_ACTIVATED) {
        rp_mechanism_emit(world, entity, "activated", NULL, 0);
    } else if (answer.type == RP_REFUSED && cache->chain == 0) {
        rp_mechanism_emit(world, entity, "refused", answer.message, 0);
    }
    return answer;
}

static rp_vec3 nearest_point(rp_box box, rp_vec3 to)
{
    return rp_vec(rp_clamp(to.x, box.min.x, box.max.x), rp_clamp(to.y, box.min.y, box.max.y),
                  rp_clamp(to.z, box.min.z, box.max.z));
}

/* The ray stops a little short, since a button is often flush with its wall. */
static bool is_in_the_open(const rp_world *world, rp_vec3 from, rp_vec3 to, rp_owner owner)
{
    rp_filter walls = {RP_LAYER_WORLD, owner};
    return !rp_collision_ray(world, from, rp_lerp(from, to, 0.98f), walls, NULL);
}

rp_answer rp_mechanisms_use(rp_world *world, rp_visitor visitor, rp_box body, float reach)
{
    rp_vec3 margin = rp_vec(reach, reach, reach);
    rp_box within = {rp_sub(body.min, margin), rp_add(body.max, margin)};
    rp_collider found[MAX_CONTACTS];
    rp_filter filter = {~(uint32_t)RP_LAYER_PICKUP, visitor.who};
    uint32_t count = rp_collision_overlaps(world, within, filter, found, MAX_CONTACTS);

    rp_vec3 centre = rp_box_centre(body);
    const rp_placement *chosen = NULL;
    float least = FLT_MAX;
    for (uint32_t i = 0; i < count; i++) {
        const rp_placement *entity = rp_mechanism_owning(world, found[i].owner);
        const rp_mechanism *mechanism = entity ? rp_mechanism_of(world->game, entity) : NULL;
        if (mechanism == NULL || mechanism->is_manual == NULL || !mechanism->is_manual(entity)) {
            continue;
        }
        rp_vec3 point = nearest_point(found[i].box, centre);
        float distance = rp_length(rp_sub(point, centre));
        if (distance < least && is_in_the_open(world, centre, point, found[i].owner)) {
            least = distance;
            chosen = entity;
        }
    }
    return rp_mechanism_activate(world, chosen, visitor);
}

/* ---- The module ---- */

static bool create(rp_world *world, rp_error *error)
{
    static const char before[] = "needs the ";
    static const char after[] = " key";
    for (uint32_t i = 0; i < RP_MAX_KEY_COLORS; i++) {
        const char *color = world->level->key_colors[i];
        if (color == NULL) {
            continue;
        }
        size_t length = strlen(color);
        char *message = rp_world_allocate(world, sizeof before + length + sizeof after, 1);
        if (message == NULL) {
            return rp_fail_out_of_memory(error);
        }
        memcpy(message, before, sizeof before);
        memcpy(message + strlen(before), color, length + 1);
        memcpy(message + strlen(before) + length, after, sizeof after);
        cache_of(world)->locked_messages[i] = message;
    }
    return true;
}

static void rebuild(rp_world *world)
{
    mechanism_cache *cache = cache_of(world);
    cache->has_sensors = false;
    for (uint32_t i = 0; i < world->scene->entity_count; i++) {
        const rp_placement *entity = &world->scene->entities[i];
        const rp_mechanism *mechanism = rp_mechanism_of(world->game, entity);
        if (mechanism != NULL) {
            cache->has_sensors |= mechanism->touch != NULL;
            place_collider(world, entity);
        }
    }
}

static bool check(const rp_world *world, rp_error *error)
{
    mechanism_state *state = state_of(world);
    for (uint32_t i = 0; i < state->awake.count; i++) {
        uint32_t index = state->awake.items[i].entity;
        const rp_mechanism *mechanism = mechanism_at(world, index);
        if (mechanism == NULL || mechanism->step == NULL) {
            return rp_fail(error, "mechanisms.awake[%u].entity: entity %u does not move", i, index);
        }
        if (find_motion(state, index) != &state->awake.items[i]) {
            return rp_fail(error, "mechanisms.awake[%u].entity: %u is listed twice", i, index);
        }
    }
    for (uint32_t index = 0; index < RP_MAX_MECHANISMS; index++) {
        if (is_spent(state, index) && mechanism_at(world, index) == NULL) {
            return rp_fail(error, "mechanisms.spent: entity %u is no mechanism", index);
        }
    }
    return true;
}

static const rp_field motion_fields[] = {
    RP_U32(rp_motion, entity, 0, RP_MAX_MECHANISMS - 1),
    RP_F32(rp_motion, progress, 0, 1),
    RP_BOOL(rp_motion, outward),
    RP_U32(rp_motion, wait_steps, 0, INT32_MAX),
    {0},
};

static const rp_field fields[] = {
    RP_LIST_OF(mechanism_state, awake, motion_fields),
    RP_BITS(mechanism_state, spent, .cold = true),
    {0},
};

const rp_module rp_mechanism_module = {
    .name = "mechanisms",
    .fields = fields,
    .state_size = sizeof(mechanism_state),
    .per_scene = true,
    .cache_size = sizeof(mechanism_cache),
    .needs = {&rp_collision_module},
    .create = create,
    .rebuild = rebuild,
    .check = check,
};
