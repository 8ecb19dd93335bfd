/* Tokens are looked up for every request, so a new or revoked one counts at once on every replica.
 */
#include "server/api/caller.h"

#include "server/boards/accounts.h"
#include "server/boards/tickets.h"

#include <string.h>

static bool is_admin_key(const api_service *service, const char *token)
{
    const char *key = service->settings.admin_key;
    if (key == NULL || key[0] == '\0') {
        return false;
    }
    secret_hash hash = secret_hash_of(key);
    sql_value stored = sql_hash(&hash);
    return secret_matches(token, &stored);
}

/* A ticket that has done its work earns no priority, though it still shows its own run. */
static void read_ticket(sql *db, const char *token, api_caller *caller)
{
    ticket held;

    if (ticket_find(db, token, &held) && held.state != TICKET_SPENT &&
        sql_now_ms(db) < held.expires_at_ms) {
        caller->role = ROLE_TICKET;
        caller->vouched = held.vouched;
        (void)snprintf(caller->player, sizeof caller->player, "%s", held.player);
    }
}

/* The secrets of a kind of account that has been turned off are not known. */
static void read_account(const api_service *service, sql *db, const char *token, api_caller *caller)
{
    secret_hash hash = secret_hash_of(token);
    const char *player = account_secrets_find(db, &hash);

    if (player == NULL) {
        return;
    }
    const char *kind = account_id_is(player, STEAM_KIND) ? STEAM_KIND : DEVICE_KIND;
    if (settings_have_accounts(&service->settings, kind)) {
        caller->role = ROLE_ACCOUNT;
        (void)snprintf(caller->player, sizeof caller->player, "%s", player);
    }
}

void caller_read_key(sql *db, const char *token, api_caller *caller)
{
    caller->role = api_key_role(db, token);
    if (caller->role != ROLE_ANYONE) {
        caller->vouched = true;
        memcpy(caller->key, token + strlen(API_KEY_PREFIX), sizeof caller->key - 1);
    }
}

static bool has_prefix(const char *token, const char *prefix)
{
    return strncmp(token, prefix, strlen(prefix)) == 0;
}

bool caller_authenticate(const api_service *service, const char *token, api_caller *caller)
{
    reason why;

    *caller = (api_caller){0};
    if (is_admin_key(service, token)) {
        *caller = (api_caller){.role = ROLE_ADMIN, .vouched = true};
        return true;
    }
    if (service->store == NULL) {
        return true;
    }
    sql *db = store_read(service->store);
    if (has_prefix(token, TICKET_PREFIX)) {
        read_ticket(db, token, caller);
    } else if (has_prefix(token, ACCOUNT_SECRET_PREFIX)) {
        read_account(service, db, token, caller);
    } else {
        caller_read_key(db, token, caller);
    }
    return store_end(db, &why);
}

const char *caller_credential(caller_role role)
{
    static const char *const credentials[] = {
        [ROLE_ANYONE] = "nothing",
        [ROLE_TICKET] = "a ticket or a key",
        [ROLE_ACCOUNT] = "an account's secret",
        [ROLE_MODERATOR] = "a moderator key",
        [ROLE_BACKEND] = "a backend key",
        [ROLE_ADMIN] = "an admin key",
    };

    return credentials[role];
}
