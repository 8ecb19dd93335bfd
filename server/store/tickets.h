/* The tables of tickets, which are known by their hashes, and of the players' attempts. */
#ifndef SERVER_STORE_TICKETS_H
#define SERVER_STORE_TICKETS_H

#include "server/store/secrets.h"

/* These numbers are stored. */
typedef enum ticket_state {
    TICKET_UNUSED,
    TICKET_SPENT,
    TICKET_RETURNED /* its run ended in `error`: it may be used again, and is kept for that */
} ticket_state;

typedef struct ticket {
    secret_hash hash;
    const char *board;
    const char *player;
    uint32_t seed;
    int64_t issued_at_ms;
    int64_t expires_at_ms; /* whatever the board's close, which may move */
    ticket_state state;
    bool vouched; /* it was issued to the bearer of a key */
} ticket;

void tickets_insert(sql *db, const ticket *issued);

/* Returns false if there is none. */
bool tickets_find(sql *db, const secret_hash *hash, ticket *out);

void tickets_set_state(sql *db, const secret_hash *hash, ticket_state state);

/* Release 1.0.0 ended a ticket's life at its board's close. This gives the unused ones that end at
 * `closes_at_ms` their whole `lifetime_ms`. */
void tickets_outlive_close(sql *db, const char *board_name, int64_t closes_at_ms,
                           int64_t lifetime_ms);

/* Whether any unused ticket expired before that moment; deletes up to `limit` that did. One whose
 * upload was turned away is kept for a day more. */
bool tickets_any_expired(sql *db, int64_t before_ms);
void tickets_delete_expired(sql *db, int64_t before_ms, int64_t limit);

/* Counts an attempt, unless the player has used `most` already. */
bool attempts_take(sql *db, const char *board_name, const char *player, int64_t most);
void attempts_give_back(sql *db, const char *board_name, const char *player);

/* Gives every player all their attempts back. */
void attempts_clear(sql *db, const char *board_name);

void attempts_delete(sql *db, const char *player);

#endif
