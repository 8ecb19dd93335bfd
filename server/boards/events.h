/* The feed of every verdict and removal, in the order in which they were committed. */
#ifndef SERVER_BOARDS_EVENTS_H
#define SERVER_BOARDS_EVENTS_H

#include "server/store/events.h"

typedef struct run_event {
    const char *type;
    int64_t run;
    const char *board;
    const char *player;         /* this and the rest may be NULL */
    const char *details;        /* a JSON object whose members join the event */
    const ranking_offer *offer; /* with the next, as for events_insert_ranked */
    bool was_first;
} run_event;

/* Other events wait from here until the transaction ends, so do this last. */
void event_add(sql *db, const run_event *added);

/* Writes an event as the feed shows it. */
void event_write(buffer *json, const stored_event *event);

/* Writes {"events", "next"}: up to `limit` events after the one numbered `after`. */
void events_write(sql *db, buffer *json, int64_t after, int64_t limit);

#endif
