/* A world being played, with its newest capture, digest and result. The recorder, the runner and
 * the self-check all play through this, so that they cannot disagree. */
#ifndef KITS_C_PLAY_H
#define KITS_C_PLAY_H

#include "kits/c/src/io.h"
#include "kits/c/src/tracks.h"

/* Starts as {game, level, seed}. */
typedef struct world_play {
    const rpk_game *game;
    bytes level;
    uint32_t seed;
    /* Has the shape captured whenever it changes. An empty shape then means the one before. */
    bool keeps_names;
    uint64_t signature;

    void *world;
    uint32_t step;
    section_names sections;
    capture state;
    uint64_t digest;
    rpk_result result;
    uint32_t end_step; /* 0 while the result is not frozen */
} world_play;

/* Ends the world, if there is one, and begins a new game at step 0. */
bool play_begin(world_play *play, reason *why);
void play_free(world_play *play);

/* Steps the game. play_observe follows it, after any pokes, to take the digest and the result. */
void play_advance(world_play *play, const int32_t *input);
bool play_observe(world_play *play, reason *why);

/* Plays and observes the tape's next steps, through `step`. */
bool play_through(world_play *play, track_player *player, uint32_t step, reason *why);

/* Captures the state with its names, after writing back what the source holds. */
bool play_write(world_play *play, state_source source, reason *why);
bool play_capture_names(world_play *play, reason *why);

/* Writes the section digests of some checkpoints, from rows of capture_add_section_row. */
void play_write_sections(const world_play *play, bytes rows, buffer *out);

#endif
