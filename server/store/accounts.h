/* The tables of accounts and of their secrets, which are known by their hashes. */
#ifndef SERVER_STORE_ACCOUNTS_H
#define SERVER_STORE_ACCOUNTS_H

#include "server/store/secrets.h"

typedef struct account {
    const char *player; /* the id, which never changes */
    const char *name;   /* for display; need not be unique */
    int64_t created_at_ms;
} account;

/* Returns false if there is none. */
bool accounts_find(sql *db, const char *player, account *out);

void accounts_insert(sql *db, const char *player, const char *name);
void accounts_rename(sql *db, const char *player, const char *name);

/* Adds a secret, and deletes the account's oldest so that at most `most` are left. */
void account_secrets_insert(sql *db, const char *player, const secret_hash *hash, int64_t most);

/* Whose secret it is, or NULL. */
const char *account_secrets_find(sql *db, const secret_hash *hash);

#endif
