/* How ranks would move if some runs had other places, worked out without writing to the store. */
#ifndef SERVER_TOOLS_REVERIFY_FORECAST_H
#define SERVER_TOOLS_REVERIFY_FORECAST_H

#include "server/boards/runs.h"
#include "server/store/store.h"

/* Starts as {0}. */
typedef struct forecast {
    buffer moves;
} forecast;

/* Notes that a run would be at `after`, or would not rank if that is NULL. */
void forecast_add(forecast *ahead, sql *db, const stored_run *run, const place *after);

/* A rank of 0 is no entry. */
typedef void forecast_listener(void *data, const char *board_name, const char *player,
                               int64_t before, int64_t after);

/* Tells of every player whose rank would change, whether or not a run of theirs does. */
bool forecast_ranks(forecast *ahead, store *from, forecast_listener *listener, void *data,
                    reason *why);

void forecast_free(forecast *ahead);

#endif
