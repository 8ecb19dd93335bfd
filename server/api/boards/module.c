/* Joins the boards to the service: a table of routes, a table of settings, and the hooks. */
#include "server/api/boards/module.h"

#include "server/api/boards/handlers.h"
#include "server/api/boards/pending.h"
#include "server/api/boards/waiting.h"
#include "server/boards/api_keys.h"
#include "server/boards/expiry.h"
#include "server/boards/signing.h"
#include "server/boards/tickets.h"
#include "server/support/log.h"
#include "server/support/timestamp.h"

#include <stdlib.h>
#include <string.h>

enum {
    JSON_BODY = 16384
};

/* In seconds. */
#define LONGEST_WAIT 3600
#define CENTURY INT64_C(3153600000)

BOARD_HANDLERS(EXCHANGE_ROUTE)

/* Where a board's settings decide who may call, the handler checks. */
static const http_route routes[] = {
    {"GET", "/v1/boards", handle_list_boards_route, ON_STORE, .cors = true},
    {"GET", "/v1/boards/{board}", handle_get_board_route, ON_STORE, .cors = true},
    {"PUT", "/v1/boards/{board}", handle_put_board_route, ON_STORE, ROLE_ADMIN, JSON_BODY},
    {"POST", "/v1/boards/{board}/tickets", handle_issue_ticket_route, ON_STORE,
     .body_limit = JSON_BODY, .cors = true},
    {"POST", "/v1/boards/{board}/runs", handle_submit_run_route, ON_STORE,
     .body_limit = HTTP_DEMO_BODY, .takes_tickets = true, .cors = true},
    {"GET", "/v1/runs", handle_list_runs_route, ON_STORE, ROLE_BACKEND},
    {"GET", "/v1/runs/{id}", handle_get_run_route, ON_STORE, .takes_tickets = true, .cors = true},
    {"GET", "/v1/runs/{id}/demo", handle_get_demo_route, ON_STORE, .takes_tickets = true,
     .cors = true},
    {"DELETE", "/v1/runs/{id}", handle_remove_run_route, ON_STORE, ROLE_ADMIN, JSON_BODY},
    {"GET", "/v1/events", handle_list_events_route, ON_STORE, ROLE_BACKEND},
    {"DELETE", "/v1/players/{player}", handle_erase_player_route, ON_STORE, ROLE_ADMIN, JSON_BODY},
    {"PUT", "/v1/players/{player}/ban", handle_ban_player_route, ON_STORE, ROLE_ADMIN, JSON_BODY},
    {"DELETE", "/v1/players/{player}/ban", handle_unban_player_route, ON_STORE, ROLE_ADMIN,
     JSON_BODY},
    {"GET", "/.well-known/jwks.json", handle_get_key_set_route, ON_STORE, .cors = true},
    {0},
};

#define DEFAULT_STORE "runproof.db"

const cli_option store_options[] = {
    {"store", "FILE|URL", "a SQLite file or a postgres:// URL", DEFAULT_STORE,
     .from_environment = true},
    {0},
};

const cli_option boards_options[] = {
    {"store", "FILE|URL|none", "a SQLite file, a postgres:// URL, or none to keep no boards",
     DEFAULT_STORE, .from_environment = true},
    {"admin-key", "KEY", "an admin key; give it by the environment, where others cannot see it",
     .from_environment = true},
    {"answer-wait", "SECONDS", "for a submitted run's verdict, before 202 is answered", "10",
     .from_environment = true},
    {"lease", "SECONDS", "until the pending runs of a replica that died are taken over", "4",
     .from_environment = true},
    {"ticket-lifetime", "SECONDS", "until an unused ticket expires", "43200",
     .from_environment = true},
    {"token-lifetime", "SECONDS", "until a signed result expires", "2592000",
     .from_environment = true},
    {"keep-unranked", "SECONDS", "until the demo of a run that does not rank is deleted", "2592000",
     .from_environment = true},
    {0},
};

static bool has_no_store(const cli_arguments *arguments)
{
    return strcmp(cli_text(arguments, "store"), "none") == 0;
}

store *cli_open_store(const cli_arguments *arguments, bool create)
{
    const char *location = cli_text(arguments, "store");
    reason why;
    store *opened = NULL;
    if (has_no_store(arguments)) {
        refuse(&why, REASON_UNREADABLE, "this command needs a store");
    } else if (!secrets_start()) {
        refuse(&why, REASON_UNREADABLE, "libsodium did not start");
    } else {
        opened = store_open(location, create, &why);
    }
    if (!opened) {
        bool may_hold_password = strstr(location, "://") || strchr(location, '=');
        cli_fail("--store (RUNPROOF_STORE) %s: %s", may_hold_password ? "URL" : location,
                 why.message);
    }
    return opened;
}

