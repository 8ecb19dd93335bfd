/* Enemies walk a route, hop along it, or hunt the player. They hurt by touch and die when jumped
 * on. */
#include "rules.h"

#define DAMAGE_PER_SECOND 90.0f
#define REBOUND_SPEED 8.0f
#define NEAR_ENOUGH 0.2f

enum {
    PATROL,
    LEAPER,
    HUNTER
};

static const char *const kinds[] = {"patrol", "leaper", "hunter", NULL};

const rp_property climb_enemy_properties[] = {
    RP_PROPERTY_SIZE(climb_enemy_plan, size, 0.7f, 0.7f, 0.7f),
    RP_PROPERTY_VARIETY(climb_enemy_plan, kind, kinds),
    RP_PROPERTY_ROUTE(climb_enemy_plan, route),
    RP_PROPERTY_FLOAT(climb_enemy_plan, speed, 0.55f, 0, 10),
    RP_PROPERTY_FLOAT(climb_enemy_plan, sight, 14, 0, RP_LEVEL_EXTENT),
    RP_PROPERTY_FLOAT(climb_enemy_plan, patience, 3, 0, 3600),
    {0},
};

const rp_field climb_enemy_fields[] = {
    RP_ENTITY(climb_enemy, id),
    RP_U32(climb_enemy, entity, 0, UINT32_MAX),
    RP_STRUCT(climb_enemy, body, rp_body_fields),
    RP_U32(climb_enemy, stop, 0, UINT32_MAX),
    RP_U32(climb_enemy, chase_steps, 0, INT32_MAX),
    {0},
};

static const climb_enemy_plan *plan_of(const rp_world *world, const climb_enemy *enemy)
{
    return world->scene->entities[enemy->entity].properties;
}

static rp_owner owner_of(const climb_enemy *enemy)
{
    return rp_owner_of(RP_GROUP_ACTOR, enemy->id);
}

static inline rp_body_tuning tuning_of(const climb_enemy_plan *plan)
{
    rp_body_tuning tuning = climb_player_tuning;
    tuning.half = climb_half_of(plan->size);
    tuning.layer = RP_LAYER_ACTORS;
    return tuning;
}

void climb_spawn_enemy(rp_world *world, const rp_placement *entity)
{
    climb_state *state = world->state;
    climb_enemy *enemy = RP_POOL_ADD(state->enemies); /* the level's rules leave room */
    rp_body_tuning tuning = tuning_of(entity->properties);
    enemy->entity = rp_scene_index_of(world->scene, entity);
    enemy->body = rp_body_standing(&tuning, entity->at);
}

void climb_attach_enemies(rp_world *world)
{
    climb_state *state = world->state;
    RP_POOL_EACH (climb_enemy, enemy, state->enemies) {
        rp_body_tuning tuning = tuning_of(plan_of(world, enemy));
        rp_body_attach(world, &enemy->body, &tuning, owner_of(enemy));
    }
}

bool climb_check_enemies(const rp_world *world, rp_error *error)
{
    climb_state *state = world->state;
    RP_POOL_EACH (climb_enemy, enemy, state->enemies) {
        uint32_t slot = rp_entity_slot(enemy->id);
        if (!climb_is_a(world, enemy->entity, "enemy")) {
            return rp_fail(error, "enemies[%u].entity: %u is no enemy", slot, enemy->entity);
        }
        if (enemy->stop > plan_of(world, enemy)->route.count) {
            return rp_fail(error, "enemies[%u].stop: its route has no stop %u", slot, enemy->stop);
        }
    }
    return true;
}

static rp_vec3 flat_way_to(const climb_enemy *enemy, rp_vec3 goal)
{
    return rp_vec(goal.x - enemy->body.at.x, 0, goal.z - enemy->body.at.z);
}

static rp_vec3 way_along_route(const rp_world *world, climb_enemy *enemy)
{
    const rp_route *route = &plan_of(world, enemy)->route;
    rp_vec3 origin = world->scene->entities[enemy->entity].at;
    rp_vec3 way = flat_way_to(enemy, enemy->stop == 0 ? origin : route->points[enemy->stop - 1]);
    if (rp_length(way) < NEAR_ENOUGH) {
        enemy->stop = enemy->stop < route->count ? enemy->stop + 1 : 0;
    }
    return way;
}

static bool is_chasing(const rp_world *world, climb_enemy *enemy)
{
    const climb_enemy_plan *plan = plan_of(world, enemy);
    rp_vec3 player = climb_player_of(world)->body.at;
    rp_filter walls = {RP_LAYER_WORLD};
    if (rp_length(rp_sub(player, enemy->body.at)) <= plan->sight &&
        !rp_collision_ray(world, enemy->body.at, player, walls, NULL)) {
        enemy->chase_steps = rp_steps_in(world, plan->patience);
        return true;
    }
    enemy->chase_steps -= enemy->chase_steps > 0 ? 1 : 0;
    return enemy->chase_steps > 0;
}

static rp_body_intent decide(const rp_world *world, climb_enemy *enemy)
{
    const climb_enemy_plan *plan = plan_of(world, enemy);
    rp_vec3 way = plan->kind == HUNTER && is_chasing(world, enemy)
                      ? flat_way_to(enemy, climb_player_of(world)->body.at)
                      : way_along_route(world, enemy);
    float speed = rp_min(plan->speed * CLIMB_RUN_SPEED, rp_length(way) / world->dt);
    rp_vec3 velocity = rp_scale(rp_normalize(way), speed);
    bool is_time_to_leap = world->run->step % world->game->steps_per_second == 0;
    return (rp_body_intent){velocity.x, velocity.z,
                            .jump = plan->kind == LEAPER && is_time_to_leap};
}

/* Returns false if the enemy did not survive it. */
static bool meet_player(rp_world *world, const climb_enemy *enemy)
{
    climb_player *player = climb_player_of(world);
    float feet = rp_body_feet(&player->body, &climb_player_tuning).y;
    float feet_before = feet - player->body.velocity.y * world->dt;
    if (player->body.velocity.y < 0 && feet_before > enemy->body.at.y) {
        climb_launch(player, REBOUND_SPEED);
        rp_emit(world, (rp_event){"stomped", "enemy", NULL, 0, enemy->body.at});
        return false;
    }
    climb_hurt(world, DAMAGE_PER_SECOND * world->dt);
    return true;
}

static bool step_enemy(rp_world *world, climb_enemy *enemy)
{
    rp_body_tuning tuning = tuning_of(plan_of(world, enemy));
    rp_body_intent intent = decide(world, enemy);
    rp_box before = rp_body_box(&enemy->body, &tuning);
    rp_body_step(world, &enemy->body, &tuning, owner_of(enemy), &intent, NULL);

    rp_box after = rp_body_box(&enemy->body, &tuning);
    rp_mechanisms_touch(world, (rp_visitor){owner_of(enemy)}, before, after);
    if (rp_box_overlaps(after, rp_body_box(&climb_player_of(world)->body, &climb_player_tuning))) {
        return meet_player(world, enemy);
    }
    return !climb_is_lost(world, &enemy->body);
}

void climb_step_enemies(rp_world *world)
{
    climb_state *state = world->state;
    RP_POOL_EACH (climb_enemy, enemy, state->enemies) {
        if (!step_enemy(world, enemy)) {
            rp_collider_remove(world, owner_of(enemy));
            RP_POOL_REMOVE(state->enemies, enemy->id);
        }
    }
}
