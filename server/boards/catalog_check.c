/* What a game's results can hold is known only if its runner's greeting lists it. */
#include "server/boards/catalog_check.h"

#include "proto/base/suggest.h"
#include "proto/json/read.h"
#include "server/boards/series.h"
#include "server/store/boards.h"

#include <string.h>

/* `declared` is a JSON list, or absent if the runner does not say. */
static bool check_declared(const board *settings, const char *key, const char *name, bytes declared,
                           const char *also_known, reason *why)
{
    if (json_type_of(declared) != JSON_ARRAY || (also_known && strcmp(name, also_known) == 0)) {
        return true;
    }
    suggestion hint = {.typed = bytes_of(name)};
    char nearest[DEMO_NAME_SIZE] = "";
    char candidate[DEMO_NAME_SIZE];
    if (also_known) {
        suggest(&hint, also_known);
    }
    json_cursor cursor = json_enter(declared);
    for (bytes item; json_next_item(&cursor, &item);) {
        if (json_string_is(item, name)) {
            return true;
        }
        if (json_read_text(item, candidate, sizeof candidate)) {
            suggest(&hint, candidate);
        }
        if (hint.nearest == candidate) {
            hint.nearest = memcpy(nearest, candidate, sizeof nearest);
        }
    }
    if (hint.nearest) {
        return refuse(why, REASON_MALFORMED, "%s: %s has no \"%s\"; did you mean \"%s\"?", key,
                      settings->game, name, hint.nearest);
    }
    return refuse(why, REASON_MALFORMED, "%s: %s has no \"%s\", but only %.*s", key, settings->game,
                  name, (int)declared.size, declared.data);
}

static bool check_result_names(verifier *catalog, const board *settings, const char *version,
                               reason *why)
{
    buffer text = {0};
    bool worked = verifier_greeting(catalog, settings->game, version, &text, why);
    bytes greeting = buffer_bytes(&text);
    worked = worked && check_declared(settings, "rankBy", settings->rank_by,
                                      json_member(greeting, "channels"), "endStep", why);
    /* Only a runner too old to list its channels may have states of its own. */
    bytes states = json_member(greeting, "channels").data
                       ? bytes_of("[\"playing\",\"dead\",\"complete\"]")
                       : (bytes){0};
    for (int i = 0; worked && i < settings->end_states.count; i++) {
        worked =
            check_declared(settings, "endStates", settings->end_states.names[i], states, NULL, why);
    }
    buffer_free(&text);
    return worked;
}

bool catalog_find_level(verifier *catalog, const board *settings, const char *level,
                        const char *level_hash, game_facts *facts, reason *why)
{
    for (int i = settings->game_versions.count - 1; i >= 0; i--) {
        const char *version = settings->game_versions.names[i];
        bool found =
            level_hash && level_hash[0]
                ? verifier_look_up(catalog, settings->game, version, level_hash, facts, why)
                : verifier_find_level(catalog, settings->game, version, level, facts, why);
        if (found) {
            return true;
        }
    }
    return false;
}

static bool check_levels(verifier *catalog, board *settings, reason *why)
{
    game_facts facts;
    if (!settings->is_series) {
        if (!catalog_find_level(catalog, settings, settings->level, settings->level_hash, &facts,
                                why)) {
            return false;
        }
        memcpy(settings->level, facts.level, sizeof facts.level);
        memcpy(settings->level_hash, facts.level_hash, sizeof facts.level_hash);
        return true;
    }
    json_cursor cursor = json_enter(settings->levels);
    for (bytes item; json_next_item(&cursor, &item);) {
        char level[DEMO_LABEL_SIZE] = "";
        json_read_text(item, level, sizeof level);
        if (!catalog_find_level(catalog, settings, level, NULL, &facts, why)) {
            return false;
        }
        if (strcmp(level, facts.level) != 0) {
            return refuse(why, REASON_MALFORMED, "levels: write \"%s\" as \"%s\"", level,
                          facts.level);
        }
    }
    return true;
}

bool catalog_check_settings(verifier *catalog, board *settings, reason *why)
{
    name_list *versions = &settings->game_versions;
    game_facts facts;
    if (versions->count == 0) {
        if (!verifier_look_up(catalog, settings->game, NULL, NULL, &facts, why)) {
            return false;
        }
        memcpy(versions->names[versions->count++], facts.version, sizeof facts.version);
    }
    if (!check_levels(catalog, settings, why)) {
        return false;
    }
    const char *level_hash = settings->is_series ? NULL : settings->level_hash;
    for (int i = 0; i < versions->count; i++) {
        if (!verifier_look_up(catalog, settings->game, versions->names[i], level_hash, &facts,
                              why) ||
            !check_result_names(catalog, settings, versions->names[i], why)) {
            return false;
        }
    }
    return true;
}

static bool serves_version(verifier *catalog, const board *settings, const char *version,
                           const char *level_hash, reason *why)
{
    game_facts facts;
    if (!verifier_look_up(catalog, settings->game, version, level_hash, &facts, why)) {
        return false;
    }
    return !facts.runner_fails ||
           refuse(why, REASON_BUSY, "the runner of version %s does not start", version);
}

static bool serves_versions(verifier *catalog, const board *settings, reason *why)
{
    const char *level_hash = settings->series[0] ? NULL : settings->level_hash;
    game_facts facts;
    for (int i = 0; i < settings->game_versions.count; i++) {
        if (!serves_version(catalog, settings, settings->game_versions.names[i], level_hash, why)) {
            return false;
        }
    }
    bool needs_level = settings->series[0] && !settings->is_series;
    return !needs_level ||
           catalog_find_level(catalog, settings, NULL, settings->level_hash, &facts, why);
}

bool catalog_serves_board(verifier *catalog, const board *settings, const char *version,
                          reason *why)
{
    reason cause;
    bool serves = version ? serves_version(catalog, settings, version, settings->level_hash, &cause)
                          : serves_versions(catalog, settings, &cause);
    return serves || refuse(why, REASON_BUSY, "this server lacks what board %s needs: %s",
                            settings->name, cause.message);
}

static void note_if_stranded(sql *db, verifier *catalog, const board *settings, buffer *names)
{
    reason why;
    if (sql_now_ms(db) < board_closes_at_ms(settings) &&
        !catalog_serves_board(catalog, settings, NULL, &why)) {
        buffer_append(names, settings->name, strlen(settings->name) + 1);
    }
}

static void find_stranded_in_series(sql *db, verifier *catalog, const board *series, buffer *names)
{
    note_if_stranded(db, catalog, series, names);
    series_level_list pinned = series_levels_list(db, series->name);
    for (size_t i = 0; i < pinned.count; i++) {
        if (!series_has_level(series, pinned.levels[i].level)) {
            continue;
        }
        board current =
            series_board(series, &pinned.levels[i], series_longest_period(series, sql_now_ms(db)));
        note_if_stranded(db, catalog, &current, names);
    }
}

void catalog_find_stranded(sql *db, verifier *catalog, buffer *names)
{
    board settings;
    text_list boards = boards_of_series(db, NULL);
    for (size_t i = 0; i < boards.count; i++) {
        if (board_load(db, boards.texts[i], &settings)) {
            note_if_stranded(db, catalog, &settings, names);
        }
    }
    text_list series = series_after(db, "", INT64_MAX);
    for (size_t i = 0; i < series.count; i++) {
        if (board_load_series(db, series.texts[i], &settings)) {
            find_stranded_in_series(db, catalog, &settings, names);
        }
    }
}
