/* The games, versions and level files that can be verified. Once loaded, only hashes are added. */
#ifndef SERVER_CATALOG_CATALOG_H
#define SERVER_CATALOG_CATALOG_H

#include "server/support/path_list.h"
#include "server/verify/runner.h"
#include "server/verify/verifier.h"

typedef struct catalog_version {
    struct catalog_version *next;
    char name[DEMO_NAME_SIZE];
    runner_spec runner; /* owns its two lists */
    size_t first_level; /* those before it are inside the binary, where this runner cannot see */
    /* One for each of the game's levels: NULL until the runner is asked, empty if it refused. */
    _Atomic(char *) *hashes;
} catalog_version;

typedef struct catalog_game {
    struct catalog_game *next;
    char name[DEMO_NAME_SIZE];
    char latest[DEMO_NAME_SIZE];
    double steps_per_second;
    char *folder; /* NULL for a built-in game that has none */
    catalog_version *versions;
    path_list levels; /* as a runner is given them; the built-in ones come first */
} catalog_game;

typedef struct catalog {
    catalog_game *games;
    atomic_int users; /* counted by the verifier */
} catalog;

/* The built-in games and those in the settings' folders. Returns NULL with `why`. */
catalog *catalog_load(const verifier_settings *settings, reason *why);
void catalog_free(catalog *games);

/* Each returns NULL if there is none. An empty or NULL version is the latest. */
catalog_game *catalog_find_game(const catalog *games, const char *name);
catalog_version *catalog_find_version(const catalog_game *game, const char *name);

/* A level's name: that of its file, without .json or .level.json. */
bytes level_name(const char *path);

/* As verifier_write_games. */
void catalog_write(const catalog *games, buffer *out);

#endif
