/* Finds the game, version and level file of a demo, hashing only as many levels as that takes. */
#ifndef SERVER_VERIFY_PLACEMENT_H
#define SERVER_VERIFY_PLACEMENT_H

#include "server/catalog/catalog.h"
#include "server/verify/pool.h"

/* Empty text asks for any game, the latest version, no particular name, or no level at all. */
typedef struct placement_query {
    const char *game;
    const char *version;
    const char *level; /* a label, which only says where to look first */
    const char *level_hash;
} placement_query;

/* It points into the catalog. After a refusal it holds as much as was found. */
typedef struct placement {
    const catalog_game *game;
    catalog_version *version;
    size_t level;
    const char *level_hash;
} placement;

bool placement_find(const catalog *games, runner_pool *pool, const placement_query *query,
                    placement *place, reason *why);

/* The same level file under another version, which may hash it differently. */
bool placement_find_under(const catalog *games, runner_pool *pool, const placement_query *query,
                          const char *version, placement *place, reason *why);

/* The level that `query->level` names, or the only one if that is empty. The query has no hash. */
bool placement_find_by_name(const catalog *games, runner_pool *pool, const placement_query *query,
                            placement *place, reason *why);

/* Hashes each level that is not hashed yet. Returns false if the runner failed on any. */
bool placement_hash_all(runner_pool *pool, const catalog_game *game, catalog_version *version,
                        reason *why);

/* Asks a runner for a level's hash. If it refuses the level, `hash` is empty and `why` has its
 * words. */
bool ask_level_hash(runner *child, const char *path, char hash[DEMO_NAME_SIZE], reason *why);

#endif
