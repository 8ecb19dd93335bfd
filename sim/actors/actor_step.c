/* The actor system's step. */
#include "actor_internal.h"

#include "../core/inline.h"
#include "runproof/sphere.h"

#define HELD_UP_SHARE 0.25f /* of its speed */

/* One actor's turn. Actors take turns by their slots, so they do not all work in the same step. */
typedef struct turn {
    uint32_t clock; /* the step plus its slot */
    uint32_t steps; /* that the turn stands for */
    bool is_sleepers;
} turn;

static void think(rp_world *world, const rp_brain *brain, rp_actor *actor)
{
    if (brain->machine != NULL) {
        rp_machine_think(brain->machine, world, actor);
    }
    if (brain->think != NULL) {
        brain->think(world, actor);
    }
}

static void act(rp_world *world, const rp_brain *brain, rp_actor *actor)
{
    if (brain->machine != NULL) {
        rp_machine_step(brain->machine, world, actor);
    }
    if (brain->act != NULL) {
        brain->act(world, actor);
    }
}

static void rotate(rp_actor *actor, float most)
{
    float left = rp_wrap_angle(actor->drive.facing - actor->yaw);
    actor->yaw = rp_abs(left) <= most ? actor->drive.facing
                                      : rp_wrap_angle(actor->yaw + rp_clamp(left, -most, most));
}

/* Whether another actor has all but stopped it. */
static bool is_held_up(const rp_actor *actor, const rp_body_report *report, float speed)
{
    rp_vec3 velocity = actor->body.velocity;
    return report->wall.group == RP_GROUP_ACTOR &&
           velocity.x * actor->drive.x + velocity.z * actor->drive.z < speed * HELD_UP_SHARE;
}

static void move_swept(rp_world *world, const rp_actor_type *type, rp_actor *actor, float speed)
{
    rp_drive *drive = &actor->drive;
    rp_body_intent intent = {drive->x * speed, drive->z * speed, .jump = drive->jump};
    rp_body_report report;
    rp_body_step(world, &actor->body, type->gait->body, owner_for(type, actor), &intent, &report);
    drive->jump = false;
    if (drive->dodge_steps == 0 && is_held_up(actor, &report, speed)) {
        drive->dodge_steps = DODGE_STEPS;
    }
    actor->settled =
        report.ground.group == RP_GROUP_BRUSH || report.ground.group == RP_GROUP_TRIANGLE;
}

static void move_sphere(rp_world *world, const rp_actor_type *type, rp_actor *actor, float speed)
{
    rp_owner owner = owner_for(type, actor);
    rp_sphere sphere = {actor->body.at, actor->noclip};
    rp_vec3 move = rp_scale(rp_vec(actor->drive.x, 0, actor->drive.z), speed * world->dt);
    uint32_t mask = RP_LAYER_WORLD | (speed > 0 ? RP_LAYER_PLAYER | RP_LAYER_ACTORS : 0);

    rp_sphere_move(world, &sphere, type->radius, move, (rp_filter){mask, owner});
    actor->body.at = confine(sphere.at);
    actor->settled = true;
    rp_collider_place(world, owner, rp_box_around(actor->body.at, half_extents(type)));
}

static void move(rp_world *world, const rp_actor_options *options, rp_actor *actor, float steps)
{
    const rp_actor_type *type = &options->types[actor->type];
    rp_vec3 before = actor->body.at;
    rp_box box_before = rp_box_around(before, half_extents(type));
    if (type->gait != NULL) {
        move_swept(world, type, actor, actor->drive.speed * steps);
    } else if (type->radius > 0) {
        move_sphere(world, type, actor, actor->drive.speed * steps);
    } else {
        actor->settled = true;
    }

    /* A stride is one fast step of the body, so its velocity is put back to the true one. */
    if (actor->settled) {
        rp_vec3 went = rp_sub(actor->body.at, before);
        went.y = 0;
        actor->body.velocity =
            clamp_each(rp_scale(went, 1 / (steps * world->dt)), RP_BODY_MAX_SPEED);
    }
    if (options->moved != NULL && actor->drive.speed > 0) {
        options->moved(world, actor, box_before);
    }
}

static bool is_time_to_think(const rp_brain *brain, const rp_actor *actor, turn now)
{
    if (actor->asleep) {
        return now.is_sleepers;
    }
    return brain->think_steps <= now.steps || now.clock % brain->think_steps < now.steps;
}

static RP__NEVER_INLINE void take_turn(rp_world *world, const rp_actor_options *options,
                                       rp_actor *actor, turn now)
{
    const rp_actor_type *type = &options->types[actor->type];
    rp_entity id = actor->id;

    if (type->brain != NULL && is_alive(type, actor) && is_time_to_think(type->brain, actor, now)) {
        think(world, type->brain, actor);
    }
    if (type->brain != NULL && actor->id == id && is_alive(type, actor) && !actor->asleep) {
        act(world, type->brain, actor);
    }
    if (actor->id != id) {
        return; /* it removed itself */
    }
    rotate(actor, type->turn_rate * world->dt * (float)now.steps);

    /* Even a body at rest steps now and then, in case its floor has been blown away. */
    bool is_at_rest = actor->settled && actor->drive.speed == 0 && !actor->drive.jump;
    if (!is_at_rest || now.is_sleepers) {
        move(world, options, actor, (float)now.steps);
    } else {
        actor->body.velocity = rp_vec(0, 0, 0);
    }
}

/* An actor that has settled has a turn only when it is due, which is once in a stride. */
static void step_troupe(rp_world *world, const rp_actor_options *options, const rp_troupe *troupe,
                        uint32_t first_due)
{
    const rp_pool *pool = troupe_pool(world, troupe);
    const uint32_t stride = stride_of(options);
    const size_t item_size = troupe->item_size;
    uint8_t *item = (uint8_t *)troupe_slot(world, troupe, 0);

    for (uint32_t slot = 0, due = first_due; slot < pool->count; slot++, item += item_size) {
        rp_actor *actor = (rp_actor *)item;
        if (slot == due) {
            due += stride;
        } else if (actor->settled) {
            continue;
        }
        turn now = {world->run->step + slot, actor->settled ? stride : 1};
        now.is_sleepers = now.clock % RP_SLEEP_STEPS < now.steps;
        if (actor->settled ? !actor->asleep || now.is_sleepers : actor->id != 0) {
            take_turn(world, options, actor, now);
        }
    }
}

void rp_actors_step(rp_world *world)
{
    const rp_actor_options *options = actor_options(world);
    uint32_t phase = world->run->step % stride_of(options);
    uint32_t first_due = phase > 0 ? stride_of(options) - phase : 0;
    for (const rp_troupe *troupe = options->troupes; troupe->capacity != 0; troupe++) {
        step_troupe(world, options, troupe, first_due);
    }
}

rp_box rp_actor_shown_box(const rp_world *world, const rp_actor *actor)
{
    uint32_t stride = stride_of(actor_options(world));
    uint32_t steps_ahead = stride - 1 - (world->run->step + rp_entity_slot(actor->id)) % stride;
    float seconds = actor->settled && !actor->asleep ? (float)steps_ahead * world->dt : 0;
    return rp_box_around(rp_sub(actor->body.at, rp_scale(actor->body.velocity, seconds)),
                         half_extents(rp_actor_type_of(world, actor)));
}
