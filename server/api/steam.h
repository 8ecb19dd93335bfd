/* Asks Steam whose ticket a game has sent, with ISteamUserAuth/AuthenticateUserTicket. */
#ifndef SERVER_API_STEAM_H
#define SERVER_API_STEAM_H

#include "server/api/settings.h"
#include "server/boards/accounts.h"

enum {
    /* The 2,560 bytes that GetAuthTicketForWebApi gives at most, in hex, and a NUL. */
    STEAM_TICKET_SIZE = 2 * 2560 + 1,
    STEAM_TIMEOUT_MS = 5000
};

/* Gives the account id of the user who holds `ticket`, which is hex digits. Blocks. Refuses with
 * `unauthorized` for a bad ticket, `banned` if the publisher has banned its user on Steam, and
 * `busy` whenever Steam has not said. */
bool steam_identify(const service_settings *settings, const char *ticket,
                    char player[ACCOUNT_ID_SIZE], reason *why);

/* The same from the body of Steam's answer, whose status was 200. */
bool steam_read_answer(bytes body, char player[ACCOUNT_ID_SIZE], reason *why);

#endif
