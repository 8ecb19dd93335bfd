/* Players: their names, bans and entries. A player is only a name that a backend vouches for. */
#ifndef SERVER_BOARDS_PLAYERS_H
#define SERVER_BOARDS_PLAYERS_H

#include "proto/base/reason.h"
#include "proto/base/utf8.h"
#include "server/store/players.h"

enum {
    PLAYER_MOST_CHARACTERS = 128,
    PLAYER_NAME_SIZE = PLAYER_MOST_CHARACTERS * UTF8_LONGEST + 1
};

/* Refuses with `malformed` unless the name is UTF-8 of 1 to 128 code points. It may be NULL. */
bool player_check_name(const char *name, reason *why);

/* Refuses with `forbidden` a name whose normal form is an account's id. */
bool player_check_guest(const char *name, reason *why);

/* Refuses with `banned`. A name that nobody has `vouched` for is also held to the bans in its
 * normal form, and refused with `malformed` if that is blank or a dot. */
bool player_is_welcome(sql *db, const char *player, bool vouched, reason *why);

/* Makes the player's entry their best run on the board, or none if they have none or are banned.
 * Whatever changes either of those calls this, in a transaction whose scope covers the board. */
void player_update_entry(sql *db, const char *board_name, const char *player);

/* These two need the scope STORE_EVERYTHING. Erasing leaves a ban in place. */
void player_set_banned(sql *db, const char *player, bool banned, const audit_author *author);
void player_erase(sql *db, const char *player, bool keeps_attempts);

/* Gives the bans of release 1.0.0 their players' names, as far as runs show them. */
void players_name_old_bans(sql *db);

#endif
