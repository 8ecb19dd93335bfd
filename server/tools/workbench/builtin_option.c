/* Finds the built-in game and the level that a command names, or says which there are. */
#include "server/tools/workbench/builtin_option.h"

#include "server/catalog/catalog.h"
#include "server/catalog/level_files.h"
#include "server/verify/options.h"

#include <string.h>

const cli_option level_options[] = {{"games", "DIR",
                                     "a folder of games, or of more levels for the built-in ones",
                                     .repeats = true, .from_environment = true},
                                    {0}};

const builtin_game *cli_builtin_game(const char *name)
{
    const builtin_game *found = name != NULL ? builtin_find(name) : NULL;
    if (found != NULL) {
        return found;
    }
    buffer names = {0};
    for (const builtin_game *each = builtin_games; each->game != NULL; each++) {
        buffer_printf(&names, "%s%s", names.size > 0 ? ", " : "", each->game->name);
    }
    const char *list = names.data != NULL ? names.data : "";
    if (name != NULL) {
        cli_fail("there is no built-in game \"%s\"; the built-in games are %s, and others need "
                 "--games DIR",
                 name, list);
    } else {
        cli_fail("say which game with --game: %s", list);
    }
    buffer_free(&names);
    return NULL;
}

/* Earlier editions lie in subfolders, so of several the one with the shortest path is meant. */
static void find_in_catalog(const catalog_game *game, const char *name, buffer *path)
{
    const char *best = NULL;
    for (size_t index = 0; index < path_list_count(&game->levels); index++) {
        const char *each = path_list_at(&game->levels, index);
        if (bytes_equal(level_name(each), name) && (best == NULL || strlen(each) < strlen(best))) {
            best = each;
        }
    }
    if (best != NULL && game->folder != NULL) {
        buffer_printf(path, "%s/%s", best[0] == '/' ? "" : game->folder, best);
    }
}

bool cli_level_path(const cli_arguments *arguments, const rp_game *game, const char *name_or_file,
                    buffer *path)
{
    rp_error error;
    if (level_files_find(game, name_or_file, path, &error)) {
        return true;
    }
    verifier_settings settings = verifier_default_settings();
    if (!cli_game_folders(arguments, &settings)) {
        return false;
    }
    reason why;
    catalog *games = catalog_read(
        &(catalog_sources){settings.folders, settings.program, settings.no_builtin}, &why);
    if (games == NULL) {
        cli_fail("%s", why.message);
        return false;
    }
    find_in_catalog(catalog_find_game(games, game->name), name_or_file, path);
    catalog_free(games);
    bool found = path->size > 0 && !path->failed;
    if (!found) {
        cli_fail("%s%s", error.message,
                 settings.folders[0] != NULL ? ", and it is not under --games either" : "");
    }
    return found;
}
