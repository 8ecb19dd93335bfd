/* Stored runs that have no verdict yet. Each has a lease, which the replica that works on it
 * renews. When a lease runs out, any replica takes the run over. Two may so replay the same run;
 * the first verdict to be committed stands. */
#ifndef SERVER_API_BOARDS_PENDING_H
#define SERVER_API_BOARDS_PENDING_H

#include "server/api/exchange.h"

typedef struct pending_runs pending_runs;

/* Returns NULL on failure. */
pending_runs *pending_open(api_service *service);

/* After the queues have run dry. NULL is allowed. */
void pending_close(pending_runs *pending);

/* Gives a run its lease, in the transaction that adds it. */
void pending_lease(pending_runs *pending, sql *db, int64_t run);

/* Replays the run that a request has just stored, and answers that with its verdict, or with 202 if
 * this takes long. */
void pending_start(exchange *call, int64_t run, const char *board_name, const char *game);

/* Renews this replica's leases and takes over those that have run out. */
bool pending_tick(pending_runs *pending, reason *why);

#endif
