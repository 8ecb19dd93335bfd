/* Finds the game and the level that a command names, through the catalog and the game's runner. */
#include "server/tools/workbench/runner_level.h"

#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/catalog/builtin.h"
#include "server/verify/options.h"
#include "server/verify/verifier_internal.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool cli_needs_runner(const cli_arguments *arguments)
{
    const char *game = cli_text(arguments, "game");
    if (cli_text(arguments, "game-version") != NULL) {
        return true;
    }
    return cli_text_at(arguments, "games", 0) != NULL &&
           (game == NULL || builtin_find(game) == NULL);
}

/* With no --game, the one game under --games is meant. */
static bool choose_game(runner_level *level, const char *name)
{
    catalog *games = verifier_hold_catalog(level->verifier);
    buffer names = {0};
    int fitting = 0;
    for (const catalog_game *game = games->games; game != NULL; game = game->next) {
        buffer_printf(&names, "%s%s", names.size > 0 ? ", " : "", game->name);
        if (name != NULL ? strcmp(game->name, name) == 0 : game->folder != NULL) {
            memcpy(level->game, game->name, sizeof level->game);
            fitting++;
        }
    }
    const char *list = names.failed || names.size == 0 ? "" : names.data;
    if (fitting != 1 && name != NULL) {
        cli_fail("there is no game \"%s\"; the games are %s", name, list);
    } else if (fitting != 1) {
        cli_fail("say which game with --game: %s", list);
    }
    buffer_free(&names);
    verifier_release_catalog(level->verifier, games);
    return fitting == 1;
}

bool runner_level_open(runner_level *level, const cli_arguments *arguments,
                       const char *name_or_file)
{
    verifier_settings settings = verifier_default_settings();
    settings.level_file =
        access(name_or_file, F_OK) == 0 && !path_is_folder(name_or_file) ? name_or_file : NULL;
    reason why;
    if (!cli_game_folders(arguments, &settings)) {
        return false;
    }
    level->verifier = verifier_open(&settings, &why);
    if (level->verifier == NULL) {
        cli_fail("%s", why.message);
        return false;
    }
    if (!choose_game(level, cli_text(arguments, "game"))) {
        return false;
    }
    const char *version = cli_text(arguments, "game-version");
    if (!verifier_look_up(level->verifier, level->game, version, NULL, &level->facts, &why)) {
        cli_fail("%s", why.message);
        return false;
    }
    return true;
}

static bool hash_file(runner_level *level, const char *path, reason *why)
{
    game_facts *facts = &level->facts;
    buffer request = {0};
    buffer reply = {0};
    snprintf(facts->path, sizeof facts->path, "%s", path);
    level_label(path, facts->level);
    json_begin_object(&request, NULL);
    json_write_text(&request, "op", "level");
    json_write_text(&request, "path", path);
    json_end_object(&request);
    runner_question question = {level->game, facts->version, buffer_bytes(&request)};
    bool is_hashed = request.failed ? refuse_out_of_memory(why)
                                    : verifier_ask(level->verifier, &question, &reply, why);
    if (is_hashed && !json_read_text(json_member(buffer_bytes(&reply), "levelHash"),
                                     facts->level_hash, sizeof facts->level_hash)) {
        is_hashed =
            refuse(why, REASON_RUNNER_PROTOCOL, "the runner gave no levelHash for %s", path);
    }
    buffer_free(&request);
    buffer_free(&reply);
    return is_hashed;
}

static bool is_refusal(const reason *why)
{
    return !reason_is_error(why->code) || why->code == REASON_UNREADABLE;
}

bool runner_level_find(runner_level *level, const char *name_or_file, reason *why)
{
    game_facts facts = {0};
    if (verifier_find_level(level->verifier, level->game, level->facts.version, name_or_file,
                            &facts, why)) {
        level->facts = facts;
        return true;
    }
    /* The runner works in its game's folder, so another file is given by its whole path. */
    if (why->code != REASON_UNKNOWN_LEVEL ||
        (facts.path[0] == '\0' && realpath(name_or_file, facts.path) == NULL)) {
        return false;
    }
    bool is_hashed = hash_file(level, facts.path, why);
    level->is_refused = !is_hashed && is_refusal(why);
    return is_hashed;
}

static bool play_idle_step(runner_level *level, reason *why)
{
    buffer request = {0};
    buffer reply = {0};
    json_begin_object(&request, NULL);
    json_write_text(&request, "op", "replay");
    json_write_text(&request, "path", level->facts.path);
    json_write_text(&request, "levelHash", level->facts.level_hash);
    json_write_raw(&request, "tape", bytes_of("{\"seed\":1,\"steps\":1,\"tracks\":{}}"));
    json_write_raw(&request, "digestsAt", bytes_of("[1]"));
    json_end_object(&request);
    runner_question question = {level->game, level->facts.version, buffer_bytes(&request), 1};
    bool is_played = request.failed ? refuse_out_of_memory(why)
                                    : verifier_ask(level->verifier, &question, &reply, why);
    buffer_free(&request);
    buffer_free(&reply);
    level->is_refused = !is_played && is_refusal(why);
    return is_played;
}

bool runner_level_try(runner_level *level, reason *why)
{
    buffer greeting = {0};
    bool is_well =
        verifier_greeting(level->verifier, level->game, level->facts.version, &greeting, why);
    if (is_well && json_type_of(json_member(buffer_bytes(&greeting), "inputs")) == JSON_OBJECT) {
        is_well = play_idle_step(level, why);
    }
    buffer_free(&greeting);
    return is_well;
}

void runner_level_close(runner_level *level)
{
    if (level->verifier != NULL) {
        verifier_close(level->verifier);
    }
}

void level_label(const char *name_or_file, char label[DEMO_LABEL_SIZE])
{
    static const char *const endings[] = {".json", ".level"};
    const char *slash = strrchr(name_or_file, '/');
    snprintf(label, DEMO_LABEL_SIZE, "%s", slash != NULL ? slash + 1 : name_or_file);
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        char *dot = strrchr(label, '.');
        if (dot != NULL && strcmp(dot, endings[i]) == 0) {
            *dot = '\0';
        }
    }
}
