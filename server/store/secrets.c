/* A secret made here is too random to guess, so a quick hash keeps it as well as a slow one. */
#include "server/store/secrets.h"

#include <sodium.h>
#include <string.h>

bool secrets_start(void)
{
    return sodium_init() >= 0; /* 1 is "started already" */
}

void secret_generate(char *text, size_t size)
{
    unsigned char noise[SECRET_MOST_DIGITS / 2];
    char digits[SECRET_MOST_DIGITS + 1];
    randombytes_buf(noise, sizeof noise);
    sodium_bin2hex(digits, sizeof digits, noise, sizeof noise);
    memcpy(text, digits, size - 1);
    text[size - 1] = '\0';
}

secret_hash secret_hash_of(const char *text)
{
    secret_hash hash;
    crypto_generichash(hash.bytes, sizeof hash.bytes, (const unsigned char *)text, strlen(text),
                       NULL, 0);
    return hash;
}

sql_value sql_hash(const secret_hash *hash)
{
    return sql_blob(hash, SECRET_HASH_SIZE);
}

bool secret_matches(const char *text, const sql_value *hash)
{
    secret_hash computed = secret_hash_of(text);
    return hash->size == SECRET_HASH_SIZE &&
           sodium_memcmp(computed.bytes, hash->data, SECRET_HASH_SIZE) == 0;
}
