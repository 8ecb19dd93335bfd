/* Hashes JSON by what it means rather than by how it is spelled. */
#include "proto/demo/demo.h"
#include "proto/demo/inputs.h"
#include "proto/json/read.h"

#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    NOTHING = 0 /* the hash of null, false, zero, and an object or list with nothing in it */
};

uint64_t hash_combine(uint64_t first, uint64_t second)
{
    unsigned char bits[sizeof first];
    for (size_t index = 0; index < sizeof bits; index++) {
        bits[index] = (unsigned char)(second >> 8 * index);
    }
    return XXH3_64bits_withSeed(bits, sizeof bits, first);
}

static uint64_t hash_string(bytes value)
{
    char text[DEMO_LABEL_SIZE];
    if (memchr(value.data, '\\', value.size) != NULL && json_read_text(value, text, sizeof text)) {
        return XXH3_64bits(text, strlen(text));
    }
    return XXH3_64bits(value.data + 1, value.size - 2);
}

/* Members are summed, so that their order does not count. */
uint64_t hash_json_member(bytes key, bytes value)
{
    uint64_t hash = hash_json(value);
    /* Slot 0 is a choice, whereas any other zero is the same as saying nothing. */
    bool says_something = hash != NOTHING || (json_is_set(value) && json_string_is(key, "slot"));
    return says_something ? hash_combine(hash_string(key), hash) : NOTHING;
}

uint64_t hash_json(bytes value)
{
    uint64_t hash = NOTHING;
    double number = 0;
    json_cursor cursor = json_enter(value);
    switch (json_type_of(value)) {
    case JSON_OBJECT:
        for (bytes key, member; json_next_member(&cursor, &key, &member);) {
            hash += hash_json_member(key, member);
        }
        break;
    case JSON_ARRAY:
        for (bytes item; json_next_item(&cursor, &item);) {
            hash = hash_combine(hash, hash_json(item));
        }
        break;
    case JSON_NUMBER:
        if (json_read_double(value, &number) && number != 0) {
            memcpy(&hash, &number, sizeof hash);
        }
        break;
    case JSON_STRING:
        hash = hash_string(value);
        break;
    default:
        hash = bytes_equal(value, "true");
    }
    return hash;
}
