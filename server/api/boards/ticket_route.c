/* Issues a ticket for a board, or for a level of a series. Whatever would make its run fail is
 * refused here, before anyone plays. */
#include "server/api/boards/handlers.h"

#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/api/recent_callers.h"
#include "server/boards/catalog_check.h"
#include "server/boards/series.h"
#include "server/boards/submission.h"
#include "server/support/timestamp.h"

#include <string.h>
#include <sys/param.h>

typedef struct ticket_request {
    destination to;
    bool is_for_account;
    char player[PLAYER_NAME_SIZE];
    char level[DEMO_LABEL_SIZE];
    char version[DEMO_NAME_SIZE];
} ticket_request;

static bool check_caller(exchange *call, ticket_request *asked)
{
    board settings;
    bool exists = asked->to.board ? series_resolve_board(call->db, call->service->verifier,
                                                         asked->to.board, &settings)
                                  : board_load_series(call->db, asked->to.series, &settings);
    asked->is_for_account = exists && settings.accounts && call->caller->role == ROLE_ACCOUNT;
    if (asked->is_for_account || (exists && settings.guests)) {
        return true;
    }
    /* A 401 would tell the client that its secret is no longer good. */
    if (call->caller->role == ROLE_ACCOUNT) {
        const char *kind = asked->to.board ? "board" : "series";
        const char *name = asked->to.board ? asked->to.board : asked->to.series;
        return exists ? exchange_refuse(call, REASON_FORBIDDEN, "%s %s does not take accounts",
                                        kind, name)
                      : exchange_refuse(call, REASON_NOT_FOUND, "there is no %s %s", kind, name);
    }
    return exchange_needs_key(call,
                              exists && settings.accounts
                                  ? "a ticket needs an account's secret, or a backend key"
                                  : "a ticket needs a backend key, unless its board takes guests");
}

/* `out` is left empty if the member is absent. */
static bool read_member(exchange *call, bytes json, const char *key, char *out, size_t capacity)
{
    bytes value = json_member(json, key);
    return !json_is_set(value) || json_read_text(value, out, capacity) ||
           exchange_refuse(call, REASON_MALFORMED, "%s must be text of at most %zu bytes", key,
                           capacity - 1);
}

static bool read_player(exchange *call, bytes json, ticket_request *asked)
{
    bytes named = json_member(json, "player");
    if (asked->is_for_account) {
        memcpy(asked->player, call->caller->player, sizeof asked->player);
        return !json_is_set(named) || json_string_is(named, asked->player) ||
               exchange_refuse(call, REASON_FORBIDDEN,
                               "an account gets tickets only for itself; leave player out");
    }
    bool is_named = json_read_text(named, asked->player, sizeof asked->player);
    if (!exchange_player(call, is_named ? asked->player : NULL)) {
        return false;
    }
    reason why;
    return exchange_has_key(call) || player_check_guest(asked->player, &why) ||
           exchange_refuse_for(call, &why);
}

static bool read_request(exchange *call, ticket_request *asked)
{
    bytes json = {0};
    if (http_body(call->request).size > 0 && !exchange_json(call, &json)) {
        return false;
    }
    if (!read_player(call, json, asked) ||
        !read_member(call, json, "gameVersion", asked->version, sizeof asked->version)) {
        return false;
    }
    if (asked->to.board) {
        return true;
    }
    return read_member(call, json, "level", asked->level, sizeof asked->level) &&
           (asked->level[0] || exchange_refuse(call, REASON_MALFORMED,
                                               "a ticket of a series needs level, a level's name"));
}

static bool find_open_board(exchange *call, const ticket_request *asked, board *settings,
                            reason *why)
{
    sql *db = call->db;
    if (!destination_find(db, call->service->verifier, &asked->to, sql_now_ms(db), settings, why)) {
        return false;
    }
    if (asked->version[0] && !name_list_has(&settings->game_versions, asked->version)) {
        return refuse(why, REASON_WRONG_BOARD,
                      "board %s does not rank version %s of %s; the game may need an update",
                      settings->name, asked->version, settings->game);
    }
    return player_is_welcome(db, asked->player, exchange_has_key(call), why) &&
           board_is_open(settings, sql_now_ms(db), why);
}

/* In a transaction of its own, so that neither a caller without a key nor a runner that is slow to
 * start makes a writer wait. */
static bool check_request(exchange *call, ticket_request *asked)
{
    board settings;
    reason why;
    exchange_read(call);
    if (check_caller(call, asked) && read_request(call, asked)) {
        const char *version = asked->version[0] ? asked->version : NULL;
        if (!find_open_board(call, asked, &settings, &why) ||
            !catalog_serves_board(call->service->verifier, &settings, version, &why)) {
            exchange_refuse_for(call, &why);
        }
    }
    return exchange_commit(call);
}

static void write_ticket(exchange *call, const board *settings, const ticket *issued,
                         const char *text)
{
    buffer *json = &call->answer;
    int64_t closes_at_ms =
        settings->closes_at_ms == BOARD_UNSET ? INT64_MAX : settings->closes_at_ms;
    json_begin_object(json, NULL);
    json_write_text(json, "ticket", text);
    json_write_integer(json, "seed", issued->seed);
    timestamp_write(json, "expiresAt", MIN(issued->expires_at_ms, closes_at_ms));
    json_write_text(json, "board", settings->name);
    json_write_text(json, "player", issued->player);
    json_write_text(json, "level", settings->level);
    json_write_text(json, "levelHash", settings->level_hash);
    json_write_double(json, "clockSlack", settings->clock_slack_seconds);
    if (settings->series[0]) {
        json_write_text(json, "series", settings->series);
        run_boards on = series_boards_of_run(call->db, settings, issued->issued_at_ms, true);
        json_begin_array(json, "boards");
        for (size_t i = 0; i < on.count; i++) {
            json_write_text(json, NULL, on.boards[i].name);
        }
        json_end_array(json);
    }
    json_end_object(json);
}

void handle_issue_ticket(exchange *call)
{
    ticket_request asked = {
        {http_parameter(call->request, "board"), http_parameter(call->request, "series")}};
    asked.to.level = asked.level;
    if (!check_request(call, &asked)) {
        return;
    }
    sql *db = exchange_write(call, asked.player);
    board settings;
    reason why;
    if (!find_open_board(call, &asked, &settings, &why) ||
        !attempt_take(db, &settings, asked.player, &why)) {
        exchange_refuse_for(call, &why);
        return;
    }
    series_keep_board(db, &settings);
    char text[TICKET_TEXT_SIZE];
    ticket issued = ticket_issue(db, &settings, asked.player, exchange_has_key(call),
                                 call->service->settings.ticket_lifetime_ms, text);
    api_caller bearer = {.role = ROLE_TICKET, .vouched = issued.vouched};
    memcpy(bearer.player, asked.player, sizeof bearer.player);
    recent_callers_note(call->service->recent_callers, text, &bearer);
    call->status = STATUS_CREATED;
    write_ticket(call, &settings, &issued, text);
}
