/* Makes a text level the same however it was saved, and hashes it. */
#include "kits/c/src/level.h"

#include "kits/c/src/capture.h"
#include "kits/c/src/digest.h"
#include "proto/json/read.h"

#include <stdio.h>

static bool is_text_level(bytes file)
{
    for (size_t i = 0; i < file.size; i++) {
        char byte = file.data[i];
        if ((uint8_t)byte < ' ' && byte != '\t' && byte != '\n' && byte != '\r') {
            return false;
        }
    }
    return true;
}

static size_t copy_text_level(bytes file, char *out)
{
    bool is_marked = file.size >= 3 && memcmp(file.data, "\xef\xbb\xbf", 3) == 0;
    size_t size = 0;
    for (size_t i = is_marked ? 3 : 0; i < file.size; i++) {
        bool is_return = file.data[i] == '\r';
        out[size++] = (char)(is_return ? '\n' : file.data[i]);
        i += is_return && i + 1 < file.size && file.data[i + 1] == '\n';
    }
    return size;
}

bool level_take(hashed_level *level, bytes file, reason *why)
{
    if (file.size > RPK_MAX_FILE) {
        return refuse(why, REASON_TOO_LARGE, "the level is larger than the limit of %d bytes",
                      RPK_MAX_FILE);
    }
    char *start = buffer_reserve(&level->words, file.size + 2 * WORD_SIZE);
    if (!start) {
        return refuse_out_of_memory(why);
    }
    char *content = start + WORD_SIZE;
    uint32_t size = (uint32_t)file.size;
    if (is_text_level(file)) {
        size = (uint32_t)copy_text_level(file, content);
    } else {
        memcpy(content, file.data, size);
    }
    memcpy(start, &size, WORD_SIZE);
    memset(content + size, 0, WORD_SIZE);
    level->content = (bytes){content, size};
    uint64_t hash = digest_words(words_of(&level->words), 1 + words_for_bytes(size));
    snprintf(level->hash, sizeof level->hash, "%016llx", (unsigned long long)hash);
    return true;
}

bool level_has_hash(const hashed_level *level, bytes value)
{
    char hash[sizeof level->hash];
    if (!json_read_text(value, hash, sizeof hash)) {
        return false;
    }
    for (char *digit = hash; *digit; digit++) {
        *digit = (char)(*digit >= 'A' && *digit <= 'F' ? *digit - 'A' + 'a' : *digit);
    }
    return strcmp(hash, level->hash) == 0;
}
