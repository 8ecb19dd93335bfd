/* What brains see and steer with. */
#include "actor_internal.h"

#include "../core/trigonometry.h"

rp_vec3 rp_yaw_forward(float yaw)
{
    rp__sin_cos both = rp__sin_cos_of(yaw);
    return rp_vec(-both.sine, 0, -both.cosine);
}

float rp_yaw_along(float x, float z)
{
    return rp_atan2(-x, -z);
}

bool rp_actor_sees(const rp_world *world, const rp_actor *actor, rp_vec3 point, float range)
{
    rp_vec3 eye = rp_actor_eye(world, actor);
    rp_vec3 line = rp_sub(point, eye);
    return rp_dot(line, line) <= range * range &&
           !rp_collision_ray(world, eye, point, (rp_filter){RP_LAYER_WORLD}, NULL);
}

void rp_actor_face(rp_actor *actor, rp_vec3 point)
{
    actor->drive.facing = rp_yaw_along(point.x - actor->body.at.x, point.z - actor->body.at.z);
}

static void follow(rp_actor *actor, rp_heading heading)
{
    actor->drive.x = heading.x;
    actor->drive.z = heading.z;
    actor->drive.jump = heading.jump;
    if (heading.x != 0 || heading.z != 0) {
        actor->drive.facing = rp_yaw_along(heading.x, heading.z);
    }
}

void rp_actor_head_for(rp_actor *actor, rp_vec3 point)
{
    follow(actor, rp_heading_towards(actor->body.at, point));
}

/* Takes a stride off a count of steps, and says whether any are left. */
static bool count_down(const rp_world *world, uint32_t *steps)
{
    uint32_t stride = stride_of(actor_options(world));
    *steps -= stride < *steps ? stride : *steps;
    return *steps > 0;
}

/* Sideways to the heading that was blocked. The side changes every so often, and between slots. */
static rp_heading dodge(const rp_world *world, rp_actor *actor, rp_vec3 feet)
{
    rp_drive *drive = &actor->drive;
    rp_heading heading = {drive->x, drive->z};
    if (drive->dodge_steps == DODGE_STEPS) {
        bool left = (world->run->step / (8 * DODGE_STEPS) + rp_entity_slot(actor->id)) % 2 == 0;
        heading = left ? (rp_heading){drive->z, -drive->x} : (rp_heading){-drive->z, drive->x};
    }
    count_down(world, &drive->dodge_steps);
    drive->steady_steps = 0;
    return rp_navigation_is_ledge(world, feet, heading) ? (rp_heading){0} : heading;
}

static rp_heading steer(rp_world *world, rp_actor *actor, const rp_gait *gait, rp_vec3 target)
{
    rp_vec3 feet = rp_body_feet(&actor->body, gait->body);
    if (actor->drive.dodge_steps > 0) {
        return dodge(world, actor, feet);
    }
    rp_heading heading;
    rp_navigation_steer(world, gait, feet, target, &heading);

    /* Rounded down to whole strides, since the last is taken in full. */
    uint32_t stride = stride_of(actor_options(world));
    float steps = heading.leeway / (rp_max(actor->drive.speed, 1) * world->dt);
    actor->drive.steady_steps =
        (uint32_t)rp_truncate(rp_min(steps, STEADY_STEPS)) / stride * stride;
    return heading;
}

void rp_actor_chase(rp_world *world, rp_actor *actor, rp_vec3 feet)
{
    if (count_down(world, &actor->drive.steady_steps) && actor->drive.dodge_steps == 0) {
        return;
    }
    const rp_gait *gait = rp_actor_type_of(world, actor)->gait;
    if (gait == NULL) {
        rp_actor_head_for(actor, feet);
        actor->drive.steady_steps = STEADY_STEPS;
    } else if (actor->body.grounded) {
        follow(actor, steer(world, actor, gait, feet));
    }
}

void rp_actor_hook_move(rp_world *world, void *actor, float speed)
{
    (void)world;
    ((rp_actor *)actor)->drive.speed = rp_clamp(speed, 0, RP_MAX_ACTOR_SPEED);
}

void rp_actor_hook_stop(rp_world *world, void *actor, float unused)
{
    (void)world;
    (void)unused;
    rp_drive *drive = &((rp_actor *)actor)->drive;
    *drive = (rp_drive){.facing = drive->facing};
}

void rp_actor_hook_sleep(rp_world *world, void *actor, float unused)
{
    (void)world;
    (void)unused;
    ((rp_actor *)actor)->asleep = true;
}

void rp_actor_hook_wake(rp_world *world, void *actor, float unused)
{
    (void)world;
    (void)unused;
    ((rp_actor *)actor)->asleep = false;
}
