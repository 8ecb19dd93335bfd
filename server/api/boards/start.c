/* Opens and closes the store and what works on it, and does the boards' upkeep. */
#include "server/api/boards/start.h"

#include "server/api/boards/pending.h"
#include "server/api/boards/waiting.h"
#include "server/boards/expiry.h"
#include "server/boards/signing.h"
#include "server/store/secrets.h"
#include "server/support/log.h"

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

bool boards_start(api_service *service, const cli_arguments *arguments)
{
    if (has_no_store(arguments)) {
        return true;
    }
    service->store = cli_open_store(arguments, true);
    if (!service->store) {
        return false;
    }
    sql *db = store_write(service->store, KEYS_SCOPE);
    if (!signing_current_key(db)) {
        signing_rotate(db);
    }
    reason why;
    if (!store_end(db, &why)) {
        cli_fail("--store (RUNPROOF_STORE): %s", why.message);
        return false;
    }
    service->pending = pending_open(service);
    service->waiting = waiting_open();
    if (!service->pending || !service->waiting) {
        cli_fail("out of memory");
        return false;
    }
    return true;
}

void boards_tick(api_service *service)
{
    reason why;
    if (!store_is_ready(service->store, &why) || !pending_tick(service->pending, &why) ||
        !expiry_sweep(service->store, service->settings.keep_unranked_ms, &why)) {
        log_message(LOG_ERROR, "the store failed: %s", why.message);
    }
    store_tidy(service->store);
}

void boards_stop(api_service *service)
{
    waiting_close(service->waiting);
    pending_close(service->pending);
    store_close(service->store);
}
