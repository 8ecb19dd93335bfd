/* The tables of tickets, which are known by their hashes, and of the players' attempts. */
#ifndef SERVER_STORE_TICKETS_H
#define SERVER_STORE_TICKETS_H

#include "server/store/secrets.h"

typedef struct ticket {
    secret_hash hash;
    const char *board;
    const char *player;
    uint32_t seed;
    int64_t issued_at_ms;
    int64_t expires_at_ms;
    bool spent; /* on a run that is pending, or whose verdict is not `error` */
} ticket;

void tickets_insert(sql *db, const ticket *issued);

/* Returns false if there is none. */
bool tickets_find(sql *db, const secret_hash *hash, ticket *out);

void tickets_set_spent(sql *db, const secret_hash *hash, bool spent);

/* Whether any unused ticket expired before that moment; deletes up to `limit` that did. */
bool tickets_any_expired(sql *db, int64_t before_ms);
void tickets_delete_expired(sql *db, int64_t before_ms, int64_t limit);

/* Counts an attempt, unless the player has used `most` already. */
bool attempts_take(sql *db, const char *board_name, const char *player, int64_t most);
void attempts_give_back(sql *db, const char *board_name, const char *player);

#endif
