/* Plays someone else's demo beside the live game. It takes no digests. */
#include "kits/c/src/game.h"
#include "kits/c/src/level.h"
#include "kits/c/src/memory.h"
#include "kits/c/src/play.h"
#include "proto/json/scan.h"

struct rpk_ghost {
    hashed_level level;
    track_tape tape;
    track_player player;
    world_play play;
};

static bool is_compressed_demo(bytes demo)
{
    return demo.size >= 4 &&
           (memcmp(demo.data, "\x28\xb5\x2f\xfd", 4) == 0 || memcmp(demo.data, "\x1f\x8b", 2) == 0);
}

static bool check_ghost_label(bytes demo, const char *key, const char *expected, reason *why)
{
    bytes value = json_member(demo, key);
    return !json_is_set(value) || json_string_is(value, expected) ||
           refuse(why, REASON_MALFORMED, "the demo's %s is not \"%s\"", key, expected);
}

static bool begin_ghost(rpk_ghost *ghost, const rpk_game *game, bytes level, bytes text,
                        reason *why)
{
    if (is_compressed_demo(text)) {
        return refuse(why, REASON_MALFORMED, "the demo is compressed; decompress it first");
    }
    bytes demo;
    if (!game_check(game, why) || !json_scan(text, JSON_DEFAULT_DEPTH, &demo, why) ||
        !check_ghost_label(demo, "game", game->name, why) ||
        !check_ghost_label(demo, "gameVersion", game->version, why) ||
        !level_take(&ghost->level, level, why)) {
        return false;
    }
    if (!game->end) {
        return refuse(why, REASON_UNSUPPORTED_FEATURE,
                      "a ghost needs a world of its own, and this game has only one");
    }
    if (!level_has_hash(&ghost->level, json_member(demo, "levelHash"))) {
        return refuse(why, REASON_UNKNOWN_LEVEL, "the demo was recorded on another level");
    }
    tracks_begin(&ghost->tape, game, 0);
    if (!tracks_read(&ghost->tape, json_member(demo, "tape"), why)) {
        return false;
    }
    ghost->player.tape = &ghost->tape;
    ghost->play = (world_play){game, ghost->level.content, ghost->tape.seed};
    return play_begin(&ghost->play, why);
}

rpk_ghost *rpk_ghost_create(const rpk_game *game, const void *level, size_t level_size,
                            const void *demo, size_t demo_size, rpk_error *error)
{
    rpk_ghost *ghost = kit_allocate_zeroed(sizeof *ghost);
    if (!ghost) {
        kit_fail_out_of_memory(error);
        return NULL;
    }
    reason why;
    if (!begin_ghost(ghost, game, (bytes){level, level_size}, (bytes){demo, demo_size}, &why)) {
        rpk_ghost_destroy(ghost);
        kit_fail(error, &why);
        return NULL;
    }
    return ghost;
}

void rpk_ghost_destroy(rpk_ghost *ghost)
{
    if (ghost) {
        play_free(&ghost->play);
        tracks_free(&ghost->tape);
        buffer_free(&ghost->level.words);
        rpk_free(ghost);
    }
}

bool rpk_ghost_step(rpk_ghost *ghost)
{
    if (ghost->play.step == ghost->tape.steps) {
        return false;
    }
    play_advance(&ghost->play, tracks_next(&ghost->player));
    return true;
}

void *rpk_ghost_world(const rpk_ghost *ghost)
{
    return ghost->play.world;
}
