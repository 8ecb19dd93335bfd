/* API keys are looked up for every request, so a new or revoked one counts at once on every
 * replica. */
#include "server/boards/api_keys.h"

#include "server/store/keys.h"

#include <stdio.h>
#include <string.h>

caller_role api_key_role_named(const char *name)
{
    if (strcmp(name, "admin") == 0) {
        return ROLE_ADMIN;
    }
    if (strcmp(name, "moderator") == 0) {
        return ROLE_MODERATOR;
    }
    return strcmp(name, "backend") == 0 ? ROLE_BACKEND : ROLE_ANYONE;
}

api_key api_key_create(sql *db, const char *role, const char *name)
{
    char id[API_KEY_ID_SIZE];
    char secret[API_KEY_SECRET_SIZE];
    secret_generate(id, sizeof id);
    secret_generate(secret, sizeof secret);
    api_key key;
    memcpy(key.id, id, sizeof id);
    snprintf(key.text, sizeof key.text, API_KEY_PREFIX "%s_%s", id, secret);
    secret_hash hash = secret_hash_of(key.text);
    api_keys_insert(db, key.id, &hash, role, name);
    return key;
}

caller_role api_key_role(sql *db, const char *text)
{
    char id[API_KEY_ID_SIZE];
    if (sscanf(text, API_KEY_PREFIX "%12[0123456789abcdef]", id) != 1) {
        return ROLE_ANYONE;
    }
    const stored_key *key = api_keys_find(db, id);
    return key && secret_matches(text, &key->proof) ? api_key_role_named(key->role) : ROLE_ANYONE;
}
