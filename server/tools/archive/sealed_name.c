/* A '!' parts a bundle from its member, and so becomes a folder's end. */
#include "server/tools/archive/sealed_name.h"

#include "proto/base/utf8.h"

#include <ctype.h>
#include <string.h>

static void append_part(buffer *out, bytes part)
{
    buffer_append_text(out, "/");
    for (size_t at = 0; at < part.size; at++) {
        bool is_unsafe = iscntrl((unsigned char)part.data[at]) || (at == 0 && part.data[at] == '.');
        buffer_append(out, is_unsafe ? "_" : &part.data[at], 1);
    }
    if (part.size == 0) {
        buffer_append_text(out, "_");
    }
}

void sealed_name_append(buffer *out, const char *path)
{
    for (size_t size; size = strcspn(path, "/!"), path[size] != '\0'; path += size + 1) {
        if (size > 0 && !bytes_equal((bytes){path, size}, ".")) {
            append_part(out, utf8_cut((bytes){path, size}, SEALED_LONGEST_PART));
        }
    }
    const char *ending = strrchr(path, '.');
    bytes stem = {path, ending != NULL ? (size_t)(ending - path) : strlen(path)};
    append_part(out, utf8_cut(stem, SEALED_LONGEST_PART));
}
