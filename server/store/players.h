/* What the store keeps about a player across all boards. */
#ifndef SERVER_STORE_PLAYERS_H
#define SERVER_STORE_PLAYERS_H

#include "server/store/sql.h"

/* A ban is kept by the hash of the name, so that it outlasts an erasure. */
bool bans_include(sql *db, const char *player);
void bans_set(sql *db, const char *player, const char *normal_form, bool banned);

/* Whether any banned name has that normal form. */
bool bans_include_form(sql *db, const char *normal_form);

/* The boards on which the player has a run. */
text_list players_boards(sql *db, const char *player);

/* Deletes every row that names the player, but for their entries and attempts. */
void players_delete(sql *db, const char *player);

/* Up to `limit` players whose accounts have that display name. */
text_list players_named(sql *db, const char *name, int64_t limit);

#endif
