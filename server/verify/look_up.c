/* Questions about the catalog, and requests to a runner that involve no demo. */
#include "server/verify/verifier_internal.h"

#include "server/verify/trace.h"

#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static void note_facts(const placement *place, game_facts *facts)
{
    *facts = (game_facts){.steps_per_second = catalog_steps_per_second(place->game, place->version),
                          .runner_fails = atomic_load(&place->version->runner.fails_to_start)};
    memcpy(facts->version, place->version->name, sizeof facts->version);
    if (place->level_hash != NULL) {
        const char *path = path_list_at(&place->game->levels, place->level);
        bytes name = level_name(path);
        snprintf(facts->level, sizeof facts->level, "%.*s", (int)name.size, name.data);
        snprintf(facts->level_hash, sizeof facts->level_hash, "%s", place->level_hash);
        snprintf(facts->path, sizeof facts->path, "%s", path);
    }
}

bool verifier_look_up(verifier *self, const char *game, const char *version, const char *level_hash,
                      game_facts *facts, reason *why)
{
    placement_query query = {game, version, "", level_hash != NULL ? level_hash : ""};
    placement place;
    catalog *games = verifier_hold_catalog(self);
    bool found = placement_find(games, verifier_pool(self), &query, &place, why);
    if (found) {
        note_facts(&place, facts);
    }
    verifier_release_catalog(self, games);
    return found;
}

bool verifier_find_level(verifier *self, const char *game, const char *version, const char *name,
                         game_facts *facts, reason *why)
{
    placement_query query = {game, version, name != NULL ? name : "", ""};
    placement place;
    catalog *games = verifier_hold_catalog(self);
    bool found = placement_find_by_name(games, verifier_pool(self), &query, &place, why);
    *facts = (game_facts){0};
    if (place.level_hash != NULL) {
        note_facts(&place, facts);
    }
    verifier_release_catalog(self, games);
    return found;
}

/* NULL, with `why`, if the catalog has no such game or version. */
static runner_spec *find_spec(verifier *self, const catalog *games, const char *game,
                              const char *version, reason *why)
{
    placement_query query = {game, version, "", ""};
    placement place;
    bool found = placement_find(games, verifier_pool(self), &query, &place, why);
    return found ? &place.version->runner : NULL;
}

static bool copy_greeting(runner_pool *pool, runner_spec *spec, buffer *greeting, reason *why)
{
    if (atomic_load(&spec->greeting) == NULL) {
        runner *child = pool_borrow(pool, spec, false, why);
        if (child == NULL) {
            return false;
        }
        pool_return(pool, spec, child);
    }
    buffer_append_text(greeting, atomic_load(&spec->greeting));
    return !greeting->failed || refuse_out_of_memory(why);
}

bool verifier_greeting(verifier *self, const char *game, const char *version, buffer *greeting,
                       reason *why)
{
    catalog *games = verifier_hold_catalog(self);
    runner_spec *spec = find_spec(self, games, game, version, why);
    bool copied = spec != NULL && copy_greeting(verifier_pool(self), spec, greeting, why);
    verifier_release_catalog(self, games);
    return copied;
}

bool greeting_lists(bytes greeting, const char *key, const char *name)
{
    json_cursor cursor = json_enter(json_member(greeting, key));
    for (bytes item; json_next_item(&cursor, &item);) {
        if (json_string_is(item, name)) {
            return true;
        }
    }
    return false;
}

static bool ask(runner_pool *pool, runner_spec *spec, const runner_question *question,
                buffer *reply, reason *why)
{
    runner *child = pool_borrow(pool, spec, false, why);
    if (child == NULL) {
        return false;
    }
    bytes members = {question->members.data + 1, question->members.size - 2};
    runner_request request = {{members}, question->steps, LARGEST_TOOL_ANSWER};
    runner_answer answer = {0};
    bool answered = runner_ask_or_refuse(child, &request, &answer, why);
    pool_return(pool, spec, child);
    if (answered) {
        buffer_append(reply, answer.root.data, answer.root.size);
    }
    buffer_free(&answer.line);
    return answered && (!reply->failed || refuse_out_of_memory(why));
}

bool verifier_ask(verifier *self, const runner_question *question, buffer *reply, reason *why)
{
    catalog *games = verifier_hold_catalog(self);
    runner_spec *spec = find_spec(self, games, question->game, question->version, why);
    bool answered = spec != NULL && ask(verifier_pool(self), spec, question, reply, why);
    verifier_release_catalog(self, games);
    return answered;
}

static bool is_file_of(const catalog_game *game, const char *path, const struct stat *wanted)
{
    char whole[PATH_MAX];
    struct stat status;
    snprintf(whole, sizeof whole, "%s/%s", path[0] == '/' ? "" : game->folder, path);
    return stat(whole, &status) == 0 && status.st_dev == wanted->st_dev &&
           status.st_ino == wanted->st_ino;
}

static bool game_has_file(const catalog_game *game, const struct stat *wanted)
{
    bool found = is_file_of(game, "game.json", wanted);
    for (size_t level = 0; !found && level < path_list_count(&game->levels); level++) {
        found = is_file_of(game, path_list_at(&game->levels, level), wanted);
    }
    return found;
}

bool verifier_has_level_file(verifier *self, const char *path)
{
    struct stat wanted;
    if (stat(path, &wanted) != 0) {
        return false;
    }
    bool found = false;
    catalog *games = verifier_hold_catalog(self);
    for (const catalog_game *game = games->games; game != NULL && !found; game = game->next) {
        found = game->folder != NULL && game_has_file(game, &wanted);
    }
    verifier_release_catalog(self, games);
    return found;
}
