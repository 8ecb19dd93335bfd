/* Signs tokens with the store's newest key, which is read each time so that replicas agree. */
#include "server/boards/signing.h"

#include "proto/json/write.h"
#include "server/boards/secrets.h"

#include <sodium.h>

static const sql_value *current_key(sql *db)
{
    const char *newest = "SELECT id, secret_key FROM signing_keys ORDER BY number DESC LIMIT 1";
    return sql_row(sql_query(db, newest, NULL, 0), 0);
}

const char *signing_current_key(sql *db)
{
    const sql_value *key = current_key(db);
    return key ? key[0].data : NULL;
}

void signing_rotate(sql *db)
{
    char id[SIGNING_KEY_ID_SIZE];
    unsigned char public_key[crypto_sign_ed25519_PUBLICKEYBYTES];
    unsigned char secret_key[crypto_sign_ed25519_SECRETKEYBYTES];
    secret_generate(id, sizeof id);
    crypto_sign_ed25519_keypair(public_key, secret_key);
    sql_script(db, "UPDATE signing_keys SET secret_key = NULL");
    SQL(db,
        "INSERT INTO signing_keys (id, public_key, secret_key, created_at) VALUES ($1, $2, $3, $4)",
        sql_text(id), sql_blob(public_key, sizeof public_key),
        sql_blob(secret_key, sizeof secret_key), sql_integer(sql_now_ms(db)));
    sodium_memzero(secret_key, sizeof secret_key);
}

bool signing_revoke(sql *db, const char *id)
{
    return SQL_ROW(db,
                   "UPDATE signing_keys SET revoked_at = coalesce(revoked_at, $2)"
                   " WHERE id = $1 AND secret_key IS NULL RETURNING id",
                   sql_text(id), sql_integer(sql_now_ms(db))) != NULL;
}

sql_rows signing_list(sql *db)
{
    return sql_query(
        db,
        "SELECT id, 'signing', CASE WHEN secret_key IS NULL THEN 'earlier'"
        " ELSE 'current' END, created_at, revoked_at FROM signing_keys ORDER BY number",
        NULL, 0);
}

static void append_base64url(buffer *out, const void *data, size_t size)
{
    const int variant = sodium_base64_VARIANT_URLSAFE_NO_PADDING;
    size_t room = sodium_base64_encoded_len(size, variant); /* with a NUL */
    char *text = buffer_reserve(out, room);
    if (text) {
        sodium_bin2base64(text, room, data, size, variant);
        buffer_commit(out, room - 1);
    }
}

void signing_write_token(sql *db, buffer *json, const char *key, const buffer *claims)
{
    const sql_value *signer = current_key(db);
    if (!signer || signer[1].size != crypto_sign_ed25519_SECRETKEYBYTES) {
        sql_fail(db, "there is no signing key; run `runproof keys rotate`");
        return;
    }
    buffer header = {0};
    json_begin_object(&header, NULL);
    json_write_text(&header, "alg", "EdDSA");
    json_write_text(&header, "typ", "JWT");
    json_write_text(&header, "kid", signer[0].data);
    json_end_object(&header);

    buffer token = {0};
    append_base64url(&token, header.data, header.size);
    buffer_append_text(&token, ".");
    append_base64url(&token, claims->data, claims->size);
    if (header.failed || claims->failed || token.failed) {
        sql_fail(db, "out of memory");
    } else {
        unsigned char signature[crypto_sign_ed25519_BYTES];
        crypto_sign_ed25519_detached(signature, NULL, (const unsigned char *)token.data, token.size,
                                     (const unsigned char *)signer[1].data);
        buffer_append_text(&token, ".");
        append_base64url(&token, signature, sizeof signature);
        json_write_text(json, key, sql_buffer(db, &token).data);
    }
    buffer_free(&token);
    buffer_free(&header);
}

void signing_write_key_set(sql *db, buffer *json)
{
    sql_rows keys = sql_query(
        db, "SELECT id, public_key FROM signing_keys WHERE revoked_at IS NULL ORDER BY number DESC",
        NULL, 0);
    buffer encoded = {0};
    json_begin_object(json, NULL);
    json_begin_array(json, "keys");
    for (size_t i = 0; i < keys.count; i++) {
        const sql_value *key = sql_row(keys, i);
        buffer_clear(&encoded);
        append_base64url(&encoded, key[1].data, key[1].size);
        json_begin_object(json, NULL);
        json_write_text(json, "kty", "OKP");
        json_write_text(json, "crv", "Ed25519");
        json_write_text(json, "alg", "EdDSA");
        json_write_text(json, "use", "sig");
        json_write_text(json, "kid", key[0].data);
        json_write_text(json, "x", sql_buffer(db, &encoded).data);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
    buffer_free(&encoded);
}
