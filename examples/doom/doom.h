/* A runner around dsda-doom, which stays as it is installed. A tape is written out as a vanilla
 * demo, the engine plays that, and its ghost file gives the players' state after each tic. */
#ifndef DOOM_H
#define DOOM_H

#include <cjson/cJSON.h>
#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    MOST_PLAYERS = 4
};

/* Notes the error that this request is answered with, and returns false. */
bool refuse(const char *code, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Zeroed memory. Without it the runner exits, and the verifier starts another. */
void *allocate(size_t count, size_t size);

/* tape.c: a vanilla demo, as an .lmp file and as a tape. */

enum {
    INPUTS = 4, /* bytes of one player's tic: forward, side, turn and buttons */
    BUTTONS = 3,
    PAUSE_BUTTON = 0x81
};

typedef struct doom_demo {
    int version, skill, episode, map, deathmatch, respawn, fast, no_monsters, viewpoint, players;
    size_t tics;
    uint8_t *inputs; /* INPUTS bytes for each player in each tic; the caller frees it */
} doom_demo;

bool demo_from_lmp(const uint8_t *lmp, size_t size, doom_demo *demo);
bool demo_from_tape(const cJSON *tape, doom_demo *demo);
cJSON *demo_to_tape(const doom_demo *demo);

/* The .lmp, with one more tic, in which the game is paused. The caller frees it. */
uint8_t *demo_to_padded_lmp(const doom_demo *demo, size_t *size);

/* The names and ranges of the inputs, for the greeting. */
cJSON *declare_inputs(void);

/* wad.c: the levels. */

typedef struct doom_level {
    char iwad[PATH_MAX];
    char pwad[PATH_MAX]; /* played over `iwad`; empty if the level is that itself */
} doom_level;

bool level_open(const char *path, doom_level *level);
bool level_hash(const doom_level *level, uint64_t *hash);
bool level_has_map(const doom_level *level, const doom_demo *demo);

/* Finds the level that a demo must be of: the only one that has its map, or the one that holds the
 * very demo as a lump. Returns false if that is not certain. */
bool level_find_for(const doom_demo *demo, const uint8_t *lmp, size_t size, char name[NAME_MAX]);

/* engine.c: dsda-doom. */

/* One player after one tic, as a ghost file has it. Positions are in 65536ths of a map unit. */
typedef struct player_state {
    int32_t x, y, z;
    uint32_t angle;
    int32_t sprite, frame, map, episode;
} player_state;

typedef struct playback {
    player_state *states;                       /* for each tic, its players; the caller frees it */
    int maps, time_tics, kills, items, secrets; /* summed over the maps that were finished */
} playback;

bool engine_play(const char *program, const doom_level *level, const doom_demo *demo,
                 playback *played);

#endif
