/* The table of webhooks: how far each has come in the events, and which replica is sending. */
#ifndef SERVER_STORE_WEBHOOKS_H
#define SERVER_STORE_WEBHOOKS_H

#include "server/store/sql.h"

/* The scope of a transaction that changes this table. */
#define WEBHOOKS_SCOPE "/webhooks"

typedef struct webhook_place {
    int64_t delivered; /* the last event that needs no sending any more */
    int64_t newest;    /* the last event that there is */
    bool is_held;      /* by another replica, just now */
} webhook_place;

/* Adds the webhook unless it is known. A new one starts after the newest event. */
void webhooks_insert(sql *db, const char *name);

webhook_place webhooks_find(sql *db, const char *name, const char *holder);

/* Moves the place on to `delivered`, and holds the webhook for `hold_ms` from now. Returns false,
 * and does neither, if another holds it. */
bool webhooks_hold(sql *db, const char *name, const char *holder, int64_t delivered,
                   int64_t hold_ms);

#endif
