/* Tickets, which fix a run's player, board, seed and start time, and the attempts they count as.
 * What changes either needs a transaction whose scope covers the player. */
#ifndef SERVER_BOARDS_TICKETS_H
#define SERVER_BOARDS_TICKETS_H

#include "server/boards/board.h"
#include "server/store/tickets.h"

#define TICKET_PREFIX "rpt_"

enum {
    TICKET_TEXT_SIZE = sizeof TICKET_PREFIX + 48
};

/* Issues a ticket that lasts for `lifetime_ms`. Only the caller learns its `text`. */
ticket ticket_issue(sql *db, const board *settings, const char *player, bool vouched,
                    int64_t lifetime_ms, char text[TICKET_TEXT_SIZE]);

/* Returns false if no ticket has that text. */
bool ticket_find(sql *db, const char *text, ticket *out);

/* Counts one of the player's attempts, if the board limits them. Refuses with `board_closed` if
 * none is left. */
bool attempt_take(sql *db, const board *settings, const char *player, reason *why);

#endif
