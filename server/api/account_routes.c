/* POST /v1/accounts and /v1/me. A sign-in is read on the loop, goes to ON_STEAM if it has a ticket
 * of Steam's, and is then stored. */
#include "server/api/request.h"

#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/api/steam.h"
#include "server/store/audit.h"
#include "server/support/timestamp.h"

#include <string.h>

enum {
    KEY_SIZE = 64
};

typedef struct sign_in {
    char player[ACCOUNT_ID_SIZE];
    char name[ACCOUNT_NAME_MOST_CHARACTERS * UTF8_LONGEST + 1]; /* empty if none was given */
    char steam_ticket[STEAM_TICKET_SIZE];
} sign_in;

/* A misspelt "steamTicket" would otherwise make a device account. `other` may be NULL. */
static bool check_keys(exchange *call, bytes json, const char *other)
{
    json_cursor members = json_enter(json);
    bytes value;

    if (json_type_of(json) != JSON_OBJECT) {
        return exchange_refuse(call, REASON_MALFORMED, "the body must be a JSON object");
    }
    for (bytes key; json_next_member(&members, &key, &value);) {
        if (json_string_is(key, "name") || (other != NULL && json_string_is(key, other))) {
            continue;
        }
        return exchange_refuse(call, REASON_MALFORMED, "%.*s is unknown; this takes name%s%s",
                               (int)utf8_cut(key, KEY_SIZE).size, key.data,
                               other != NULL ? " and " : "", other != NULL ? other : "");
    }
    return true;
}

static bool read_name(exchange *call, bytes json, sign_in *wanted)
{
    char typed[PLAYER_NAME_SIZE];
    buffer name = {0};
    reason why;

    if (!json_read_text(json_member(json, "name"), typed, sizeof typed)) {
        return exchange_refuse(call, REASON_MALFORMED, "name must be text of 1 to %d characters",
                               ACCOUNT_NAME_MOST_CHARACTERS);
    }
    bool is_valid = account_read_name(typed, &name, &why);
    if (is_valid) {
        memcpy(wanted->name, name.data, name.size + 1);
    }
    buffer_free(&name);
    return is_valid || exchange_refuse_for(call, &why);
}

static void write_account(exchange *call, const char *player, const char *secret)
{
    account found;

    if (!accounts_find(call->db, player, &found)) {
        exchange_refuse(call, REASON_UNAUTHORIZED, "this account has been erased");
        return;
    }
    json_begin_object(&call->answer, NULL);
    json_write_text(&call->answer, "player", found.player);
    json_write_text(&call->answer, "name", found.name);
    timestamp_write(&call->answer, "createdAt", found.created_at_ms);
    if (secret != NULL) {
        json_write_text(&call->answer, "secret", secret);
    }
    json_end_object(&call->answer);
}

static void store_account(exchange *call)
{
    const sign_in *wanted = exchange_scratch(call, sizeof *wanted);
    char secret[ACCOUNT_SECRET_SIZE];

    account_sign_in(exchange_write(call, wanted->player), wanted->player,
                    wanted->name[0] != '\0' ? wanted->name : NULL, secret);
    call->status = STATUS_CREATED;
    write_account(call, wanted->player, secret);
}

static void ask_steam(exchange *call)
{
    sign_in *wanted = exchange_scratch(call, sizeof *wanted);
    reason why;

    /* Behind calls that hang, a request would otherwise wait for each of their time-outs. */
    if (http_waited_ms(call->request) > STEAM_TIMEOUT_MS) {
        exchange_refuse(call, REASON_BUSY, "Steam is slow; try again shortly");
    } else if (steam_identify(&call->service->settings, wanted->steam_ticket, wanted->player,
                              &why)) {
        exchange_move(call, ON_STORE, store_account);
    } else {
        exchange_refuse_for(call, &why);
    }
}

static bool read_steam_sign_in(exchange *call, bytes json, sign_in *wanted)
{
    char *ticket = wanted->steam_ticket;

    if (!settings_have_accounts(&call->service->settings, STEAM_KIND)) {
        return exchange_refuse(call, REASON_FORBIDDEN, "this service takes no Steam accounts");
    }
    json_read_text(json_member(json, "steamTicket"), ticket, sizeof wanted->steam_ticket);
    if (ticket[0] == '\0' || ticket[strspn(ticket, "0123456789abcdefABCDEF")] != '\0') {
        return exchange_refuse(call, REASON_MALFORMED,
                               "steamTicket must be the bytes from GetAuthTicketForWebApi, as at "
                               "most %d hex digits",
                               STEAM_TICKET_SIZE - 1);
    }
    return !json_is_set(json_member(json, "name")) || read_name(call, json, wanted);
}

/* Only these are limited: a Steam user has one account, however often they sign in. */
static bool read_device_sign_in(exchange *call, bytes json, sign_in *wanted)
{
    if (!settings_have_accounts(&call->service->settings, DEVICE_KIND)) {
        return exchange_refuse(call, REASON_FORBIDDEN,
                               "this service takes only Steam accounts: send steamTicket");
    }
    if (!read_name(call, json, wanted)) {
        return false;
    }
    if (!call->caller->vouched &&
        !request_take_turn(call->request, call->service->account_limiter)) {
        return exchange_refuse(call, REASON_RATE_LIMITED,
                               "too many new accounts from this address");
    }
    account_make_device_id(wanted->player);
    return true;
}

void handle_create_account(exchange *call)
{
    sign_in *wanted = exchange_scratch(call, sizeof *wanted);
    bytes json;

    if (call->service->settings.accounts == NULL) {
        exchange_refuse(call, REASON_NOT_FOUND, "accounts are off: start serve with --accounts");
        return;
    }
    if (wanted == NULL) {
        exchange_refuse(call, REASON_BUSY, "out of memory");
        return;
    }
    if (!exchange_json(call, &json) || !check_keys(call, json, "steamTicket")) {
        return;
    }
    if (json_is_set(json_member(json, "steamTicket"))) {
        if (read_steam_sign_in(call, json, wanted)) {
            exchange_move(call, ON_STEAM, ask_steam);
        }
    } else if (read_device_sign_in(call, json, wanted)) {
        exchange_move(call, ON_STORE, store_account);
    }
}

/* A key outranks an account, but is nobody's. */
static bool is_account(exchange *call)
{
    return call->caller->role == ROLE_ACCOUNT ||
           exchange_refuse(call, REASON_FORBIDDEN, "this needs an account's secret, not a key");
}

void handle_get_me(exchange *call)
{
    if (is_account(call)) {
        exchange_read(call);
        write_account(call, call->caller->player, NULL);
    }
}

void handle_rename_me(exchange *call)
{
    const char *player = call->caller->player;
    sign_in wanted;
    bytes json;

    if (!is_account(call) || !exchange_json(call, &json)) {
        return;
    }
    if (check_keys(call, json, NULL) && read_name(call, json, &wanted)) {
        accounts_rename(exchange_write(call, player), player, wanted.name);
        write_account(call, player, NULL);
    }
}

void handle_erase_me(exchange *call)
{
    if (!is_account(call)) {
        return;
    }
    sql *db = exchange_write(call, STORE_EVERYTHING);
    audit_insert(db, &(audit_action){"erase", {"player"}, .player = call->caller->player});
    player_erase(db, call->caller->player, true);
    call->status = STATUS_NO_CONTENT;
    if (exchange_commit(call)) {
        store_scrub(call->service->store);
    }
}
