/* Random secrets, and the hashes that the store keeps in their place. */
#ifndef SERVER_STORE_SECRETS_H
#define SERVER_STORE_SECRETS_H

#include "server/store/sql.h"

enum {
    SECRET_HASH_SIZE = 32,
    SECRET_MOST_DIGITS = 64
};

typedef struct secret_hash {
    unsigned char bytes[SECRET_HASH_SIZE];
} secret_hash;

/* Starts libsodium. Call it before anything else here, and before signing. */
bool secrets_start(void);

/* Fills `text` with `size` - 1 random hex digits, at most SECRET_MOST_DIGITS, and a NUL. */
void secret_generate(char *text, size_t size);

secret_hash secret_hash_of(const char *text);
sql_value sql_hash(const secret_hash *hash); /* NULL gives null */

/* Whether a cell holds the hash of `text`, in a time that does not tell how nearly. */
bool secret_matches(const char *text, const sql_value *hash);

#endif
