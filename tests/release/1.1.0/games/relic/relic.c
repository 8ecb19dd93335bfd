/* A game and its client, written against release 1.1.0. This file is never edited: every later
 * release must compile it as it is, and it must then print the same.
 *
 *     relic                    is the game's runner
 *     relic LEVEL.json BLOCK   cooks a level
 *     relic BLOCK WHOLE LATE   plays, and saves the whole run and one begun midway
 */
#include <runproof/body.h>
#include <runproof/bus.h>
#include <runproof/census.h>
#include <runproof/channels.h>
#include <runproof/demo.h>
#include <runproof/mechanism.h>
#include <runproof/replay.h>
#include <runproof/runner.h>
#include <runproof/self_test.h>
#include <runproof/snapshot.h>
#include <runproof/timeline.h>
#include <runproof/version.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- The game ---- */

enum {
    MOST_SCORE = 100000
};

typedef struct player {
    rp_body body;
    int32_t score;
} player;

typedef struct gem {
    rp_entity id;
    rp_vec3 at;
    int32_t worth;
} gem;

typedef struct relic {
    player player;
    RP_POOL(gem, 8) gems;
} relic;

static const rp_field player_fields[] = {RP_STRUCT(player, body, rp_body_fields),
                                         RP_I32(player, score, 0, MOST_SCORE, .channel = "score"),
                                         {0}};
static const rp_field gem_fields[] = {RP_ENTITY(gem, id),
                                      RP_F32(gem, at, -RP_LEVEL_EXTENT, RP_LEVEL_EXTENT),
                                      RP_I32(gem, worth, 0, 200),
                                      {0}};
static const rp_field sections[] = {
    RP_STRUCT(relic, player, player_fields), RP_POOL_OF(relic, gems, gem_fields), {0}};

static const rp_body_tuning hero = RP_BODY_TUNING(.layer = RP_LAYER_PLAYER, .mask = RP_LAYER_WORLD);
static const rp_owner me = {RP_GROUP_PLAYER};

static void add_score(relic *game, int32_t points)
{
    game->player.score += game->player.score + points <= MOST_SCORE ? points : 0;
}

static void move_player(rp_world *world)
{
    rp_body *body = &((relic *)world->state)->player.body;
    rp_box before = rp_body_box(body, &hero);
    rp_body_intent intent = {.x = 4 * world->input->move_x + 0.1f * rp_sin(body->at.z),
                             .z = -4 * world->input->move_y,
                             .jump = rp_pressed(world, 0)};
    rp_body_step(world, body, &hero, me, &intent, NULL);
    rp_mechanisms_touch(world, (rp_visitor){me}, before, rp_body_box(body, &hero));
}

static void take_gems(rp_world *world)
{
    relic *game = world->state;
    RP_POOL_EACH (gem, each, game->gems) {
        if (rp_length(rp_sub(each->at, game->player.body.at)) < 1.5f) {
            add_score(game, each->worth);
            RP_POOL_REMOVE(game->gems, each->id);
        }
    }
}

typedef struct gem_entity {
    int32_t worth;
} gem_entity;

static void spawn_gem(rp_world *world, const rp_placement *entity)
{
    gem *added = RP_POOL_ADD(((relic *)world->state)->gems);
    if (added != NULL) {
        added->at = entity->at;
        added->worth = ((const gem_entity *)entity->properties)->worth +
                       (int32_t)rp_random_below(world->random, 100);
    }
}

static void arrive(rp_world *world, const rp_placement *entrance)
{
    (void)entrance;
    const rp_placement *start = rp_scene_find(world->scene, "start");
    ((relic *)world->state)->player.body = rp_body_standing(&hero, start->at);
}

static void rebuild(rp_world *world)
{
    rp_body_attach(world, &((relic *)world->state)->player.body, &hero, me);
}

typedef struct wish {
    uint32_t points;
} wish;

static void grant(rp_world *world, const void *parameters, void *reply)
{
    (void)reply;
    add_score(world->state, (int32_t)((const wish *)parameters)->points);
}

