/* Keeps the store's record of when the service could take no runs, and of the uploads that this
 * replica turned away. Every function is safe from any thread. */
#ifndef SERVER_API_BOARDS_UPTIME_H
#define SERVER_API_BOARDS_UPTIME_H

#include "server/api/service.h"

typedef struct uptime uptime;

/* Returns NULL on failure. */
uptime *uptime_open(api_service *service);
void uptime_close(uptime *record);

/* Notes that a ticket's upload was turned away, `waited_ms` after it arrived. Does not block. */
void uptime_note_turned_away(uptime *record, const char *ticket_text, int64_t waited_ms);

/* Gives a sign of life, and stores what the store does not know yet. Call it about once a second.
 */
bool uptime_tick(uptime *record, reason *why);

/* The same, but only if there is something that the store does not know. Call it before taking a
 * run in, which may be the first thing to happen after an outage. */
bool uptime_catch_up(uptime *record, reason *why);

#endif
