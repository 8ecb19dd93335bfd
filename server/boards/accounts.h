/* Accounts: a player's id that only the bearer of a secret can play under, and a name to show. */
#ifndef SERVER_BOARDS_ACCOUNTS_H
#define SERVER_BOARDS_ACCOUNTS_H

#include "proto/base/reason.h"
#include "server/store/accounts.h"

#define ACCOUNT_SECRET_PREFIX "rpa_"

/* An id is its kind, a colon, and random hex digits or the SteamID. */
#define DEVICE_KIND "device"
#define STEAM_KIND "steam"

enum {
    ACCOUNT_ID_SIZE = 32,
    ACCOUNT_SECRET_SIZE = sizeof ACCOUNT_SECRET_PREFIX + 48,
    ACCOUNT_NAME_MOST_CHARACTERS = 64,
    ACCOUNT_MOST_SECRETS = 16 /* one for each sign-in; a further one ends the oldest */
};

/* Whether an id is of that kind. */
bool account_id_is(const char *player, const char *kind);

void account_make_device_id(char player[ACCOUNT_ID_SIZE]);

/* Appends the normal form of a display name, or refuses it with `malformed`. */
bool account_read_name(const char *typed, buffer *name, reason *why);

/* Makes the account if there is none, gives it `name` unless that is NULL, and adds a secret, which
 * only the caller learns. The transaction's scope must cover the player. */
void account_sign_in(sql *db, const char *player, const char *name,
                     char secret[ACCOUNT_SECRET_SIZE]);

/* What to call a player: their account's name, or else what a guest or a backend gave. */
const char *account_shown_name(sql *db, const char *player);

#endif
