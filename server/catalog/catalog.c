/* Looks things up in a catalog, and lists it. */
#include "server/catalog/catalog.h"

#include "proto/json/read.h"
#include "proto/json/write.h"

#include <fnmatch.h>
#include <string.h>

catalog_game *catalog_find_game(const catalog *games, const char *name)
{
    catalog_game *game = games->games;
    while (game != NULL && strcmp(game->name, name) != 0) {
        game = game->next;
    }
    return game;
}

catalog_version *catalog_find_version(const catalog_game *game, const char *name)
{
    const char *wanted = name != NULL && name[0] != '\0' ? name : game->latest;
    catalog_version *version = game->versions;
    while (version != NULL && strcmp(version->name, wanted) != 0) {
        version = version->next;
    }
    return version;
}

double catalog_steps_per_second(const catalog_game *game, const catalog_version *version)
{
    const char *greeting = atomic_load(&version->runner.greeting);
    if (game->file_gives_rate || greeting == NULL) {
        return game->steps_per_second;
    }
    double declared = 0;
    bool is_read = json_read_double(json_member(bytes_of(greeting), "stepsPerSecond"), &declared);
    return is_read && declared > 0 ? declared : game->steps_per_second;
}

bool catalog_game_imports(const catalog_game *game, const char *name)
{
    for (size_t index = 0; index < path_list_count(&game->replays); index++) {
        if (fnmatch(path_file_name(path_list_at(&game->replays, index)), name, FNM_CASEFOLD) == 0) {
            return true;
        }
    }
    return false;
}

bytes level_name(const char *path)
{
    bytes name = bytes_of(path_file_name(path));
    if (path_ends_with(name.data, ".level.json")) {
        name.size -= strlen(".level.json");
    } else if (path_ends_with(name.data, ".json")) {
        name.size -= strlen(".json");
    }
    return name;
}

static bool gives_hash(const catalog_version *version, size_t level, const char *hash)
{
    const char *own = atomic_load(&version->hashes[level]);
    return own != NULL && strcmp(own, hash) == 0;
}

/* Writes the level as `version` hashes it, unless an earlier version has done so. */
static void write_level(const catalog_game *game, const catalog_version *version, size_t level,
                        buffer *out)
{
    const char *hash = atomic_load(&version->hashes[level]);
    if (hash == NULL || hash[0] == '\0') {
        return;
    }
    for (const catalog_version *other = game->versions; other != version; other = other->next) {
        if (gives_hash(other, level, hash)) {
            return;
        }
    }
    json_begin_object(out, NULL);
    json_write_string(out, "name", level_name(path_list_at(&game->levels, level)));
    json_write_text(out, "levelHash", hash);
    json_begin_array(out, "versions");
    for (const catalog_version *other = version; other != NULL; other = other->next) {
        if (gives_hash(other, level, hash)) {
            json_write_text(out, NULL, other->name);
        }
    }
    json_end_array(out);
    json_end_object(out);
}

static void write_game(const catalog_game *game, buffer *out)
{
    json_begin_object(out, NULL);
    json_write_text(out, "name", game->name);
    json_write_text(out, "latest", game->latest);
    const catalog_version *latest = catalog_find_version(game, NULL);
    json_write_double(out, "stepsPerSecond", catalog_steps_per_second(game, latest));
    json_begin_array(out, "versions");
    for (const catalog_version *each = game->versions; each != NULL; each = each->next) {
        json_write_text(out, NULL, each->name);
    }
    json_end_array(out);
    json_begin_array(out, "levels");
    for (size_t level = 0; level < path_list_count(&game->levels); level++) {
        for (const catalog_version *each = game->versions; each != NULL; each = each->next) {
            write_level(game, each, level, out);
        }
    }
    json_end_array(out);
    json_end_object(out);
}

void catalog_write(const catalog *games, buffer *out)
{
    json_begin_object(out, NULL);
    json_begin_array(out, "games");
    for (const catalog_game *game = games->games; game != NULL; game = game->next) {
        write_game(game, out);
    }
    json_end_array(out);
    json_end_object(out);
}
