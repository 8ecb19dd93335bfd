/* Bans, attempts and entries follow an account's id as they do any player's name. */
#include "server/boards/accounts.h"

#include "server/boards/names.h"

#include <stdio.h>
#include <string.h>

enum {
    DEVICE_ID_DIGITS = 20
};

bool account_id_is(const char *player, const char *kind)
{
    return strncmp(player, kind, strlen(kind)) == 0 && player[strlen(kind)] == ':';
}

void account_make_device_id(char player[ACCOUNT_ID_SIZE])
{
    char digits[DEVICE_ID_DIGITS + 1];
    secret_generate(digits, sizeof digits);
    snprintf(player, ACCOUNT_ID_SIZE, DEVICE_KIND ":%s", digits);
}

bool account_read_name(const char *typed, buffer *name, reason *why)
{
    name_append_normal_form(name, typed);
    if (name->failed) {
        return refuse_out_of_memory(why);
    }
    if (name->size == 0 || sql_text_length(name->data) > ACCOUNT_NAME_MOST_CHARACTERS) {
        return refuse(why, REASON_MALFORMED, "name must have 1 to %d visible characters",
                      ACCOUNT_NAME_MOST_CHARACTERS);
    }
    return true;
}

void account_sign_in(sql *db, const char *player, const char *name,
                     char secret[ACCOUNT_SECRET_SIZE])
{
    account existing;
    if (!accounts_find(db, player, &existing)) {
        accounts_insert(db, player, name ? name : "Player");
    } else if (name) {
        accounts_rename(db, player, name);
    }
    size_t prefix_size = (size_t)snprintf(secret, ACCOUNT_SECRET_SIZE, ACCOUNT_SECRET_PREFIX);
    secret_generate(secret + prefix_size, ACCOUNT_SECRET_SIZE - prefix_size);
    secret_hash hash = secret_hash_of(secret);
    account_secrets_insert(db, player, &hash, ACCOUNT_MOST_SECRETS);
}

const char *account_shown_name(sql *db, const char *player)
{
    account found;
    return accounts_find(db, player, &found) ? found.name : player;
}
