/* The reference games that the binary carries, and their levels. This is the only part of the
 * server that knows a game; the verifier reaches them as runners, like any other. */
#ifndef SERVER_CATALOG_BUILTIN_H
#define SERVER_CATALOG_BUILTIN_H

#include "proto/base/bytes.h"
#include "runproof/controls.h"

/* In front of an embedded file's path: "builtin:games/climb/levels/tower.json". A game's levels are
 * the embedded files "games/NAME/levels/LEVEL.json". */
#define BUILTIN_PREFIX "builtin:"

typedef struct builtin_game {
    const rp_game *game;
    const rp_bot *bot;
} builtin_game;

/* Ends with {0}. */
extern const builtin_game builtin_games[];

/* NULL if there is none. */
const builtin_game *builtin_find(const char *name);

#endif
