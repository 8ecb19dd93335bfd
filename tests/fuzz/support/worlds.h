/* The built-in levels, for the targets that need a world, and the check that a world is sound. */
#ifndef TESTS_FUZZ_SUPPORT_WORLDS_H
#define TESTS_FUZZ_SUPPORT_WORLDS_H

#include "games/climb/climb.h"
#include "games/delve/delve.h"
#include "runproof/state.h"
#include "server/catalog/level_files.h"
#include "tests/fuzz/support/target.h"

#include <string.h>

static const struct fuzzed_level {
    const rp_game *game;
    const rp_bot *bot;
    const char *path;
} fuzzed_levels[] = {
    {&climb_game, &climb_bot, "builtin:games/climb/levels/tower.json"},
    {&delve_game, &delve_bot, "builtin:games/delve/levels/vault.json"},
    {&delve_game, &delve_bot, "builtin:games/delve/levels/town.json"},
};

enum {
    FUZZED_LEVELS = sizeof fuzzed_levels / sizeof *fuzzed_levels
};

/* Made once and never freed. */
static inline rp_world *fuzzed_world(size_t index)
{
    static rp_world *worlds[FUZZED_LEVELS];
    if (worlds[index] == NULL) {
        const rp_game *game = fuzzed_levels[index].game;
        rp_level *level = rp_level_load(game, fuzzed_levels[index].path, &level_files, NULL);
        require(level != NULL);
        worlds[index] = rp_world_create(game, level, NULL);
        require(worlds[index] != NULL);
    }
    return worlds[index];
}

/* Runs forward with every button going down and up. */
static inline void play_briefly(rp_world *world)
{
    uint32_t all = 0;
    for (const rp_action *action = world->game->actions; action->name != NULL; action++) {
        all = all << 1 | 1;
    }
    for (uint32_t step = 0; step < 8; step++) {
        rp_frame frame = {.move_y = 1};
        *(step % 2 == 0 ? &frame.pressed : &frame.released) = all;
        require(rp_world_step(world, &frame, NULL));
        rp_state_digest(world, NULL);
    }
}

/* Any level that opens must give a new game whose snapshot is accepted, and that can be played. */
static inline void require_playable(const rp_game *game, const rp_level *level)
{
    rp_world *world = rp_world_create(game, level, NULL);
    if (world != NULL) {
        require(rp_state_restore(world, rp_state_data(world), NULL));
        play_briefly(world);
        rp_world_destroy(world);
    }
}

static inline void cook_and_play(const rp_game *game, const char *path, const rp_files *files)
{
    rp_cooked cooked;
    require(rp_cook(game, path, files, &cooked, NULL));
    require((cooked.level == NULL) == (cooked.error_count > 0));
    if (cooked.level != NULL) {
        require_playable(game, cooked.level);
    }
    rp_cooked_free(&cooked);
}

/* Answers the cooker with a copy that has no byte to spare, so that ASan sees a read past it. */
static inline rp_read_result hand_over(bytes content, char **data, size_t *size)
{
    *data = malloc(content.size + (content.size == 0));
    require(*data != NULL);
    memcpy(*data, content.data, content.size);
    *size = content.size;
    return RP_READ_OK;
}

#endif
