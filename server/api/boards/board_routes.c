/* The routes under /v1/boards, but for submitting a run. */
#include "server/api/boards/handlers.h"

#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/boards/players.h"
#include "server/boards/runs.h"
#include "server/store/boards.h"
#include "server/support/timestamp.h"
#include "server/verify/verifier.h"

#include <sodium.h>
#include <string.h>

static void write_board(exchange *call, const board *settings)
{
    board shown = *settings;
    if (sql_now_ms(call->db) < settings->opens_at_ms && !exchange_has_key(call)) {
        shown.seed = BOARD_UNSET; /* or tomorrow's challenge could be practised today */
    }
    board_write_members(&call->answer, &shown);
    json_write_integer(&call->answer, "size", ranking_size(call->db, settings->name));
}

static bool refuse_cursor(exchange *call)
{
    return exchange_refuse(call, REASON_MALFORMED, "cursor must be the `next` of an earlier page");
}

void handle_list_boards(exchange *call)
{
    int64_t limit = 0;
    const char *cursor = exchange_query(call, "cursor");
    if (!exchange_limit(call, &limit) ||
        (cursor && !board_name_is_valid(cursor) && !refuse_cursor(call))) {
        return;
    }
    sql *db = exchange_read(call);
    text_list names = boards_after(db, cursor ? cursor : "", limit + 1);
    json_begin_object(&call->answer, NULL);
    json_begin_array(&call->answer, "boards");
    for (size_t i = 0; i < names.count && i < (size_t)limit; i++) {
        board settings;
        if (board_load(db, names.texts[i], &settings)) {
            json_begin_object(&call->answer, NULL);
            write_board(call, &settings);
            json_end_object(&call->answer);
        }
    }
    json_end_array(&call->answer);
    bool has_more = names.count > (size_t)limit;
    json_write_text(&call->answer, "next", has_more ? names.texts[limit - 1] : NULL);
    json_end_object(&call->answer);
}

static bool read_settings(exchange *call, board *settings)
{
    const char *name = http_parameter(call->request, "board");
    if (!board_name_is_valid(name)) {
        return exchange_refuse(call, REASON_MALFORMED,
                               "a board's name is 1 to %d ASCII letters, digits and marks - _ . :",
                               BOARD_NAME_SIZE - 1);
    }
    bytes json;
    reason why;
    return exchange_json(call, &json) &&
           (board_read(name, json, settings, &why) || exchange_refuse_for(call, &why));
}

/* A board that is sent again without versions must not follow the game to its next one. */
static bool keep_pinned_versions(exchange *call, board *settings)
{
    board existing;
    if (settings->game_versions.count == 0 &&
        board_load(exchange_read(call), settings->name, &existing) &&
        strcmp(existing.game, settings->game) == 0) {
        settings->game_versions = existing.game_versions;
    }
    return exchange_commit(call);
}

/* Checks each version, or pins the latest, and takes the catalog's name and hash for the level. */
static bool consult_catalog(exchange *call, board *settings)
{
    name_list *versions = &settings->game_versions;
    game_facts facts = {0};
    reason why;
    for (int i = 0; i == 0 || i < versions->count; i++) {
        const char *version = i < versions->count ? versions->names[i] : NULL;
        if (!verifier_look_up(call->service->verifier, settings->game, version,
                              settings->level_hash, &facts, &why)) {
            return exchange_refuse_for(call, &why);
        }
    }
    if (versions->count == 0) {
        memcpy(versions->names[versions->count++], facts.version, sizeof facts.version);
    }
    memcpy(settings->level, facts.level, sizeof facts.level);
    memcpy(settings->level_hash, facts.level_hash, sizeof facts.level_hash);
    return true;
}

/* Runs that were all refused do not count, so that a wrong rankBy can be put right. */
static bool may_replace(exchange *call, const board *existing, const board *settings)
{
    const char *setting = board_ranking_difference(existing, settings);
    return !setting || !runs_hold_board(call->db, settings->name) ||
           exchange_refuse(call, REASON_CONFLICT,
                           "board %s holds runs, so its %s cannot change; make another board",
                           settings->name, setting);
}

void handle_put_board(exchange *call)
{
    board settings = {0};
    if (!read_settings(call, &settings) || !keep_pinned_versions(call, &settings) ||
        !consult_catalog(call, &settings)) {
        return;
    }
    sql *db = exchange_write(call, STORE_EVERYTHING);
    board existing;
    bool exists = board_load(db, settings.name, &existing);
    if (exists && !may_replace(call, &existing, &settings)) {
        return;
    }
    board_save(db, &settings);
    call->status = exists ? STATUS_OK : STATUS_CREATED;
    json_begin_object(&call->answer, NULL);
    write_board(call, &settings);
    json_end_object(&call->answer);
}

