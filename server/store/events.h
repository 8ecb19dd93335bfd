/* The table of events, numbered in the order in which they were committed. */
#ifndef SERVER_STORE_EVENTS_H
#define SERVER_STORE_EVENTS_H

#include "server/store/ranking.h"

typedef struct stored_event {
    int64_t id;
    const char *body;          /* a JSON object */
    const char *former_holder; /* apart from the body, so that it can be erased; may be NULL */
} stored_event;

typedef struct event_list {
    stored_event *events;
    size_t count;
} event_list;

/* Gives the body, a JSON object, the next number as its first member. Other events wait from here
 * until the transaction ends. `player`, whose erasure deletes it, may be NULL. */
void events_insert(sql *db, const char *body, const char *player);

/* The same for a run that makes an offer, between storing its verdict and accepting that. The body
 * gains `rank`, `best` and `record`. A run that `was_first` already sets no record. */
void events_insert_ranked(sql *db, const char *body, const ranking_offer *offer, bool was_first);

event_list events_after(sql *db, int64_t after, int64_t limit);

#endif
