/* Signed results: Ed25519 keys in the store, JWTs (RFC 7519, RFC 8037) and their key set. */
#ifndef SERVER_BOARDS_SIGNING_H
#define SERVER_BOARDS_SIGNING_H

#include "server/store/keys.h"

enum {
    SIGNING_KEY_ID_SIZE = 17
};

/* The ID of the key that signs, or NULL if there is none yet. */
const char *signing_current_key(sql *db);

/* Makes a new key the one that signs. Earlier ones lose their secret half and stay in the key set,
 * so that their tokens still check. */
void signing_rotate(sql *db);

/* Writes a JSON object of claims as a signed token. The same claims and key give the same token. */
void signing_write_token(sql *db, buffer *json, const char *key, const buffer *claims);

/* Writes the public keys as a JWK set. */
void signing_write_key_set(sql *db, buffer *json);

#endif
