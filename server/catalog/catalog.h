/* The games, versions and level files that can be verified. Once loaded, only hashes are added. */
#ifndef SERVER_CATALOG_CATALOG_H
#define SERVER_CATALOG_CATALOG_H

#include "server/catalog/runner_spec.h"
#include "server/support/path_list.h"

typedef struct catalog_version {
    struct catalog_version *next;
    char name[DEMO_NAME_SIZE];
    runner_spec runner; /* owns its two lists */
    bool is_builtin;
    size_t first_level; /* those before it are inside the binary, where this runner cannot see */
    /* One for each of the game's levels: NULL until the runner is asked, empty if it refused. */
    _Atomic(char *) *hashes;
} catalog_version;

typedef struct catalog_game {
    struct catalog_game *next;
    char name[DEMO_NAME_SIZE];
    char latest[DEMO_NAME_SIZE];
    double steps_per_second; /* read it through catalog_steps_per_second */
    bool file_gives_rate;
    char *folder; /* NULL for a built-in game that has none */
    catalog_version *versions;
    path_list levels;  /* as a runner is given them; the built-in ones come first */
    path_list replays; /* patterns for the names of its native replays */
} catalog_game;

typedef struct catalog {
    catalog_game *games;
    atomic_int users; /* counted by the verifier */
} catalog;

typedef struct catalog_sources {
    const char *const *folders; /* ends with NULL */
    const char *program;        /* the runproof binary, which runs the built-in games */
    bool no_builtin;            /* leaves out each built-in game that no folder names */
    const char *level_file;     /* one more file that confined runners may read, or NULL */
} catalog_sources;

/* The games in the folders, and the built-in ones. Returns NULL with `why`. */
catalog *catalog_read(const catalog_sources *sources, reason *why);
void catalog_free(catalog *games);

/* Each returns NULL if there is none. An empty or NULL version is the latest. */
catalog_game *catalog_find_game(const catalog *games, const char *name);
catalog_version *catalog_find_version(const catalog_game *game, const char *name);

/* What game.json says, or else what the version's runner said in its greeting, or else 60. */
double catalog_steps_per_second(const catalog_game *game, const catalog_version *version);

/* Whether a file of this name, without folders, is one of the game's native replays. */
bool catalog_game_imports(const catalog_game *game, const char *name);

/* A level's name: that of its file, without .json or .level.json. */
bytes level_name(const char *path);

/* Whether `path` fits a shell pattern in which a part that is two stars stands for any folders. */
bool pattern_matches(const char *pattern, const char *path);

/* Adds the files that fit `pattern`, in order, as paths from `folder`. Refuses if a folder on the
 * way cannot be read, or runs on its levels would be blamed as `unknown_level`. */
bool add_level_files(path_list *levels, const char *folder, const char *pattern, reason *why);

/* Fills `spec->readable` for a confined runner of the game. `more` is game.json's "readable",
 * and `level_file` is as in catalog_sources. */
bool catalog_list_readable(const catalog_game *game, runner_spec *spec, bytes more,
                           const char *level_file, reason *why);

/* Refuses if any confined runner may read the file at `path`, which need not exist yet. */
bool catalog_check_private(const catalog *games, const char *path, reason *why);

/* As verifier_write_games. */
void catalog_write(const catalog *games, buffer *out);

#endif
