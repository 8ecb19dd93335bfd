/* The table of routes. A row holds a route's whole policy. */
#ifndef SERVER_API_ROUTES_H
#define SERVER_API_ROUTES_H

#include "server/api/exchange.h"

/* As a route's `body_limit`: the limit on a demo as sent. */
#define DEMO_BODY SIZE_MAX

enum {
    SNAPSHOT_BODY = 4 << 20 /* as sent, and also uncompressed */
};

typedef struct api_route {
    const char *method;  /* "GET" also serves HEAD */
    const char *pattern; /* "/v1/boards/{board}/runs"; a parameter is one segment, never empty */
    exchange_handler *handler;
    service_queue queue;
    caller_role needs; /* anyone below gets 401 or 403, and the handler is not called */
    size_t body_limit; /* in bytes; a longer body gets 413 */
    /* The names that it reads in the query, with spaces between, and "..." after one that may
     * repeat. The answer warns of any other. */
    const char *parameters;
    bool moderates;     /* closed to a backend key, which otherwise outranks a moderator's */
    bool takes_runs;    /* a ticket's upload that is turned away here may be excused the delay */
    bool may_need_key;  /* --require-key raises `needs` to a backend key */
    bool takes_tickets; /* elsewhere a ticket is no better than no token */
    bool same_for_all;  /* the answer does not depend on the caller, so it needs no store */
    bool cors;          /* open to the origins that the operator lists */
    bool unlimited;     /* outside the limits on rate and connections; for probes and the page */
    bool (*serves)(const char *path); /* decides in place of `pattern`, which then only names it */
} api_route;

/* Ends with {0}. */
extern const api_route api_routes[];

/* The handlers. Those of the boards are in boards/handlers.h. */

exchange_handler handle_create_account; /* account_routes.c */
exchange_handler handle_get_me;
exchange_handler handle_rename_me;
exchange_handler handle_erase_me;
exchange_handler handle_verify; /* verify_routes.c */
exchange_handler handle_list_games;
exchange_handler handle_put_snapshot; /* desync_routes.c */
exchange_handler handle_get_explanation;
exchange_handler handle_list_desyncs;
exchange_handler handle_get_level;  /* level_route.c */
exchange_handler handle_get_health; /* probes.c */
exchange_handler handle_get_ready;
exchange_handler handle_reload;      /* reload.c */
exchange_handler handle_get_metrics; /* metrics.c */
exchange_handler handle_get_openapi; /* page.c */
exchange_handler handle_get_page;
bool page_has_file(const char *path);

#endif
