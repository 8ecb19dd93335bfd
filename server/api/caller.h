/* Who is calling: what a request's bearer token shows. */
#ifndef SERVER_API_CALLER_H
#define SERVER_API_CALLER_H

#include "server/api/service.h"
#include "server/boards/api_keys.h"
#include "server/boards/players.h"

typedef struct api_caller {
    caller_role role;
    char key[API_KEY_ID_SIZE];     /* a stored key's id; empty for --admin-key and for no key */
    char player[PLAYER_NAME_SIZE]; /* whose ticket or account it is; else empty */
    bool vouched;                  /* a key, or a ticket that was issued for one */
    /* Stands for the caller wherever callers share something: the key, else the player whom a key
     * vouches for, else the address, since a guest can have any number of names. */
    uint64_t share;
} api_caller;

/* Asks the store, and so blocks. An unknown token is ROLE_ANYONE. Returns false if the store cannot
 * tell. */
bool caller_authenticate(const api_service *service, const char *token, api_caller *caller);

/* The same for an API key, in an open transaction. `caller` starts as {0}. */
void caller_read_key(sql *db, const char *token, api_caller *caller);

/* What a caller of that role holds, such as "an admin key". */
const char *caller_credential(caller_role role);

#endif
