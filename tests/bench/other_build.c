/* A client that is not the verifier's build. Linked with fused objects it rounds differently, and
 * RULES changes how the game plays. A bot plays, and the demo is saved.
 *
 *     other_build GAME LEVEL SEED RULES PLATFORM DEMO
 *
 * RULES is `same`, `faster` (a shorter step), `slow-enemies` (they rest at every other step),
 * `swapped` (the first system runs last), `edited` (a memory editor sets the score between two
 * steps), or a channel whose every change counts double. If DEMO is "-", it then reads a step and
 * prints its recorder's snapshot of that step, as a client would send it. */
#include "runproof/demo.h"
#include "runproof/snapshot.h"
#include "runproof/state.h"
#include "server/catalog/builtin.h"
#include "server/catalog/level_files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_SYSTEMS = 16,
    MOST_STEPS = 3600,
    EDITED_STEP = 237,
    EDITED_SCORE = 9000
};

static bool is_even_step(const rp_world *world)
{
    return world->run->step % 2 == 0;
}

static void change_rules(rp_game *game, rp_system systems[MOST_SYSTEMS], const char *rules)
{
    size_t count = 0;
    size_t first = strcmp(rules, "swapped") == 0;
    while (game->systems[count].run != NULL) {
        count++;
    }
    for (size_t index = 0; index < count; index++) {
        rp_system *system = &systems[index];
        *system = game->systems[(index + first) % count];
        bool moves_enemies = !strcmp(system->name, "enemies") || !strcmp(system->name, "actors");
        if (moves_enemies && strcmp(rules, "slow-enemies") == 0) {
            system->enabled = is_even_step;
        }
    }
    game->systems = systems;
    game->steps_per_second += strcmp(rules, "faster") == 0 ? 4 : 0;
}

/* The integer that is published as this channel, or NULL. */
static int32_t *find_channel(const rp_world *world, const char *name)
{
    for (uint32_t index = 0; index < rp_channel_count(world); index++) {
        const rp_field *field = rp_channel_field(world, index);
        if (field->type == RP_FIELD_I32 && strcmp(field->channel, name) == 0) {
            return (int32_t *)((char *)rp_state_data(world) + field->offset);
        }
    }
    return NULL;
}

static bool send_snapshot(const rp_recorder *recorder, rp_error *error)
{
    char line[sizeof "4294967295\n"];
    puts("");
    fflush(stdout);
    if (fgets(line, sizeof line, stdin) == NULL) {
        return true;
    }
    char *json = rp_recorder_snapshot_to_json(recorder, (uint32_t)strtoul(line, NULL, 10), NULL,
                                              NULL, error);
    bool is_sent = json != NULL && puts(json) >= 0;
    free(json);
    return is_sent;
}

static bool record(rp_world *world, const rp_bot *bot, const char *rules, const char *platform,
                   const char *path, rp_error *error)
{
    rp_recorder *recorder = rp_recorder_create(world, 0);
    rp_controls *controls = rp_controls_create(world->game);
    void *player = bot->create(world, world->seed);
    int32_t unused = 0;
    int32_t *doubled = find_channel(world, rules) != NULL ? find_channel(world, rules) : &unused;
    bool is_playing = recorder != NULL && controls != NULL && player != NULL;
    while (is_playing && world->run->state == RP_PLAYING && world->run->step < MOST_STEPS) {
        if (world->run->step == EDITED_STEP && strcmp(rules, "edited") == 0) {
            *find_channel(world, "score") = EDITED_SCORE;
        }
        int32_t before = *doubled;
        bot->play(player, world, controls);
        const rp_frame *frame = rp_controls_take(controls, world);
        is_playing = rp_world_step(world, frame, error);
        *doubled = 2 * *doubled > before ? 2 * *doubled - before : 0;
        rp_recorder_step(recorder, world, frame);
    }
    bool is_saved = is_playing &&
                    rp_demo_save(recorder, &(rp_demo_options){.platform = platform}, path, error) &&
                    (strcmp(path, "-") != 0 || send_snapshot(recorder, error));
    bot->destroy(player);
    rp_controls_destroy(controls);
    rp_recorder_destroy(recorder);
    return is_saved;
}

int main(int argc, char **argv)
{
    const builtin_game *builtin = argc == 7 ? builtin_find(argv[1]) : NULL;
    if (builtin == NULL) {
        fputs("usage: other_build GAME LEVEL SEED RULES PLATFORM DEMO\n", stderr);
        return 2;
    }
    rp_game game = *builtin->game;
    rp_system systems[MOST_SYSTEMS] = {0};
    change_rules(&game, systems, argv[4]);

    rp_error error = {0};
    buffer path = {0};
    bool is_found = level_files_find(&game, argv[2], &path, &error);
    rp_level *level =
        is_found ? rp_level_load(builtin->game, path.data, &level_files, &error) : NULL;
    rp_world *world = level != NULL ? rp_world_create(&game, level, &error) : NULL;
    if (world != NULL) {
        rp_world_begin(world, (uint32_t)strtoul(argv[3], NULL, 10));
    }
    bool is_saved = world != NULL && record(world, builtin->bot, argv[4], argv[5], argv[6], &error);
    if (!is_saved) {
        fprintf(stderr, "%s\n", error.message);
    }
    rp_world_destroy(world);
    rp_level_close(level);
    buffer_free(&path);
    return is_saved ? 0 : 1;
}
