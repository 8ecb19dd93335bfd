/* Opens and closes the store and what works on it, and does the boards' upkeep. */
#include "server/api/boards/start.h"

#include "proto/json/write.h"
#include "server/api/boards/backfill.h"
#include "server/api/boards/pending.h"
#include "server/api/boards/uptime.h"
#include "server/api/boards/waiting.h"
#include "server/api/recent_callers.h"
#include "server/boards/catalog_check.h"
#include "server/boards/expiry.h"
#include "server/boards/players.h"
#include "server/boards/signing.h"
#include "server/store/boards.h"
#include "server/store/outages.h"
#include "server/store/secrets.h"
#include "server/support/log.h"
#include "server/support/timestamp.h"

#include <stdlib.h>
#include <string.h>

const cli_option store_options[] = {
    {"store", "FILE|URL", "a SQLite file or a postgres:// URL", DEFAULT_STORE,
     .from_environment = true},
    {0},
};

static bool has_no_store(const cli_arguments *arguments)
{
    return strcmp(cli_text(arguments, "store"), "none") == 0;
}

exit_code cli_fail_on_store(const cli_arguments *arguments, const reason *why)
{
    const char *location = cli_text(arguments, "store");
    bool may_hold_password = strstr(location, "://") || strchr(location, '=');
    return cli_fail("--store (RUNPROOF_STORE) %s: %s", may_hold_password ? "URL" : location,
                    why->message);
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
        cli_fail_on_store(arguments, &why);
    }
    return opened;
}

static bool read_clock(const char *text, int64_t *now_ms)
{
    buffer json = {0};
    json_write_text(&json, NULL, text);
    bool is_time = !json.failed && timestamp_read(buffer_bytes(&json), now_ms);
    buffer_free(&json);
    if (!is_time) {
        cli_fail("--clock (RUNPROOF_CLOCK) takes a time such as 2030-12-31T23:59:50Z, not \"%s\"",
                 text);
    }
    return is_time;
}

/* Makes the first signing key, and fills in what release 1.0.0 did not store of bans and closes. */
static bool prepare_store(store *opened, reason *why)
{
    sql *db = store_write(opened, KEYS_SCOPE);
    if (!signing_current_key(db)) {
        signing_rotate(db);
    }
    players_name_old_bans(db);
    text_list names = boards_of_series(db, NULL);
    for (size_t i = 0; i < names.count; i++) {
        board settings;
        if (board_load(db, names.texts[i], &settings)) {
            outages_note_close(db, settings.closes_at_ms);
        }
    }
    if (!store_end(db, why)) {
        return false;
    }
    store_scrub(opened); /* in case the service stopped before an erasure's was done */
    return true;
}

bool boards_start(api_service *service, const cli_arguments *arguments)
{
    const char *clock = service->settings.clock;
    int64_t now_ms = 0;
    if (clock && !read_clock(clock, &now_ms)) {
        return false;
    }
    if (has_no_store(arguments)) {
        return true;
    }
    service->store = cli_open_store(arguments, true);
    if (!service->store) {
        return false;
    }
    reason why;
    if ((clock && !store_set_clock(service->store, now_ms, &why)) ||
        !prepare_store(service->store, &why)) {
        cli_fail_on_store(arguments, &why);
        return false;
    }
    service->pending = pending_open(service);
    service->waiting = waiting_open();
    service->uptime = uptime_open(service);
    service->backfill = backfill_open(service);
    service->recent_callers = recent_callers_create();
    if (!service->recent_callers || !service->pending || !service->waiting || !service->uptime ||
        !service->backfill) {
        cli_fail("out of memory");
        return false;
    }
    return true;
}

void boards_upload_turned_away(api_service *service, const char *ticket_text, int64_t waited_ms,
                               bool own_share)
{
    if (service->uptime && !own_share) {
        uptime_note_turned_away(service->uptime, ticket_text, waited_ms);
    }
}

bool boards_find_stranded(api_service *service, verifier *catalog, buffer *names, reason *why)
{
    if (!service->store) {
        return true;
    }
    sql *db = store_read(service->store);
    catalog_find_stranded(db, catalog, names);
    return store_end(db, why);
}

static bool log_stranded_once(api_service *service, reason *why)
{
    if (service->has_checked_boards || !service->warm) {
        return true;
    }
    buffer names = {0};
    service->has_checked_boards = boards_find_stranded(service, service->verifier, &names, why);
    for (size_t at = 0; at < names.size; at += strlen(names.data + at) + 1) {
        log_message(LOG_ERROR, "%s issues no tickets: the catalog lacks its level or its runner",
                    names.data + at);
    }
    buffer_free(&names);
    return service->has_checked_boards;
}

void boards_tick(api_service *service)
{
    const service_settings *settings = &service->settings;
    expiry_settings expiry = {settings->ticket_lifetime_ms, settings->keep_unranked_ms,
                              settings->keep_beaten_ms};
    reason why;
    bool worked = uptime_tick(service->uptime, &why) && store_is_ready(service->store, &why) &&
                  pending_tick(service->pending, &why) &&
                  expiry_sweep(service->store, &expiry, &why) && log_stranded_once(service, &why);
    if (worked) {
        backfill_tick(service->backfill);
    } else {
        log_message(LOG_ERROR, "the store failed: %s", why.message);
    }
    store_tidy(service->store);
}

void boards_stop(api_service *service)
{
    waiting_close(service->waiting);
    pending_close(service->pending);
    uptime_close(service->uptime);
    backfill_close(service->backfill);
    free(service->recent_callers);
    store_close(service->store);
}