static const rp_parameter wish_parameters[] = {RP_UINT(wish, points, 10), {0}};
static const rp_command commands[] = {{"wish", wish_parameters, .apply = grant}, {0}};
static const rp_action actions[] = {{"jump"}, {0}};
static const rp_property gem_properties[] = {RP_PROPERTY_INT(gem_entity, worth, 1, 0, 100), {0}};
static const rp_kind kinds[] = {
    {.type = "start"}, RP_KIND("gem", gem_entity, gem_properties, .spawn = spawn_gem),
    RP_DOOR_KIND,      RP_TRIGGER_KIND,
    RP_EXIT_KIND,      {0}};
static const rp_use modules[] = {{&rp_collision_module}, {&rp_mechanism_module}, {0}};
static const rp_system systems[] = {{"mechanisms", rp_mechanisms_step},
                                    {"player", move_player},
                                    {"gems", take_gems},
                                    {"settle", rp_collision_settle},
                                    {0}};

static const rp_game relic_game = {
    .name = "relic",
    .version = "1",
    .steps_per_second = 60,
    .state_size = sizeof(relic),
    .sections = sections,
    .modules = modules,
    .actions = actions,
    .commands = commands,
    .kinds = kinds,
    .arrive = arrive,
    .rebuild = rebuild,
    .systems = systems,
};

/* ---- The client ---- */

enum {
    SEED = 7,
    KEY_FORWARD = 'w',
    KEY_JUMP = ' ',
    MOST_FRAMES = 5000,
    LARGEST_BLOCK = 4096
};

static rp_error error;

static void need(bool succeeded)
{
    if (!succeeded) {
        fprintf(stderr, "relic: %s\n", error.message);
        exit(1);
    }
}

static void cook(const char *path, const char *block_path)
{
    rp_cooked cooked;
    need(rp_cook(&relic_game, path, NULL, &cooked, &error) && cooked.finding_count == 0);
    FILE *file = fopen(block_path, "wb");
    need(file != NULL && fwrite(cooked.block, cooked.block_size, 1, file) == 1);
    need(fclose(file) == 0);
    rp_cooked_free(&cooked);
}

static rp_level *open_block(const char *path)
{
    char block[LARGEST_BLOCK];
    FILE *file = fopen(path, "rb");
    need(file != NULL);
    size_t size = fread(block, 1, sizeof block, file);
    need(fclose(file) == 0);
    return rp_level_open(&relic_game, block, size, &error);
}

/* Runs ahead and jumps now and then, for so many frames or to the end. */
static void play_frames(rp_loop *loop, rp_timeline *timeline, int frames)
{
    for (int frame = 0; frame < frames && rp_loop_world(loop)->run->state == RP_PLAYING; frame++) {
        rp_controls_key(rp_loop_controls(loop), KEY_FORWARD, true);
        rp_controls_key(rp_loop_controls(loop), KEY_JUMP, frame % 200 == 150);
        rp_timeline_advance(timeline, 1.0 / 128);
    }
}

/* The digest that the tape gives, and the one that a snapshot gives after a trip through JSON. */
static void print_copies(const rp_world *world, const rp_recorder *recorder)
{
    rp_world *copy = rp_world_create(&relic_game, world->level, &error);
    rp_recording recording;
    rp_replay_report report;
    need(copy != NULL && rp_recorder_read(recorder, &recording));
    need(rp_replay(copy, &recording.tape, NULL, &report, &error) == RP_REPLAY_DONE);
    printf("replayed %016" PRIx64 "\n", rp_state_digest(copy, NULL));

    size_t size = 0;
    char *json = rp_snapshot_to_json(world, &size);
    rp_world_begin(copy, 0);
    need(json != NULL && rp_snapshot_from_json(copy, json, size, &error));
    printf("restored %016" PRIx64 "\n", rp_state_digest(copy, NULL));
    rp_free(json);
    rp_world_destroy(copy);
}

