/* The routes that read boards and their entries. */
#include "server/api/boards/handlers.h"

#include "proto/json/write.h"
#include "server/api/boards/answers.h"
#include "server/boards/names.h"
#include "server/boards/runs.h"
#include "server/boards/series.h"
#include "server/support/timestamp.h"

#include <sodium.h>
#include <string.h>

/* A cursor is a place, in hex, so it stays right while entries come and go. */
#define BACKWARDS "-"

enum {
    MOST_FRIENDS = 500
};

static bool refuse_cursor(exchange *call)
{
    return exchange_refuse(call, REASON_MALFORMED,
                           "cursor must be the `next` or `previous` of an earlier page");
}

static void write_listed_board(exchange *call, const char *name)
{
    board settings;
    if (board_load(call->db, name, &settings)) {
        answer_write_board(call, &settings);
    }
}

void handle_list_boards(exchange *call)
{
    const char *after = NULL;
    int64_t limit = 0;
    if (answer_read_name_paging(call, &after, &limit)) {
        answer_write_list(call, "boards", boards_after(exchange_read(call), after, limit + 1),
                          limit, write_listed_board);
    }
}

static bool find_page_at_cursor(exchange *call, const char *name, const char *cursor, size_t limit,
                                ranking_page *page)
{
    bool is_backwards = cursor[0] == BACKWARDS[0];
    const char *hex = cursor + is_backwards;
    place at;
    size_t size = 0;
    if (sodium_hex2bin(at.bytes, PLACE_SIZE, hex, strlen(hex), NULL, &size, NULL) != 0 ||
        size != PLACE_SIZE) {
        return refuse_cursor(call);
    }
    *page = (is_backwards ? ranking_before : ranking_after)(call->db, name, &at, limit);
    return true;
}

static bool find_page(exchange *call, const char *name, ranking_page *page)
{
    const char *cursor = exchange_query(call, "cursor");
    const char *around = exchange_query(call, "around");
    int64_t limit = 0;
    if (!exchange_limit(call, &limit)) {
        return false;
    }
    if (cursor) {
        return find_page_at_cursor(call, name, cursor, (size_t)limit, page);
    }
    if (!around) {
        *page = ranking_after(call->db, name, NULL, (size_t)limit);
        return true;
    }
    if (!exchange_player(call, around)) {
        return false;
    }
    place at;
    if (!ranking_find(call->db, name, around, &at)) {
        return exchange_refuse(call, REASON_NOT_FOUND, "this player has no entry on board %s",
                               name);
    }
    *page = ranking_around(call->db, name, &at, (size_t)limit);
    return true;
}

static bool list_players(exchange *call, buffer *players)
{
    const char *key = NULL;
    const char *value = NULL;
    for (int count = 0; http_next_query(call->request, &key, &value);) {
        if (strcmp(key, "player") != 0 || value[0] == '\0') {
            continue;
        }
        if (++count > MOST_FRIENDS) {
            return exchange_refuse(call, REASON_MALFORMED,
                                   "at most %d players can be asked for at once", MOST_FRIENDS);
        }
        if (!exchange_player(call, value)) {
            return false;
        }
        json_write_text(players, NULL, value);
    }
    return true;
}

/* The player of that name, and the accounts that go by it. */
static bool list_players_named(exchange *call, buffer *players)
{
    const char *name = exchange_query(call, "name");
    if (!name || !exchange_player(call, name)) {
        return !name;
    }
    buffer normal_form = {0};
    name_append_normal_form(&normal_form, name);
    text_list accounts =
        players_named(call->db, sql_buffer(call->db, &normal_form).data, MOST_FRIENDS);
    buffer_free(&normal_form);
    json_write_text(players, NULL, name);
    for (size_t i = 0; i < accounts.count; i++) {
        json_write_text(players, NULL, accounts.texts[i]);
    }
    return true;
}

static bool find_players(exchange *call, const char *name, ranking_page *page)
{
    buffer players = {0};
    json_begin_array(&players, NULL);
    bool worked = list_players(call, &players) && list_players_named(call, &players);
    json_end_array(&players);
    if (worked) {
        *page = ranking_among(call->db, name, sql_buffer(call->db, &players).data);
    }
    buffer_free(&players);
    return worked;
}

static void write_entry_members(buffer *json, const ranking_entry *entry,
                                const entry_details *details)
{
    json_write_integer(json, "rank", entry->rank);
    json_write_text(json, "player", entry->player);
    if (details->name) {
        json_write_text(json, "name", details->name);
    }
    json_write_double(json, "value", place_value(&entry->place));
    run_write_id(json, "run", place_run(&entry->place));
    timestamp_write(json, "receivedAt", details->received_at_ms);
}

static void write_cursor(buffer *json, const char *key, const char *direction,
                         const ranking_entry *from)
{
    char text[sizeof BACKWARDS + 2 * sizeof(place)];
    if (from) {
        sodium_bin2hex(stpcpy(text, direction), 2 * sizeof(place) + 1, from->place.bytes,
                       PLACE_SIZE);
    }
    json_write_text(json, key, from ? text : NULL);
}

static void write_entries(exchange *call, const ranking_page *page)
{
    const entry_details *details = runs_entry_details(call->db, page);
    json_begin_array(&call->answer, "entries");
    for (size_t i = 0; details && i < page->count; i++) {
        json_begin_object(&call->answer, NULL);
        write_entry_members(&call->answer, &page->entries[i], &details[i]);
        json_end_object(&call->answer);
    }
    json_end_array(&call->answer);
}

void handle_get_board(exchange *call)
{
    const char *name = http_parameter(call->request, "board");
    board settings;
    if (!series_resolve_board(exchange_read(call), call->service->verifier, name, &settings)) {
        exchange_refuse(call, REASON_NOT_FOUND, "there is no board %s", name);
        return;
    }
    bool names_players = http_query(call->request, "player") || exchange_query(call, "name");
    ranking_page page = {0};
    if (!(names_players ? find_players : find_page)(call, settings.name, &page)) {
        return;
    }
    bool is_page = !names_players && page.count > 0;
    json_begin_object(&call->answer, NULL);
    answer_write_board(call, &settings);
    write_entries(call, &page);
    write_cursor(&call->answer, "previous", BACKWARDS,
                 is_page && page.entries[0].rank > 1 ? page.entries : NULL);
    write_cursor(&call->answer, "next", "",
                 is_page && page.has_more ? &page.entries[page.count - 1] : NULL);
    json_end_object(&call->answer);
}

static void write_entry_of_player(exchange *call, const char *board_name)
{
    ranking_entry entry = {http_parameter(call->request, "player")};
    ranking_find(call->db, board_name, entry.player, &entry.place);
    entry.rank = ranking_rank(call->db, board_name, &entry.place);
    const entry_details *details = runs_entry_details(call->db, &(ranking_page){&entry, 1});
    json_write_text(&call->answer, "board", board_name);
    if (details) {
        write_entry_members(&call->answer, &entry, details);
    }
}

void handle_list_entries_of_player(exchange *call)
{
    const char *player = http_parameter(call->request, "player");
    const char *after = NULL;
    int64_t limit = 0;
    if (exchange_player(call, player) && answer_read_name_paging(call, &after, &limit)) {
        text_list names = ranking_boards_of(exchange_read(call), player, after, limit + 1);
        answer_write_list(call, "entries", names, limit, write_entry_of_player);
    }
}
