/* The signature of a delivery, and a record as Discord takes it. */
#include "server/api/webhook.h"

#include "proto/base/base64.h"
#include "proto/json/read.h"
#include "proto/json/write.h"
#include "server/boards/accounts.h"
#include "server/boards/board.h"
#include "server/boards/names.h"
#include "server/boards/players.h"

#include <ctype.h>
#include <sodium.h>
#include <string.h>

#define SECRET_PREFIX "whsec_"
#define ZERO_WIDTH_SPACE "\xe2\x80\x8b"

enum {
    SUPPRESS_EMBEDS = 1 << 2,
    /* Two names, each escaped to three characters a byte at worst, fit Discord's 2,000. */
    SHOWN_NAME_LIMIT = 256
};

bool webhook_read_secret(const char *secret, buffer *key)
{
    bool has_prefix = strncmp(secret, SECRET_PREFIX, strlen(SECRET_PREFIX)) == 0;

    return base64_decode(key, bytes_of(secret + (has_prefix ? strlen(SECRET_PREFIX) : 0))) &&
           key->size > 0;
}

static void add_to_mac(crypto_auth_hmacsha256_state *state, bytes part)
{
    crypto_auth_hmacsha256_update(state, (const unsigned char *)part.data, part.size);
}

void webhook_sign(bytes key, const char *id, const char *timestamp, bytes body,
                  char signature[WEBHOOK_SIGNATURE_SIZE])
{
    crypto_auth_hmacsha256_state state;
    unsigned char mac[crypto_auth_hmacsha256_BYTES];

    crypto_auth_hmacsha256_init(&state, (const unsigned char *)key.data, key.size);
    add_to_mac(&state, bytes_of(id));
    add_to_mac(&state, bytes_of("."));
    add_to_mac(&state, bytes_of(timestamp));
    add_to_mac(&state, bytes_of("."));
    add_to_mac(&state, body);
    crypto_auth_hmacsha256_final(&state, mac);

    size_t version_size = (size_t)snprintf(signature, WEBHOOK_SIGNATURE_SIZE, "v1,");
    sodium_bin2base64(signature + version_size, WEBHOOK_SIGNATURE_SIZE - version_size, mac,
                      sizeof mac, sodium_base64_VARIANT_ORIGINAL);
}

/* Discord shows any punctuation after a backslash as it is. The normal form has no line breaks and
 * nothing that turns the text round. "@everyone" is broken up too, for bots that copy the text. */
static void append_name(buffer *text, sql *db, const char *player)
{
    buffer normal = {0};

    name_append_normal_form(&normal, account_shown_name(db, player));
    bytes name = utf8_cut(buffer_bytes(&normal), SHOWN_NAME_LIMIT);
    for (size_t index = 0; index < name.size; index++) {
        char byte = name.data[index];
        buffer_append_text(text, ispunct((unsigned char)byte) ? "\\" : "");
        buffer_append(text, &byte, 1);
        buffer_append_text(text, byte == '@' ? ZERO_WIDTH_SPACE : "");
    }
    text->failed |= normal.failed;
    buffer_free(&normal);
}

static void write_sentence(buffer *text, sql *db, bytes event)
{
    char board_name[BOARD_NAME_SIZE] = "";
    char player[PLAYER_NAME_SIZE] = "";
    char former[PLAYER_NAME_SIZE] = "";
    bytes value = json_member(event, "value");

    json_read_text(json_member(event, "board"), board_name, sizeof board_name);
    json_read_text(json_member(event, "player"), player, sizeof player);
    json_read_text(json_member(event, "formerHolder"), former, sizeof former);

    buffer_printf(text, "New record on `%s`: ", board_name);
    append_name(text, db, player);
    if (json_type_of(value) == JSON_NUMBER) {
        buffer_printf(text, " with %.*s", (int)value.size, value.data);
    }
    if (former[0] != '\0' && strcmp(former, player) != 0) {
        buffer_append_text(text, ", ahead of ");
        append_name(text, db, former);
    }
}

void webhook_write_discord(buffer *json, sql *db, bytes event)
{
    bool is_record = false;
    buffer text = {0};

    if (!json_read_bool(json_member(event, "record"), &is_record) || !is_record) {
        return;
    }
    write_sentence(&text, db, event);
    json->failed |= text.failed;
    json_begin_object(json, NULL);
    json_write_string(json, "content", buffer_bytes(&text));
    json_write_raw(json, "allowed_mentions", bytes_of("{\"parse\":[]}"));
    json_write_integer(json, "flags", SUPPRESS_EMBEDS);
    json_end_object(json);
    buffer_free(&text);
}
