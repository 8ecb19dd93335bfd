/* A tape as tracks: for each input, the steps at which it changed. */
#ifndef KITS_C_TRACKS_H
#define KITS_C_TRACKS_H

#include "kits/c/runproof_kit.h"
#include "proto/base/reason.h"

typedef struct track_change {
    uint32_t step;
    int32_t value;
} track_change;

typedef struct track_tape {
    const rpk_game *game;
    size_t input_count;
    uint32_t seed;
    uint32_t steps;
    buffer changes[RPK_MAX_INPUTS]; /* track_change */
} track_tape;

void tracks_begin(track_tape *tape, const rpk_game *game, uint32_t seed);
void tracks_free(track_tape *tape);

/* Adds one step, or refuses it and leaves the tape as it was. */
bool tracks_add(track_tape *tape, const int32_t *input, reason *why);
void tracks_cut(track_tape *tape, uint32_t steps);

/* Writes the member "tape". A recorder lists every input, and an import those that ever change. */
void tracks_write(const track_tape *tape, bool lists_idle_inputs, buffer *out);

/* Reads a demo's `tape` into one that has just begun. */
bool tracks_read(track_tape *tape, bytes json, reason *why);

/* Starts as {tape}. */
typedef struct track_player {
    const track_tape *tape;
    uint32_t step;
    bool has_changed; /* in this step */
    int32_t input[RPK_MAX_INPUTS];
    size_t played[RPK_MAX_INPUTS];
} track_player;

/* Moves on one step and returns its input. */
const int32_t *tracks_next(track_player *player);

#endif
