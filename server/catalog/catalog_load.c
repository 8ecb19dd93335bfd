/* Builds the catalog from folders and the built-in games. It reads no level and starts no runner.
 */
#include "server/catalog/catalog.h"

#include "proto/json/read.h"
#include "server/catalog/builtin.h"
#include "server/support/embedded.h"
#include "server/support/log.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    DEFAULT_STEPS_PER_SECOND = 60
};

/* A sanitizer's shadow memory counts as data, so a binary built with one cannot run under a cap. */
#ifndef __has_feature
#define __has_feature(name) 0 /* NOLINT(bugprone-reserved-identifier): clang has it, gcc 12 not */
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || \
    __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
static const bool caps_own_memory = false;
#else
static const bool caps_own_memory = true;
#endif

typedef struct loader {
    const catalog_sources *sources;
    catalog *games;
    reason *why;
} loader;

static void add_builtin_levels(catalog_game *game)
{
    char pattern[DEMO_LABEL_SIZE];
    snprintf(pattern, sizeof pattern, "games/%s/levels/*.json", game->name);
    for (const embedded_file *file = embedded_files; file->path != NULL; file++) {
        if (pattern_matches(pattern, file->path)) {
            char path[PATH_MAX];
            snprintf(path, sizeof path, BUILTIN_PREFIX "%s", file->path);
            path_list_add(&game->levels, bytes_of(path));
        }
    }
}

static catalog_version *add_version(catalog_game *game, const char *name, bytes command,
                                    const game_file *file)
{
    catalog_version **last = &game->versions;
    while (*last != NULL) {
        last = &(*last)->next;
    }
    catalog_version *version = *last = calloc(1, sizeof *version);
    if (version == NULL) {
        return NULL;
    }
    snprintf(version->name, sizeof version->name, "%s", name);
    snprintf(version->runner.label, sizeof version->runner.label, "%s %s", game->name, name);
    version->runner.folder = game->folder != NULL ? game->folder : "/";
    version->hashes = calloc(path_list_count(&game->levels) + 1, sizeof *version->hashes);
    bool whole = version->hashes != NULL && runner_spec_fill(&version->runner, command, file);
    return whole ? version : NULL;
}

static bool add_builtin_version(const loader *load, catalog_game *game, const char *name,
                                const game_file *file)
{
    char command[DEMO_LABEL_SIZE];
    snprintf(command, sizeof command, "[\"runproof\",\"runner\",\"%s\"]", game->name);
    catalog_version *version = add_version(game, name, bytes_of(command), file);
    if (version == NULL) {
        return false;
    }
    version->is_builtin = true;
    version->runner.program = load->sources->program;
    if (!caps_own_memory) {
        version->runner.memory_size = 0;
    }
    return true;
}

static bool fill_game(const loader *load, catalog_game *game, const game_file *file)
{
    const builtin_game *builtin = builtin_find(game->name);
    game->steps_per_second = DEFAULT_STEPS_PER_SECOND;
    if (builtin != NULL) {
        game->steps_per_second = builtin->game->steps_per_second;
        add_builtin_levels(game);
    }
    game->file_gives_rate = file->steps_per_second > 0;
    if (game->file_gives_rate) {
        game->steps_per_second = file->steps_per_second;
    }
    add_strings(&game->replays, file->replays);
    size_t builtin_levels = path_list_count(&game->levels);
    if (game->folder != NULL &&
        !add_level_files(&game->levels, game->folder, file->level_pattern, load->why)) {
        return false;
    }
    json_cursor cursor = json_enter(file->runners);
    for (bytes key, command; json_next_member(&cursor, &key, &command);) {
        char name[DEMO_NAME_SIZE];
        json_read_text(key, name, sizeof name);
        catalog_version *version = add_version(game, name, command, file);
        if (version == NULL) {
            return refuse_out_of_memory(load->why);
        }
        version->first_level = builtin_levels;
    }
    if (path_list_failed(&game->levels) || path_list_failed(&game->replays)) {
        return refuse_out_of_memory(load->why);
    }
    if (builtin == NULL || catalog_find_version(game, builtin->game->version) != NULL) {
        return true;
    }
    return add_builtin_version(load, game, builtin->game->version, file) ||
           refuse_out_of_memory(load->why);
}

static bool choose_latest(catalog_game *game, const game_file *file, reason *why)
{
    const builtin_game *builtin = builtin_find(game->name);
    if (game->versions == NULL) {
        return refuse(why, REASON_MALFORMED,
                      "%s/game.json: runners: missing; \"%s\" is not built in, so give a command "
                      "for each version",
                      game->folder, game->name);
    }
    const char *latest = file->latest;
    if (latest[0] == '\0' && builtin != NULL) {
        latest = builtin->game->version;
    } else if (latest[0] == '\0' && game->versions->next == NULL) {
        latest = game->versions->name;
    }
    snprintf(game->latest, sizeof game->latest, "%s", latest);
    return catalog_find_version(game, game->latest) != NULL ||
           refuse(why, REASON_MALFORMED,
                  "%s/game.json: latest: expected one of the versions in runners, such as \"%s\"",
                  game->folder, game->versions->name);
}

