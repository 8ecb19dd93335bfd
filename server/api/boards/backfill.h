/* Replays the runs that release 1.0.0 ranked, in the background, to give them the fingerprints and
 * sketches by which copies are known now. What is done is in the store, so a restart goes on from
 * there. */
#ifndef SERVER_API_BOARDS_BACKFILL_H
#define SERVER_API_BOARDS_BACKFILL_H

#include "server/api/service.h"

typedef struct backfill backfill;

/* Returns NULL on failure. */
backfill *backfill_open(api_service *service);

/* After the queues have run dry. */
void backfill_close(backfill *work);

/* Queues up to a second's work, if there is any. */
void backfill_tick(backfill *work);

#endif