static bool read_duration(const cli_arguments *arguments, const char *name, int64_t least,
                          int64_t most, int64_t *ms)
{
    int64_t seconds = 0;
    bool is_valid = cli_integer(arguments, name, least, most, &seconds);
    *ms = seconds * MS_PER_SECOND;
    return is_valid;
}

static bool read_settings(boards_state *boards, const cli_arguments *arguments)
{
    const char *admin_key = cli_text(arguments, "admin-key");
    boards->has_admin_key = admin_key && admin_key[0] != '\0' && secrets_start();
    if (boards->has_admin_key) {
        boards->admin_key = secret_hash_of(admin_key);
    }
    return read_duration(arguments, "answer-wait", 0, LONGEST_WAIT, &boards->answer_wait_ms) &&
           read_duration(arguments, "lease", 1, LONGEST_WAIT, &boards->lease_ms) &&
           read_duration(arguments, "ticket-lifetime", 1, CENTURY, &boards->ticket_lifetime_ms) &&
           read_duration(arguments, "token-lifetime", 1, CENTURY, &boards->token_lifetime_ms) &&
           read_duration(arguments, "keep-unranked", 0, CENTURY, &boards->keep_unranked_ms);
}

static bool open_store(boards_state *boards, const cli_arguments *arguments)
{
    boards->store = cli_open_store(arguments, true);
    if (!boards->store) {
        return false;
    }
    sql *db = store_write(boards->store, KEYS_SCOPE);
    if (!signing_current_key(db)) {
        signing_rotate(db);
    }
    reason why;
    if (!store_end(db, &why)) {
        cli_fail("--store (RUNPROOF_STORE): %s", why.message);
        return false;
    }
    boards->pending = pending_open(boards);
    boards->waiting = waiting_open();
    if (!boards->pending || !boards->waiting) {
        cli_fail("out of memory");
        return false;
    }
    return true;
}

static void close_boards(http_service *service)
{
    boards_state *boards = service->module_state;
    if (boards) {
        waiting_close(boards->waiting);
        pending_close(boards->pending);
        store_close(boards->store);
        free(boards);
    }
    service->module_state = NULL;
}

static bool open_boards(http_service *service, const cli_arguments *arguments)
{
    boards_state *boards = calloc(1, sizeof *boards);
    if (!boards) {
        cli_fail("out of memory");
        return false;
    }
    boards->service = service;
    service->module_state = boards;
    if (read_settings(boards, arguments) &&
        (has_no_store(arguments) || open_store(boards, arguments))) {
        return true;
    }
    close_boards(service);
    return false;
}

/* A ticket that has done its work earns no priority, though it still shows its own run. */
static http_role stored_role(sql *db, const char *token)
{
    ticket held;
    if (strncmp(token, TICKET_PREFIX, strlen(TICKET_PREFIX)) != 0) {
        return api_key_role(db, token);
    }
    bool is_good =
        ticket_find(db, token, &held) && !held.spent && sql_now_ms(db) < held.expires_at_ms;
    return is_good ? ROLE_TICKET : ROLE_ANYONE;
}

/* Anyone may be shown the refusal, and the cause may name hosts and files. */
static bool hide_cause(reason *why)
{
    return refuse(why, REASON_BUSY, "the store is not available");
}

static bool authenticate(http_service *service, const char *token, http_role *role, reason *why)
{
    const boards_state *boards = service->module_state;
    sql_value admin_key = sql_hash(&boards->admin_key);
    *role = boards->has_admin_key && secret_matches(token, &admin_key) ? ROLE_ADMIN : ROLE_ANYONE;
    if (*role == ROLE_ADMIN || !boards->store) {
        return true;
    }
    sql *db = store_read(boards->store);
    *role = stored_role(db, token);
    return store_end(db, why) || hide_cause(why);
}

static bool is_ready(http_service *service, reason *why)
{
    const boards_state *boards = service->module_state;
    return !boards->store || store_is_ready(boards->store, why) || hide_cause(why);
}

static void tick(http_service *service)
{
    const boards_state *boards = service->module_state;
    reason why;
    if (!boards->store) {
        return;
    }
    if (!store_is_ready(boards->store, &why) || !pending_tick(boards->pending, &why) ||
        !expiry_sweep(boards, &why)) {
        log_message(LOG_ERROR, "the store failed: %s", why.message);
    }
    store_tidy(boards->store);
}

const service_module boards_module = {
    .routes = routes,
    .open = open_boards,
    .close = close_boards,
    .authenticate = authenticate,
    .ready = is_ready,
    .tick = tick,
};
