/* What the boards keep while the service runs. Everything that lasts is in the store. */
#ifndef SERVER_API_BOARDS_STATE_H
#define SERVER_API_BOARDS_STATE_H

#include "server/api/service.h"
#include "server/store/secrets.h"
#include "server/store/store.h"

typedef struct boards_state {
    http_service *service;
    store *store; /* NULL with --store none */
    struct pending_runs *pending;
    struct waiting_room *waiting;

    bool has_admin_key;
    secret_hash admin_key;

    int64_t answer_wait_ms;
    int64_t lease_ms;
    int64_t ticket_lifetime_ms;
    int64_t token_lifetime_ms;
    int64_t keep_unranked_ms;
} boards_state;

#endif
