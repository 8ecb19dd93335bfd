/* Finds a repeated key: by pairs in a small object, through a table of hashes in a large one. */
#include "proto/json/keys.h"

#include "proto/json/text.h"

enum {
    MOST_COMPARED_BY_PAIRS = 6
};

static json_characters letters_at(const json_keys *keys, uint32_t offset)
{
    return (json_characters){keys->text.data + offset + 1, keys->text.data + keys->text.size};
}

static bool same_key(const json_keys *keys, uint32_t first, uint32_t second)
{
    json_characters a = letters_at(keys, first);
    json_characters b = letters_at(keys, second);
    for (;;) {
        char letter = json_next_character(&a);
        if (letter != json_next_character(&b)) {
            return false;
        }
        if (letter == '\0') {
            return true;
        }
    }
}

static bool repeats_earlier(const json_keys *keys, const uint32_t *offsets, size_t index)
{
    for (size_t i = 0; i < index; i++) {
        if (same_key(keys, offsets[i], offsets[index])) {
            return true;
        }
    }
    return false;
}

static uint64_t mix(uint64_t hash)
{
    hash *= 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

/* The seed is two addresses that the system randomises, so a sender cannot prepare keys that
 * collide. It changes only the time taken, never the answer. */
static uint64_t hash_key(const json_keys *keys, uint32_t offset)
{
    uint64_t hash = mix((uintptr_t)keys) ^ (uintptr_t)keys->table.data;
    json_characters characters = letters_at(keys, offset);
    for (char letter; (letter = json_next_character(&characters));) {
        hash = mix(hash) ^ (uint8_t)letter;
    }
    return mix(mix(hash));
}

/* Half of the hash picks the slot and the other half is stored. Returns whether it was there. */
static bool insert_hash(uint32_t *table, size_t slots, uint64_t hash)
{
    uint32_t tag = (uint32_t)hash | 1;
    size_t slot = (size_t)((hash >> 32) * slots >> 32);
    while (table[slot] != 0 && table[slot] != tag) {
        slot = slot + 1 == slots ? 0 : slot + 1;
    }
    bool was_there = table[slot] == tag;
    table[slot] = tag;
    return was_there;
}

void json_keys_add(json_keys *keys, const char *key)
{
    uint32_t offset = (uint32_t)(key - keys->text.data);
    buffer_append(&keys->offsets, &offset, sizeof offset);
}

bool json_keys_close(json_keys *keys, size_t count, const char **repeated)
{
    if (keys->offsets.failed) {
        return false;
    }
    keys->offsets.size -= count * sizeof(uint32_t);
    const uint32_t *offsets = (const void *)(keys->offsets.data + keys->offsets.size);

    size_t slots = count + count / 2;
    uint32_t *table = NULL;
    if (count > MOST_COMPARED_BY_PAIRS) {
        table = (void *)buffer_reserve(&keys->table, slots * sizeof *table);
        if (!table) {
            return false;
        }
        memset(table, 0, slots * sizeof *table);
    }
    *repeated = NULL;
    for (size_t i = 0; i < count && !*repeated; i++) {
        bool suspect = !table || insert_hash(table, slots, hash_key(keys, offsets[i]));
        if (suspect && repeats_earlier(keys, offsets, i)) {
            *repeated = keys->text.data + offsets[i];
        }
    }
    return true;
}

void json_keys_free(json_keys *keys)
{
    buffer_free(&keys->offsets);
    buffer_free(&keys->table);
}
