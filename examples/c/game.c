/* Dodge's rules: the tables that describe its state, its entities and the systems of a step. */
#include "game.h"

static const float walking_speed = 5;
static const float guard_speed = 2;
static const float reach = 0.5f;

#define PLACE(owner, member) RP_F32(owner, member, -RP_LEVEL_EXTENT, RP_LEVEL_EXTENT)

static const rp_field walker_fields[] = {
    PLACE(walker, at),
    RP_I32(walker, coins, 0, MAX_COINS, .channel = "score"),
    {0},
};
static const rp_field coin_fields[] = {
    PLACE(coin, at),
    {0},
};
static const rp_field sections[] = {
    RP_STRUCT(dodge, player, walker_fields),
    PLACE(dodge, guard),
    RP_LIST_OF(dodge, coins, coin_fields),
    {0},
};

static void spawn_player(rp_world *world, const rp_placement *entity)
{
    dodge *game = world->state;
    game->player.at = entity->at;
}

static void spawn_guard(rp_world *world, const rp_placement *entity)
{
    dodge *game = world->state;
    game->guard = entity->at;
}

static void spawn_coin(rp_world *world, const rp_placement *entity)
{
    dodge *game = world->state;
    game->coins.items[game->coins.count++].at = entity->at;
}

enum {
    PLAYER_SPAWN,
    GUARD,
    COIN
};

static const rp_kind kinds[] = {
    [PLAYER_SPAWN] = {.type = "player_spawn", .spawn = spawn_player},
    [GUARD] = {.type = "guard", .spawn = spawn_guard},
    [COIN] = {.type = "coin", .spawn = spawn_coin},
    {0},
};

static void check_level(const rp_scene *scene, rp_findings *findings)
{
    if (scene->kind_counts[COIN] > MAX_COINS) {
        rp_findings_error(findings, NULL, NULL, "a level has at most %d coins", MAX_COINS);
    }
}

/* The tables promise a range, so no move may leave it. */
static void move(rp_vec3 *at, float x, float z, float distance)
{
    at->x = rp_clamp(at->x + x * distance, -RP_LEVEL_EXTENT, RP_LEVEL_EXTENT);
    at->z = rp_clamp(at->z + z * distance, -RP_LEVEL_EXTENT, RP_LEVEL_EXTENT);
}

static bool touches(rp_vec3 a, rp_vec3 b)
{
    return rp_length(rp_sub(a, b)) < reach;
}

static void walk(rp_world *world)
{
    dodge *game = world->state;
    move(&game->player.at, world->input->move_x, world->input->move_y, walking_speed * world->dt);
}

static void chase(rp_world *world)
{
    dodge *game = world->state;
    rp_vec3 way = rp_normalize(rp_sub(game->player.at, game->guard));
    move(&game->guard, way.x, way.z, rp_random_between(world->random, 0, guard_speed) * world->dt);
    if (touches(game->guard, game->player.at)) {
        rp_world_finish(world, RP_DEAD);
    }
}

static void collect(rp_world *world)
{
    dodge *game = world->state;
    for (uint32_t i = game->coins.count; i-- > 0;) {
        if (touches(game->coins.items[i].at, game->player.at)) {
            game->coins.items[i] = game->coins.items[--game->coins.count];
            game->player.coins += game->player.coins < MAX_COINS;
        }
    }
    if (game->coins.count == 0) {
        rp_world_finish(world, RP_COMPLETE);
    }
}

static const rp_system systems[] = {
    {.name = "walk", .run = walk},
    {.name = "chase", .run = chase},
    {.name = "collect", .run = collect},
    {0},
};

const rp_game dodge_game = {
    .name = "dodge",
    .version = "1",
    .steps_per_second = 60,
    .state_size = sizeof(dodge),
    .sections = sections,
    .kinds = kinds,
    .level_rules = check_level,
    .systems = systems,
};
