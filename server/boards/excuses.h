/* Our time is not the player's: how much of a run's lateness falls on outages of ours. */
#ifndef SERVER_BOARDS_EXCUSES_H
#define SERVER_BOARDS_EXCUSES_H

#include "server/store/outages.h"

/* The time between a run's earliest possible end and its arrival that is covered by an outage, or
 * by the grace after one. An outage that was over before the run could end excuses nothing. */
int64_t excused_ms(outage_list outages, int64_t earliest_end_ms, int64_t arrived_ms);

/* The same, from the store. `ticket_hash` may be NULL. */
int64_t excuses_find(sql *db, const secret_hash *ticket_hash, int64_t earliest_end_ms,
                     int64_t arrived_ms);

#endif
