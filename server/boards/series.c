/* A level's part in a board's name is its slug: its name, with each byte that a board's name cannot
 * hold as a dot and two hex digits. */
#include "server/boards/series.h"

#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/boards/catalog_check.h"

#include <ctype.h>
#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define EDITION_MARK ":edition-"

enum {
    SLUG_SIZE = 61,
    SLUG_HASH_SIZE = 8, /* in bytes, of the name of a level whose slug is cut short */
    ESCAPE_SIZE = 3
};

typedef struct name_parts {
    char series[SERIES_NAME_SIZE];
    char slug[SLUG_SIZE];
    period when;
    const char *suffix; /* empty but for an old edition */
} name_parts;

static bool is_escape(const char *at)
{
    return at[0] == '.' && strspn(at + 1, "0123456789ABCDEF") >= 2;
}

static void write_slug(const char *level, char slug[SLUG_SIZE])
{
    char whole[ESCAPE_SIZE * DEMO_LABEL_SIZE] = "";
    size_t size = 0;
    for (const char *at = level; *at && size + ESCAPE_SIZE < sizeof whole; at++) {
        bool is_plain = (isalnum((unsigned char)*at) || strchr("-_.", *at)) && !is_escape(at);
        size += (size_t)snprintf(whole + size, ESCAPE_SIZE + 1, is_plain ? "%c" : ".%02X",
                                 (unsigned char)*at);
    }
    if (size >= SLUG_SIZE) {
        char *end = whole + SLUG_SIZE - 2 * SLUG_HASH_SIZE - 1;
        end[-1] = '-';
        sodium_bin2hex(end, 2 * SLUG_HASH_SIZE + 1, secret_hash_of(level).bytes, SLUG_HASH_SIZE);
    }
    memcpy(slug, whole, SLUG_SIZE);
}

static void read_slug(const char *slug, char level[SLUG_SIZE])
{
    for (; *slug; level++) {
        if (is_escape(slug)) {
            *level = (char)strtol((char[]){slug[1], slug[2], '\0'}, NULL, 16);
            slug += ESCAPE_SIZE;
        } else {
            *level = *slug++;
        }
    }
    *level = '\0';
}

/* Copies what comes before the next colon. Returns the rest, or NULL if that is empty or too long.
 */
static const char *take_part(const char *text, char *part, size_t capacity)
{
    size_t size = strcspn(text, ":");
    snprintf(part, capacity, "%.*s", (int)size, text);
    return size > 0 && size < capacity ? text + size : NULL;
}

static bool split_name(const char *name, int64_t now_ms, name_parts *parts)
{
    char label[sizeof parts->when.label];
    const char *rest = take_part(name, parts->series, sizeof parts->series);
    rest = rest && *rest ? take_part(rest + 1, parts->slug, sizeof parts->slug) : NULL;
    rest = rest && *rest ? take_part(rest + 1, label, sizeof label) : NULL;
    if (!rest || !period_read(label, now_ms, &parts->when)) {
        return false;
    }
    parts->suffix = rest;
    return *rest == '\0' || strncmp(rest, EDITION_MARK, strlen(EDITION_MARK)) == 0;
}

static void join_name(const name_parts *parts, char name[BOARD_NAME_SIZE])
{
    snprintf(name, BOARD_NAME_SIZE, "%s:%s:%s%.16s", parts->series, parts->slug, parts->when.label,
             parts->suffix);
}

bool series_name_is_valid(const char *name)
{
    return board_name_is_valid(name) && strlen(name) < SERIES_NAME_SIZE && !strchr(name, ':');
}

bool series_would_name(const char *board_name, char series[SERIES_NAME_SIZE])
{
    name_parts parts;
    if (!split_name(board_name, 0, &parts)) {
        return false;
    }
    memcpy(series, parts.series, SERIES_NAME_SIZE);
    return true;
}

bool series_has_level(const board *series, const char *level)
{
    json_cursor cursor = json_enter(series->levels);
    for (bytes item; json_next_item(&cursor, &item);) {
        if (json_string_is(item, level)) {
            return true;
        }
    }
    return json_string_is(series->levels, "*");
}

period series_longest_period(const board *series, int64_t moment_ms)
{
    return period_at((period_kind)(ffs((int)series->periods) - 1), moment_ms);
}

board series_board(const board *series, const series_level *level, period when)
{
    board made = *series;
    made.is_series = false;
    made.period = when;
    made.seed = series->seed == SEED_OF_PERIOD ? BOARD_UNSET : series->seed;
    snprintf(made.name, sizeof made.name, "%s:%s:%s", series->series, level->slug, when.label);
    snprintf(made.level, sizeof made.level, "%s", level->level);
    snprintf(made.level_hash, sizeof made.level_hash, "%s", level->level_hash);
    return made;
}

