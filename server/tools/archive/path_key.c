/* Only folders are resolved, as two links to one demo are two files of an archive. */
#include "server/tools/archive/path_key.h"

#include "proto/json/write.h"
#include "server/support/bundle.h"
#include "server/support/path_list.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Resolves the deepest folder of `path` that exists, and keeps the rest as it is spelt. */
static void append_resolved(buffer *out, bytes path)
{
    char folder[PATH_MAX];
    char real[PATH_MAX];
    for (size_t size = path.size;; size--) {
        if (size == 0 || (path.data[size - 1] == '/' && size < sizeof folder)) {
            snprintf(folder, sizeof folder, "%.*s", (int)size, path.data);
            if (realpath(size > 0 ? folder : ".", real) != NULL) {
                buffer_printf(out, "%s/%.*s", real, (int)(path.size - size), path.data + size);
                return;
            }
        }
        if (size == 0) {
            buffer_append(out, path.data, path.size);
            return;
        }
    }
}

static bytes shared_part(const path_resolver *resolver, const char *path)
{
    bytes last = buffer_bytes(&resolver->spelt);
    if (last.size > 0 && last.data[last.size - 1] == '!' &&
        strncmp(path, last.data, last.size) == 0) {
        return (bytes){path, last.size};
    }
    size_t bundle_size = bundle_path_size(path);
    return (bytes){path, bundle_size > 0 ? bundle_size + 1 : (size_t)(path_file_name(path) - path)};
}

uint64_t path_key(path_resolver *resolver, const char *path)
{
    bytes shared = shared_part(resolver, path);
    if (resolver->shared_size == 0 || !bytes_same(shared, buffer_bytes(&resolver->spelt))) {
        buffer_clear(&resolver->spelt);
        buffer_append(&resolver->spelt, shared.data, shared.size);
        buffer_clear(&resolver->resolved);
        append_resolved(&resolver->resolved, shared);
        resolver->shared_size = resolver->resolved.size;
    }
    resolver->resolved.size = resolver->shared_size;
    buffer_append_text(&resolver->resolved, path + shared.size);
    return XXH3_64bits(resolver->resolved.data, resolver->resolved.size);
}

static bool share_first_folder(const char *first, const char *second)
{
    size_t size = strcspn(first, "/");
    return first[size] == '/' && size > 0 && strncmp(first, second, size + 1) == 0;
}

bool path_was_spelt_as(path_resolver *resolver, const char *path, const char *earlier)
{
    /* From ./a to ./old/a is a move, though the one ends as the other does. */
    bool is_spelt_alike = share_first_folder(path, earlier);
    path_key(resolver, path);
    while (!is_spelt_alike && (strncmp(earlier, "./", 2) == 0 || strncmp(earlier, "../", 3) == 0)) {
        earlier = strchr(earlier, '/') + 1;
    }
    buffer whole = {0};
    buffer tail = {0};
    json_write_text(&whole, NULL, is_spelt_alike ? path : resolver->resolved.data);
    json_write_text(&tail, NULL, earlier);
    bool fits = !whole.failed && !tail.failed && tail.size <= whole.size;
    if (fits) {
        /* Both are in quotes, so `before` is the character before the tail, or the first quote. */
        const char *before = whole.data + whole.size - tail.size;
        bool starts_a_name = before == whole.data || (*before == '/' && !is_spelt_alike);
        fits = starts_a_name && strcmp(before + 1, tail.data + 1) == 0;
    }
    buffer_free(&whole);
    buffer_free(&tail);
    return fits;
}

void path_resolver_free(path_resolver *resolver)
{
    buffer_free(&resolver->spelt);
    buffer_free(&resolver->resolved);
}
