/* The tables of API keys and of the keys that sign results. */
#ifndef SERVER_STORE_KEYS_H
#define SERVER_STORE_KEYS_H

#include "server/store/secrets.h"

/* The scope of a transaction that changes keys of either kind. */
#define KEYS_SCOPE "/keys"

/* A key of either kind. A signing key's role is "signing", and its name "current" or "earlier". */
typedef struct stored_key {
    const char *id;
    const char *role;
    const char *name;
    int64_t created_at_ms;
    int64_t revoked_at_ms; /* 0 while it is valid */
    sql_value proof;       /* an API key's hash, or a signing key's public half */
} stored_key;

typedef struct key_list {
    stored_key *keys;
    size_t count;
} key_list;

/* Every key of a kind, oldest first. */
key_list api_keys_list(sql *db);
key_list signing_keys_list(sql *db);

void api_keys_insert(sql *db, const char *id, const secret_hash *hash, const char *role_name,
                     const char *name);

/* NULL unless an API key has that ID and is valid. */
const stored_key *api_keys_find(sql *db, const char *id);

/* Adds the key that signs from now on, and deletes the secret halves of the earlier ones. */
void signing_keys_insert(sql *db, const char *id, bytes public_key, bytes secret_key);

/* The ID of the key that signs, or NULL if there is none yet. `secret_key` may be NULL. */
const char *signing_keys_current(sql *db, bytes *secret_key);

/* Returns false unless the ID is an API key's, or that of a key that no longer signs. */
bool keys_revoke(sql *db, const char *id);

#endif
