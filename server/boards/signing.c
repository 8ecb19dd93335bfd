/* Signs tokens with the store's newest key, which is read each time so that replicas agree. */
#include "server/boards/signing.h"

#include "proto/json/write.h"

#include <sodium.h>

const char *signing_current_key(sql *db)
{
    return signing_keys_current(db, NULL);
}

void signing_rotate(sql *db)
{
    char id[SIGNING_KEY_ID_SIZE];
    unsigned char public_key[crypto_sign_ed25519_PUBLICKEYBYTES];
    unsigned char secret_key[crypto_sign_ed25519_SECRETKEYBYTES];
    secret_generate(id, sizeof id);
    crypto_sign_ed25519_keypair(public_key, secret_key);
    signing_keys_insert(db, id, (bytes){(const char *)public_key, sizeof public_key},
                        (bytes){(const char *)secret_key, sizeof secret_key});
    sodium_memzero(secret_key, sizeof secret_key);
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
    bytes secret_key = {0};
    const char *signer = signing_keys_current(db, &secret_key);
    if (!signer || secret_key.size != crypto_sign_ed25519_SECRETKEYBYTES) {
        sql_fail(db, "there is no signing key; run `runproof keys rotate`");
        return;
    }
    buffer header = {0};
    json_begin_object(&header, NULL);
    json_write_text(&header, "alg", "EdDSA");
    json_write_text(&header, "typ", "JWT");
    json_write_text(&header, "kid", signer);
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
                                     (const unsigned char *)secret_key.data);
        buffer_append_text(&token, ".");
        append_base64url(&token, signature, sizeof signature);
        json_write_text(json, key, sql_buffer(db, &token).data);
    }
    buffer_free(&token);
    buffer_free(&header);
}

void signing_write_key_set(sql *db, buffer *json)
{
    key_list all = signing_keys_list(db);
    buffer encoded = {0};
    json_begin_object(json, NULL);
    json_begin_array(json, "keys");
    for (size_t i = all.count; i > 0; i--) {
        const stored_key *key = &all.keys[i - 1];
        if (key->revoked_at_ms != 0) {
            continue;
        }
        buffer_clear(&encoded);
        append_base64url(&encoded, key->proof.data, key->proof.size);
        json_begin_object(json, NULL);
        json_write_text(json, "kty", "OKP");
        json_write_text(json, "crv", "Ed25519");
        json_write_text(json, "alg", "EdDSA");
        json_write_text(json, "use", "sig");
        json_write_text(json, "kid", key->id);
        json_write_text(json, "x", sql_buffer(db, &encoded).data);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
    buffer_free(&encoded);
}
