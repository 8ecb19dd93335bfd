/* To add a route, add a row and its handler, and describe it in proto/openapi.yaml. Where a board's
 * settings decide who may call, the handler checks. */
#include "server/api/routes.h"

#include "server/api/boards/handlers.h"

enum {
    JSON_BODY = 16384
};

const api_route api_routes[] = {
    {"POST", "/v1/verify", handle_verify, ON_REPLAY, .body_limit = DEMO_BODY, .parameters = "game",
     .may_need_key = true, .same_for_all = true, .cors = true},
    {"GET", "/v1/games", handle_list_games, .same_for_all = true, .cors = true},
    {"GET", "/v1/games/{game}/levels/{level}", handle_get_level, ON_REPLAY, .same_for_all = true,
     .cors = true},

    {"GET", "/v1/boards", handle_list_boards, ON_STORE, .parameters = "limit cursor", .cors = true},
    {"GET", "/v1/boards/{board}", handle_get_board, ON_STORE,
     .parameters = "limit cursor around player... name", .cors = true},
    {"PUT", "/v1/boards/{board}", handle_put_definition, ON_STORE, ROLE_ADMIN, JSON_BODY},
    {"PATCH", "/v1/boards/{board}", handle_patch_definition, ON_STORE, ROLE_ADMIN, JSON_BODY},
    {"DELETE", "/v1/boards/{board}", handle_remove_definition, ON_STORE, ROLE_ADMIN, JSON_BODY},
    {"POST", "/v1/boards/{board}/tickets", handle_issue_ticket, ON_STORE, .body_limit = JSON_BODY,
     .cors = true},
    {"POST", "/v1/boards/{board}/runs", handle_submit_run, ON_LOOP, .body_limit = DEMO_BODY,
     .parameters = "player", .takes_runs = true, .takes_tickets = true, .cors = true},

    {"GET", "/v1/series", handle_list_series, ON_STORE, .parameters = "limit cursor", .cors = true},
    {"GET", "/v1/series/{series}", handle_get_series, ON_STORE, .cors = true},
    {"PUT", "/v1/series/{series}", handle_put_definition, ON_STORE, ROLE_ADMIN, JSON_BODY},
    {"PATCH", "/v1/series/{series}", handle_patch_definition, ON_STORE, ROLE_ADMIN, JSON_BODY},
    {"DELETE", "/v1/series/{series}", handle_remove_definition, ON_STORE, ROLE_ADMIN, JSON_BODY},
    {"POST", "/v1/series/{series}/editions", handle_move_edition, ON_STORE, ROLE_ADMIN, JSON_BODY},
    {"POST", "/v1/series/{series}/tickets", handle_issue_ticket, ON_STORE, .body_limit = JSON_BODY,
     .cors = true},
    {"POST", "/v1/series/{series}/runs", handle_submit_run, ON_LOOP, .body_limit = DEMO_BODY,
     .parameters = "player", .takes_runs = true, .takes_tickets = true, .cors = true},

    {"GET", "/v1/runs", handle_list_runs, ON_STORE, ROLE_MODERATOR,
     .parameters = "limit cursor board player verdict platform buildStamp standing order"},
    {"GET", "/v1/runs/{id}", handle_get_run, ON_STORE, .takes_tickets = true, .cors = true},
    {"GET", "/v1/runs/{id}/demo", handle_get_demo, ON_STORE, .takes_tickets = true, .cors = true},
    {"GET", "/v1/runs/{id}/comparison", handle_get_comparison, ON_REPLAY, ROLE_MODERATOR,
     .parameters = "with"},
    {"PUT", "/v1/runs/{id}/snapshot", handle_put_snapshot, ON_STORE, .body_limit = SNAPSHOT_BODY,
     .parameters = "step source", .takes_tickets = true, .cors = true},
    {"GET", "/v1/runs/{id}/explanation", handle_get_explanation, ON_STORE, ROLE_MODERATOR},
    {"GET", "/v1/desyncs", handle_list_desyncs, ON_STORE, ROLE_MODERATOR,
     .parameters = "game limit"},
    {"PUT", "/v1/runs/{id}/standing", handle_set_standing, ON_STORE, ROLE_MODERATOR, JSON_BODY,
     .moderates = true},
    {"DELETE", "/v1/runs/{id}", handle_remove_run, ON_STORE, ROLE_ADMIN, JSON_BODY},
    {"GET", "/v1/events", handle_list_events, ON_STORE, ROLE_BACKEND, .parameters = "limit after"},

    {"GET", "/v1/players/{player}/entries", handle_list_entries_of_player, ON_STORE,
     .parameters = "limit cursor", .cors = true},
    {"DELETE", "/v1/players/{player}", handle_erase_player, ON_STORE, ROLE_ADMIN, JSON_BODY},
    {"PUT", "/v1/players/{player}/ban", handle_ban_player, ON_STORE, ROLE_MODERATOR, JSON_BODY,
     .moderates = true},
    {"DELETE", "/v1/players/{player}/ban", handle_unban_player, ON_STORE, ROLE_MODERATOR, JSON_BODY,
     .moderates = true},

    {"POST", "/v1/accounts", handle_create_account, .body_limit = JSON_BODY, .cors = true},
    {"GET", "/v1/me", handle_get_me, ON_STORE, ROLE_ACCOUNT, .cors = true},
    {"PATCH", "/v1/me", handle_rename_me, ON_STORE, ROLE_ACCOUNT, JSON_BODY, .cors = true},
    {"DELETE", "/v1/me", handle_erase_me, ON_STORE, ROLE_ACCOUNT, JSON_BODY, .cors = true},
    {"GET", "/v1/bans", handle_list_bans, ON_STORE, ROLE_MODERATOR, .parameters = "limit cursor",
     .moderates = true},
    {"GET", "/v1/audit", handle_list_audit, ON_STORE, ROLE_MODERATOR,
     .parameters = "limit cursor order", .moderates = true},

    {"GET", "/.well-known/jwks.json", handle_get_key_set, ON_STORE, .cors = true},
    {"POST", "/v1/reload", handle_reload, ON_CATALOG, ROLE_ADMIN, JSON_BODY},
    {"GET", "/healthz", handle_get_health, .unlimited = true},
    {"GET", "/readyz", handle_get_ready, .parameters = "partial", .unlimited = true},
    {"GET", "/metrics", handle_get_metrics, .unlimited = true},
    {"GET", "/openapi.yaml", handle_get_openapi, .cors = true, .unlimited = true},
    {"GET", "/", handle_get_page, .unlimited = true, .serves = page_has_file},
    {0},
};