/* A cursor is the last place of a page, so it stays right while entries come and go. */
static bool read_cursor(exchange *call, const char *cursor, place *after)
{
    size_t size = 0;
    return (sodium_hex2bin(after->bytes, PLACE_SIZE, cursor, strlen(cursor), NULL, &size, NULL) ==
                0 &&
            size == PLACE_SIZE) ||
           refuse_cursor(call);
}

static bool find_page(exchange *call, const char *name, ranking_page *page)
{
    const char *cursor = exchange_query(call, "cursor");
    const char *around = exchange_query(call, "around");
    int64_t limit = 0;
    place at;
    if (!exchange_limit(call, &limit) || (cursor && !read_cursor(call, cursor, &at))) {
        return false;
    }
    if (cursor || !around) {
        *page = ranking_after(call->db, name, cursor ? &at : NULL, (size_t)limit);
        return true;
    }
    if (!exchange_player(call, around)) {
        return false;
    }
    if (!ranking_find(call->db, name, around, &at)) {
        return exchange_refuse(call, REASON_NOT_FOUND, "this player has no entry on board %s",
                               name);
    }
    *page = ranking_around(call->db, name, &at, (size_t)limit);
    return true;
}

static void write_page(buffer *json, const ranking_page *page)
{
    char next[2 * PLACE_SIZE + 1];
    json_begin_array(json, "entries");
    for (size_t i = 0; i < page->count; i++) {
        const ranking_entry *entry = &page->entries[i];
        json_begin_object(json, NULL);
        json_write_integer(json, "rank", page->first_rank + (int64_t)i);
        json_write_text(json, "player", entry->player);
        json_write_double(json, "value", place_value(&entry->place));
        run_write_id(json, "run", place_run(&entry->place));
        json_end_object(json);
    }
    json_end_array(json);
    if (page->has_more && page->count > 0) {
        const place *last = &page->entries[page->count - 1].place;
        json_write_text(json, "next", sodium_bin2hex(next, sizeof next, last->bytes, PLACE_SIZE));
    } else {
        json_write_null(json, "next");
    }
}

void handle_get_board(exchange *call)
{
    board settings;
    ranking_page page = {0};
    exchange_read(call);
    if (exchange_board(call, &settings) && find_page(call, settings.name, &page)) {
        json_begin_object(&call->answer, NULL);
        write_board(call, &settings);
        write_page(&call->answer, &page);
        json_end_object(&call->answer);
    }
}

/* In a transaction of its own, so that a caller without a key never makes a writer wait. */
static bool may_ask_for_ticket(exchange *call)
{
    board settings;
    if (!exchange_has_key(call) &&
        !(board_load(exchange_read(call), http_parameter(call->request, "board"), &settings) &&
          settings.guests)) {
        exchange_needs_key(call, "a ticket needs a backend key, unless its board takes guests");
    }
    return exchange_commit(call);
}

void handle_issue_ticket(exchange *call)
{
    bytes json;
    char player[PLAYER_NAME_SIZE];
    if (!may_ask_for_ticket(call) || !exchange_json(call, &json)) {
        return;
    }
    bool is_named = json_read_text(json_member(json, "player"), player, sizeof player);
    if (!exchange_player(call, is_named ? player : NULL)) {
        return;
    }
    sql *db = exchange_write(call, player);
    board settings;
    reason why;
    if (!exchange_board(call, &settings)) {
        return;
    }
    if (!player_is_welcome(db, player, &why) || !board_is_open(&settings, sql_now_ms(db), &why) ||
        !attempt_take(db, &settings, player, &why)) {
        exchange_refuse_for(call, &why);
        return;
    }
    char text[TICKET_TEXT_SIZE];
    ticket issued =
        ticket_issue(db, &settings, player, call->service->settings.ticket_lifetime_ms, text);
    call->status = STATUS_CREATED;
    json_begin_object(&call->answer, NULL);
    json_write_text(&call->answer, "ticket", text);
    json_write_integer(&call->answer, "seed", issued.seed);
    timestamp_write(&call->answer, "expiresAt", issued.expires_at_ms);
    json_write_text(&call->answer, "board", settings.name);
    json_write_text(&call->answer, "player", player);
    json_end_object(&call->answer);
}