/* The edition that the series has pinned, which the catalog may no longer give for that name. */
static const series_level *find_pinned(sql *db, const board *series, const char *level,
                                       const char *level_hash)
{
    if (!level_hash) {
        char slug[SLUG_SIZE];
        write_slug(level, slug);
        return series_levels_find(db, series->series, slug);
    }
    series_level_list pinned = series_levels_list(db, series->series);
    for (size_t i = 0; i < pinned.count; i++) {
        if (strcasecmp(pinned.levels[i].level_hash, level_hash) == 0) {
            return &pinned.levels[i];
        }
    }
    return NULL;
}

static bool find_board_of_period(sql *db, verifier *catalog, const board *series, const char *level,
                                 const char *level_hash, period when, board *out, reason *why)
{
    const series_level *found = find_pinned(db, series, level, level_hash);
    game_facts facts;
    char slug[SLUG_SIZE];
    series_level fresh = {slug, facts.level, facts.level_hash};
    if (!found) {
        if (!catalog_find_level(catalog, series, level, level_hash, &facts, why)) {
            return false;
        }
        write_slug(facts.level, slug);
        found = series_levels_find(db, series->series, slug);
    }
    if (!found) {
        /* A run of an older edition must not be what pins it. */
        game_facts of_hash = facts;
        if (!catalog_find_level(catalog, series, of_hash.level, NULL, &facts, why)) {
            return false;
        }
        found = &fresh;
    }
    if (!series_has_level(series, found->level)) {
        return refuse(why, REASON_WRONG_BOARD, "series %s does not rank level %s", series->series,
                      found->level);
    }
    *out = series_board(series, found, when);
    return true;
}

bool series_find_board(sql *db, verifier *catalog, const board *series, const char *level,
                       const char *level_hash, int64_t moment_ms, board *out, reason *why)
{
    period when = series_longest_period(series, moment_ms);
    return find_board_of_period(db, catalog, series, level, level_hash, when, out, why);
}

bool series_resolve_board(sql *db, verifier *catalog, const char *name, board *out)
{
    name_parts parts;
    if (board_load(db, name, out)) {
        return true;
    }
    if (!board_name_is_valid(name) || !split_name(name, sql_now_ms(db), &parts)) {
        return false;
    }
    char stored_name[BOARD_NAME_SIZE];
    join_name(&parts, stored_name);
    if (board_load(db, stored_name, out)) {
        return out->series[0] != '\0';
    }
    board series;
    if (parts.suffix[0] || !board_load_series(db, parts.series, &series) ||
        !(series.periods & 1U << parts.when.kind)) {
        return false;
    }
    char level[SLUG_SIZE];
    read_slug(parts.slug, level);
    const series_level *pinned = series_levels_find(db, parts.series, parts.slug);
    reason why;
    return find_board_of_period(db, catalog, &series, pinned ? pinned->level : level, NULL,
                                parts.when, out, &why);
}

void series_keep_board(sql *db, board *settings)
{
    char name[BOARD_NAME_SIZE];
    memcpy(name, settings->name, sizeof name);
    if (!settings->series[0] || board_load(db, name, settings)) {
        return;
    }
    char slug[SLUG_SIZE];
    write_slug(settings->level, slug);
    series_levels_put(db, settings->series,
                      &(series_level){slug, settings->level, settings->level_hash, 1});
    board_save(db, settings);
    board_load(db, name, settings);
}

run_boards series_boards_of_run(sql *db, const board *first, int64_t moment_ms, bool keep)
{
    run_boards on = {1, {{first->name}}};
    name_parts parts;
    if (!first->series[0] || !split_name(first->name, moment_ms, &parts)) {
        return on;
    }
    board further = *first;
    for (period_kind kind = first->period.kind + 1; kind < PERIOD_KIND_COUNT; kind++) {
        char *name = first->periods & 1U << kind ? sql_allocate(db, BOARD_NAME_SIZE) : NULL;
        if (!name) {
            continue;
        }
        parts.when = period_at(kind, moment_ms);
        join_name(&parts, name);
        on.boards[on.count++].name = name;
        if (keep) {
            further.period = parts.when;
            memcpy(further.name, name, BOARD_NAME_SIZE);
            board_save(db, &further);
        }
    }
    return on;
}

int64_t series_move_level(sql *db, const board *series, const game_facts *facts, buffer *renamed)
{
    char slug[SLUG_SIZE];
    write_slug(facts->level, slug);
    const series_level *old = series_levels_find(db, series->series, slug);
    if (old && strcasecmp(old->level_hash, facts->level_hash) == 0) {
        return old->edition;
    }
    int64_t old_edition = old ? old->edition : 0;
    text_list names = boards_of_series(db, series->series);
    for (size_t i = 0; i < names.count; i++) {
        name_parts parts;
        if (split_name(names.texts[i], 0, &parts) && !parts.suffix[0] &&
            strcmp(parts.slug, slug) == 0) {
            char new_name[BOARD_NAME_SIZE];
            snprintf(new_name, sizeof new_name, "%s" EDITION_MARK "%" PRId64, names.texts[i],
                     old_edition);
            boards_rename(db, names.texts[i], new_name);
            json_write_text(renamed, NULL, new_name);
        }
    }
    series_levels_put(db, series->series,
                      &(series_level){slug, facts->level, facts->level_hash, old_edition + 1});
    return old_edition + 1;
}
