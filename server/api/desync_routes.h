/* The routes that tell why runs diverged. */
#ifndef SERVER_API_DESYNC_ROUTES_H
#define SERVER_API_DESYNC_ROUTES_H

#include "server/api/exchange.h"

enum {
    SNAPSHOT_BODY = 4 << 20 /* as sent, and also uncompressed */
};

exchange_handler handle_put_snapshot;
exchange_handler handle_get_explanation;
exchange_handler handle_list_desyncs;

#endif
