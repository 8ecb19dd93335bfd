/* The table of events, numbered in the order in which they were committed. */
#ifndef SERVER_STORE_EVENTS_H
#define SERVER_STORE_EVENTS_H

#include "server/store/sql.h"

typedef struct stored_event {
    int64_t id;
    const char *body;          /* a JSON object */
    const char *former_holder; /* apart from the body, so that it can be erased; may be NULL */
} stored_event;

typedef struct event_list {
    stored_event *events;
    size_t count;
} event_list;

/* Gives the event, which has no id yet, the next number as the first member of its body. Other
 * events wait from here until the transaction ends. `player`, whose erasure deletes it, may be
 * NULL. */
void events_insert(sql *db, const stored_event *event, const char *player);

event_list events_after(sql *db, int64_t after, int64_t limit);

#endif
