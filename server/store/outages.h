/* The table of the times when no run could be taken, or that of one ticket was turned away; and the
 * last moment at which any replica was known to be taking runs. */
#ifndef SERVER_STORE_OUTAGES_H
#define SERVER_STORE_OUTAGES_H

#include "server/store/secrets.h"

typedef struct outage {
    int64_t starts_at_ms;
    int64_t ends_at_ms;
    int64_t grace_ms; /* after its end, for clients to come back */
} outage;

typedef struct outage_list {
    outage *outages;
    size_t count;
} outage_list;

/* The scope of a transaction that changes outages. */
#define OUTAGES_SCOPE "/outages"

/* The service's outages that ended at that moment or later, with those of `ticket_hash` unless it
 * is NULL, by their starts. */
outage_list outages_since(sql *db, const secret_hash *ticket_hash, int64_t moment_ms);

/* Adds an outage of the service, from the last sign of life until now. */
void outages_add_silence(sql *db, int64_t grace_ms);

/* Deletes the service's outages that ended after that moment. */
void outages_delete_after(sql *db, int64_t moment_ms);

/* Adds an outage of one ticket, if that is unused, or lengthens one whose grace it falls in. */
void outages_add_for_ticket(sql *db, const secret_hash *ticket_hash, const outage *added);

/* Whether an outage could cost anyone a run: there is an unused ticket, or a board closes after the
 * last sign of life. */
bool outages_matter(sql *db);

/* Notes that a board closes at that moment. */
void outages_note_close(sql *db, int64_t closes_at_ms);

/* Notes a sign of life. */
void outages_note_alive(sql *db);

#endif