/* The state after a past step, as a client sends it when its run has diverged. */
static void print_past(const rp_world *world, const rp_recorder *recorder, uint32_t step)
{
    bool replayed = false;
    size_t size = 0;
    char *json = rp_recorder_snapshot_to_json(recorder, step, &replayed, &size, &error);
    rp_world *copy = rp_world_create(&relic_game, world->level, &error);
    need(json != NULL && copy != NULL);
    rp_world_begin(copy, 0);
    need(rp_snapshot_from_json(copy, json, size, &error));
    printf("step %u, %s: %016" PRIx64 "\n", step, replayed ? "played again" : "from the history",
           rp_state_digest(copy, NULL));
    rp_free(json);
    rp_world_destroy(copy);
}

static void print_outcome(rp_world *world, const rp_channels *channels)
{
    rp_channel_values seen = {0};
    rp_census census;
    rp_channels_read(channels, &seen);
    rp_census_take(world, &census);
    printf("level %s\n", world->level->hash);
    printf("%s at step %u, score %d\n", rp_outcome_name(seen.state), seen.step,
           seen.values[rp_channel_find(world, "score")].i32);
    printf("%s placed %u\n", census.placed.items[1].name, census.placed.items[1].count);
    printf("played   %016" PRIx64 "\n", rp_state_digest(world, NULL));
}

static void play(rp_world *world, const char *whole_path, const char *late_path)
{
    rp_loop *loop = rp_loop_create(world);
    rp_recorder *whole = rp_recorder_create(world, 0);
    rp_channels *channels = rp_channels_create(world);
    rp_bus *bus = rp_bus_create(0, &error);
    need(loop != NULL && whole != NULL && channels != NULL && bus != NULL);
    rp_port *game_side = rp_bus_connect(bus, RP_SIDE_GAME, commands, &error);
    rp_port *interface = rp_bus_connect(bus, RP_SIDE_INTERFACE, commands, &error);
    rp_timeline *timeline = rp_timeline_create(loop, 4, &error);
    need(game_side != NULL && interface != NULL && timeline != NULL);
    rp_loop_listen(loop, rp_recorder_listener(whole));
    rp_loop_listen(loop, rp_channels_listener(channels));
    rp_loop_listen(loop, rp_port_listener(game_side));
    rp_controls_bind(rp_loop_controls(loop), KEY_FORWARD, "moveForward");
    rp_controls_bind(rp_loop_controls(loop), KEY_JUMP, "jump");

    play_frames(loop, timeline, 400);
    need(rp_timeline_preview(timeline, 1) && rp_timeline_release(timeline));
    rp_recorder *late = rp_recorder_create(world, 0);
    need(late != NULL && rp_recorder_set_history_budget(late, 0));
    need(rp_loop_listen(loop, rp_recorder_listener(late)));
    need(rp_port_send(interface, &(rp_message){0, &(wish){1000}}, 1, &error) == RP_BUS_OK);
    play_frames(loop, timeline, MOST_FRAMES);

    print_outcome(world, channels);
    print_copies(world, whole);
    print_past(world, whole, 50);
    print_past(world, late, 50);
    need(rp_demo_save(whole, &(rp_demo_options){.level = "hall"}, whole_path, &error));
    need(rp_demo_save(late, &(rp_demo_options){.readable = true}, late_path, &error));
    rp_timeline_destroy(timeline);
    rp_loop_destroy(loop);
    rp_recorder_destroy(whole);
    rp_recorder_destroy(late);
    rp_channels_destroy(channels);
    rp_bus_destroy(bus);
}

int main(int count, char **arguments)
{
    if (count == 3) {
        cook(arguments[1], arguments[2]);
        return 0;
    }
    if (count != 4) {
        return rp_runner_main(&relic_game);
    }
    need(rp_self_test(&error) && strcmp(rp_version(), RP_VERSION) == 0);
    rp_level *level = open_block(arguments[1]);
    need(level != NULL);
    rp_world *world = rp_world_create(&relic_game, level, &error);
    need(world != NULL);
    rp_world_begin(world, SEED);
    play(world, arguments[2], arguments[3]);
    rp_world_destroy(world);
    rp_level_close(level);
    return 0;
}