static bool add_game(const loader *load, const char *name, const char *folder,
                     const game_file *file)
{
    catalog_game **last = &load->games->games;
    for (; *last != NULL; last = &(*last)->next) {
        if (strcmp((*last)->name, name) == 0) {
            return refuse(load->why, REASON_MALFORMED, "the game \"%s\" is in both %s and %s", name,
                          (*last)->folder, folder);
        }
    }
    catalog_game *game = *last = calloc(1, sizeof *game);
    if (game == NULL) {
        return refuse_out_of_memory(load->why);
    }
    snprintf(game->name, sizeof game->name, "%.*s", DEMO_NAME_SIZE - 1, name);
    game->folder = folder != NULL ? strdup(folder) : NULL;
    if (folder != NULL && game->folder == NULL) {
        return refuse_out_of_memory(load->why);
    }
    if (!fill_game(load, game, file)) {
        return false;
    }
    for (catalog_version *each = game->versions; each != NULL && file->confine; each = each->next) {
        if (!catalog_list_readable(game, &each->runner, file->readable, load->sources->level_file,
                                   load->why)) {
            return false;
        }
    }
    if (path_list_count(&game->levels) == 0 && folder != NULL) {
        log_message(LOG_WARNING, "%s: no file fits the level pattern %s", folder,
                    file->level_pattern);
    }
    return choose_latest(game, file, load->why);
}

/* Whether `folder` holds `name`, whose path is left in `path`. */
static bool holds(const char *folder, const char *name, char path[PATH_MAX])
{
    const char *slash = path_ends_with(folder, "/") ? "" : "/";
    return snprintf(path, PATH_MAX, "%s%s%s", folder, slash, name) < PATH_MAX &&
           (access(path, F_OK) == 0 || errno == EACCES);
}

static bool load_game(const loader *load, const char *folder)
{
    char path[PATH_MAX];
    const char *name = path_file_name(folder);
    if (holds(folder, "game.json", path)) {
        game_file file = game_file_defaults;
        bool added = game_file_read(path, &file, load->why) &&
                     add_game(load, file.name[0] != '\0' ? file.name : name, folder, &file);
        buffer_free(&file.text);
        return added;
    }
    if (builtin_find(name) != NULL) {
        return add_game(load, name, folder, &game_file_defaults);
    }
    if (holds(folder, "levels", path)) {
        log_message(LOG_WARNING, "%s has levels but no game.json, and is passed over", folder);
    }
    return true;
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

/* A folder of games, or one game's own folder. */
static bool load_folder(const loader *load, const char *folder)
{
    char path[PATH_MAX];
    bool is_one_game = holds(folder, "game.json", path);
    if (is_one_game && realpath(folder, path) != NULL) {
        return load_game(load, path);
    }
    struct dirent **entries = NULL;
    int count = is_one_game ? -1 : scandir(folder, &entries, is_visible, alphasort);
    if (count < 0) {
        return refuse(load->why, REASON_UNREADABLE, "%s: cannot read the folder of games: %s",
                      folder, strerror(errno));
    }
    bool loaded = true;
    for (int index = 0; index < count; index++) {
        if (loaded && holds(folder, entries[index]->d_name, path) && path_is_folder(path)) {
            loaded = load_game(load, path);
        }
        free(entries[index]);
    }
    free(entries);
    return loaded;
}

catalog *catalog_read(const catalog_sources *sources, reason *why)
{
    loader load = {sources, calloc(1, sizeof(catalog)), why};
    if (load.games == NULL) {
        refuse_out_of_memory(why);
        return NULL;
    }
    bool loaded = true;
    for (const char *const *folder = sources->folders; loaded && *folder != NULL; folder++) {
        loaded = load_folder(&load, *folder);
    }
    for (const builtin_game *builtin = builtin_games; loaded && builtin->game != NULL; builtin++) {
        loaded = sources->no_builtin ||
                 catalog_find_game(load.games, builtin->game->name) != NULL ||
                 add_game(&load, builtin->game->name, NULL, &game_file_defaults);
    }
    if (!loaded) {
        catalog_free(load.games);
        return NULL;
    }
    return load.games;
}

static void free_game(catalog_game *game)
{
    while (game->versions != NULL) {
        catalog_version *version = game->versions;
        game->versions = version->next;
        size_t count = version->hashes != NULL ? path_list_count(&game->levels) : 0;
        for (size_t level = 0; level < count; level++) {
            free(atomic_load(&version->hashes[level]));
        }
        free((void *)version->hashes);
        runner_spec_free(&version->runner);
        free(version);
    }
    path_list_free(&game->levels);
    path_list_free(&game->replays);
    free(game->folder);
    free(game);
}

void catalog_free(catalog *games)
{
    while (games->games != NULL) {
        catalog_game *game = games->games;
        games->games = game->next;
        free_game(game);
    }
    free(games);
}
