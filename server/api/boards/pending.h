/* Stored runs that have no verdict yet. Each has a lease, which the replica that works on it
 * renews. When a lease runs out, any replica takes the run over. Two may so replay the same run;
 * the first verdict to be committed stands. */
#ifndef SERVER_API_BOARDS_PENDING_H
#define SERVER_API_BOARDS_PENDING_H

#include "server/api/exchange.h"
#include "server/boards/submission.h"

typedef struct pending_runs pending_runs;

/* Returns NULL on failure. */
pending_runs *pending_open(api_service *service);

/* After the queues have run dry. NULL is allowed. */
void pending_close(pending_runs *pending);

/* Whether this replica's queue would take the request's run now. If not, it waits in the store. */
bool pending_can_start(const exchange *call, const submission *sent);

/* Whether the store may hold one more such run. Refuses with `busy`. */
bool pending_has_room(const exchange *call, const submission *sent, reason *why);

/* Whether so many of the pending runs are this player's that a wait is of their own making. */
bool pending_is_filled_by(const exchange *call, const submission *sent);

/* Gives a run its lease, in the transaction that stores it. */
void pending_lease(const exchange *call, const submission *sent, int64_t run, bool starts_now);

/* Replays the run that a request has just stored, and answers that with its verdict, or with 202 if
 * this takes long. */
void pending_start(exchange *call, const submission *sent, int64_t run);

/* Renews this replica's leases and takes over those that have run out, or that nobody has had. */
bool pending_tick(pending_runs *pending, reason *why);

#endif
