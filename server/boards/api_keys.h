/* API keys. A key reads rpk_ID_SECRET; the store keeps its ID, its role and its hash. */
#ifndef SERVER_BOARDS_API_KEYS_H
#define SERVER_BOARDS_API_KEYS_H

#include "server/store/sql.h"

#define API_KEY_PREFIX "rpk_"

enum {
    API_KEY_ID_SIZE = 13,
    API_KEY_SECRET_SIZE = 49
};

/* What a caller may do. Each role may do what those before it may, except that a backend does not
 * moderate. */
typedef enum caller_role {
    ROLE_ANYONE, /* no token, or one that is not known */
    ROLE_TICKET,
    ROLE_ACCOUNT,
    ROLE_MODERATOR,
    ROLE_BACKEND,
    ROLE_ADMIN
} caller_role;

typedef struct api_key {
    char id[API_KEY_ID_SIZE];
    char text[sizeof API_KEY_PREFIX + API_KEY_ID_SIZE + API_KEY_SECRET_SIZE];
} api_key;

/* The role that "admin", "backend" or "moderator" names; ROLE_ANYONE for any other text. */
caller_role api_key_role_named(const char *name);

/* The key's text is known only to the caller. */
api_key api_key_create(sql *db, const char *role, const char *name);

/* ROLE_ANYONE unless `text` is a key that has not been revoked. */
caller_role api_key_role(sql *db, const char *text);

#endif
