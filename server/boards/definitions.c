/* What decides a run's place can change only while there are no places. Runs that were all refused
 * do not count, so that a wrong rankBy can be put right. */
#include "server/boards/definitions.h"

#include "proto/json/read.h"
#include "server/boards/catalog_check.h"
#include "server/boards/series.h"
#include "server/store/tickets.h"

#include <string.h>

static bool refuse_missing(const char *name, bool is_series, reason *why)
{
    return refuse(why, REASON_NOT_FOUND, "there is no %s %s", is_series ? "series" : "board", name);
}

static text_list boards_defined(sql *db, const definition *asked)
{
    return asked->is_series ? boards_of_series(db, asked->name)
                            : (text_list){(const char **)&asked->name, 1};
}

static bool check_series_name(sql *db, const char *name, reason *why)
{
    if (!series_name_is_valid(name)) {
        return refuse(why, REASON_MALFORMED,
                      "a series' name is 1 to %d ASCII letters, digits and marks - _ .",
                      SERIES_NAME_SIZE - 1);
    }
    text_list others = boards_of_series(db, NULL);
    for (size_t i = 0; i < others.count; i++) {
        char series[SERIES_NAME_SIZE];
        if (series_would_name(others.texts[i], series) && strcmp(series, name) == 0) {
            return refuse(why, REASON_CONFLICT,
                          "board %s has a name that series %s would need; choose another name",
                          others.texts[i], name);
        }
    }
    return true;
}

static bool check_board_name(sql *db, const char *name, reason *why)
{
    char series[SERIES_NAME_SIZE];
    if (!board_name_is_valid(name)) {
        return refuse(why, REASON_MALFORMED,
                      "a board's name is 1 to %d ASCII letters, digits and marks - _ . :",
                      BOARD_NAME_SIZE - 1);
    }
    if (series_would_name(name, series) && series_find(db, series)) {
        return refuse(why, REASON_CONFLICT, "board %s belongs to series %s; change the series",
                      name, series);
    }
    return true;
}

static bool read_settings(definition *asked, reason *why)
{
    bytes json = asked->json;
    if (asked->is_patch && !asked->exists) {
        return refuse_missing(asked->name, asked->is_series, why);
    }
    if (asked->is_patch && json_type_of(json) == JSON_OBJECT) {
        buffer_clear(&asked->merged);
        board_write_changed(&asked->merged, &asked->existing, json);
        if (asked->merged.failed) {
            return refuse_out_of_memory(why);
        }
        json = buffer_bytes(&asked->merged);
    }
    board *settings = &asked->settings;
    if (!board_read(asked->name, asked->is_series, json, settings, why)) {
        return false;
    }
    /* One that is sent again without versions must not follow the game to its next one. */
    if (asked->exists && settings->game_versions.count == 0 &&
        strcmp(asked->existing.game, settings->game) == 0) {
        settings->game_versions = asked->existing.game_versions;
    }
    return true;
}

/* So that a board whose level or runner is gone can still be closed. */
static bool concerns_catalog(const definition *asked)
{
    static const char *const keys[] = {"game",   "gameVersions", "level",    "levelHash",
                                       "levels", "rankBy",       "endStates"};
    for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
        if (json_member(asked->json, keys[i]).data) {
            return true;
        }
    }
    return false;
}

static bool may_replace(sql *db, const definition *asked, reason *why)
{
    const char *kind = asked->is_series ? "series" : "board";
    const char *setting = board_ranking_difference(&asked->existing, &asked->settings);
    text_list names = setting ? boards_defined(db, asked) : (text_list){0};
    bool strands_levels =
        asked->is_series && strcmp(asked->existing.game, asked->settings.game) != 0;
    for (size_t i = 0; i < names.count; i++) {
        if (strands_levels || runs_hold_board(db, names.texts[i])) {
            return refuse(why, REASON_CONFLICT,
                          "%s %s holds %s, so its %s cannot change; make another %s", kind,
                          asked->name, strands_levels ? "boards" : "runs", setting, kind);
        }
    }
    return true;
}

bool definition_check(sql *db, verifier *catalog, definition *asked, reason *why)
{
    if (!(asked->is_series ? check_series_name : check_board_name)(db, asked->name, why)) {
        return false;
    }
    asked->exists =
        (asked->is_series ? board_load_series : board_load)(db, asked->name, &asked->existing);
    if (!read_settings(asked, why)) {
        return false;
    }
    if (concerns_catalog(asked) && !catalog_check_settings(catalog, &asked->settings, why)) {
        return false;
    }
    return !asked->exists || may_replace(db, asked, why);
}

void definition_store(sql *db, const definition *asked, int64_t ticket_lifetime_ms)
{
    board_save(db, &asked->settings);
    if (!asked->exists) {
        return;
    }
    if (!asked->is_series && asked->existing.closes_at_ms != asked->settings.closes_at_ms) {
        tickets_outlive_close(db, asked->name, asked->existing.closes_at_ms, ticket_lifetime_ms);
    }
    /* Attempts were made under rules that nobody's run could meet, or that no longer hold. */
    if (board_ranking_difference(&asked->existing, &asked->settings)) {
        text_list names = boards_defined(db, asked);
        for (size_t i = 0; i < names.count; i++) {
            attempts_clear(db, names.texts[i]);
        }
    }
}

bool definition_remove(sql *db, const char *name, bool is_series, reason *why)
{
    board existing;
    if (!(is_series ? board_load_series : board_load)(db, name, &existing)) {
        return refuse_missing(name, is_series, why);
    }
    if (!is_series) {
        boards_delete(db, name);
        return true;
    }
    text_list names = boards_of_series(db, name);
    series_delete(db, name);
    for (size_t i = 0; i < names.count; i++) {
        boards_delete(db, names.texts[i]);
    }
    return true;
}
