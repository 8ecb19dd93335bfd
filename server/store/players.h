/* What the store keeps about a player across all boards. */
#ifndef SERVER_STORE_PLAYERS_H
#define SERVER_STORE_PLAYERS_H

#include "server/store/audit.h"
#include "server/store/secrets.h"

/* A ban is kept by the hash of the name, so that it outlasts an erasure. */
bool bans_include(sql *db, const char *player);
void bans_delete(sql *db, const char *player);

/* Adds or replaces a ban. One of release 1.0.0 has no `author`. */
void bans_put(sql *db, const char *player, const char *normal_form, const audit_author *author);

typedef struct ban {
    secret_hash hash;
    const char
        *player;   /* NULL once they are erased, or if release 1.0.0 left no run to name them */
    int64_t at_ms; /* 0, like the author's members, if release 1.0.0 made it */
    audit_author author;
} ban;

typedef struct ban_list {
    ban *bans;
    size_t count;
} ban_list;

/* Up to `limit` bans whose hashes follow `after`. */
ban_list bans_after(sql *db, const secret_hash *after, int64_t limit);

/* Release 1.0.0 kept no name with a ban. The first call on a store that has such bans gives the
 * players who may be theirs: those with runs and no entry. */
text_list bans_take_candidates(sql *db);

/* Whether any banned name has that normal form. */
bool bans_include_form(sql *db, const char *normal_form);

/* The boards on which the player has a run. */
text_list players_boards(sql *db, const char *player);

/* Deletes every row that names the player, but for their entries and attempts. */
void players_delete(sql *db, const char *player);

/* Up to `limit` players whose accounts have that display name. */
text_list players_named(sql *db, const char *name, int64_t limit);

/* The display name of the player's account, or NULL. */
const char *players_display_name(sql *db, const char *player);

#endif
