/* What the store keeps about a player across all boards. */
#ifndef SERVER_STORE_PLAYERS_H
#define SERVER_STORE_PLAYERS_H

#include "server/store/sql.h"

/* A ban is kept by the hash of the name, so that it outlasts an erasure. */
bool bans_include(sql *db, const char *player);
void bans_set(sql *db, const char *player, bool banned);

/* The boards on which the player has a run. */
text_list players_boards(sql *db, const char *player);

/* Deletes every row that names the player, but for their entries. */
void players_delete(sql *db, const char *player);

#endif
