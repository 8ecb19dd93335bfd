/* A file's kind is told by its first bytes, and a damaged demo's by its name. */
#include "server/support/overwrite.h"

#include "proto/base/file.h"
#include "proto/demo/demo.h"
#include "proto/json/read.h"
#include "proto/json/scan.h"
#include "server/support/bundle.h"
#include "server/support/path_list.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum {
    HEAD_SIZE = 32 << 10
};

bool path_has_demo_ending(const char *path)
{
    static const char *const endings[] = {".demo.json",    ".demo.zst",      ".demo.gz", ".demo",
                                          ".demo.json.gz", ".demo.json.zst", ".f3drun",  NULL};
    return path_ends_with_any(path, endings);
}

static bool begins_with(bytes head, const char *text)
{
    return head.size >= strlen(text) && memcmp(head.data, text, strlen(text)) == 0;
}

static bool contains(bytes head, const char *text)
{
    return memmem(head.data, head.size, text, strlen(text)) != NULL;
}

static file_kind kind_of_json(bytes head)
{
    if (begins_with(head, "{\"file\":") || contains(head, "\"runproof.reverify\"")) {
        return FILE_TEXT;
    }
    if (contains(head, "\"runproof.demo\"") || contains(head, "\"f3d.run\"") ||
        contains(head, "\"tape\"")) {
        return FILE_DEMO;
    }
    return contains(head, "\"unranked\"") ? FILE_SNAPSHOT : FILE_LEVEL;
}

static file_kind kind_of(const char *path, bytes head)
{
    if (begins_with(head, "SQLite format 3")) {
        return FILE_STORE;
    }
    if (begins_with(head, "RPLV")) {
        return FILE_COOKED_LEVEL;
    }
    if (bundle_has_ending(path) || bundle_begins(head)) {
        return FILE_BUNDLE;
    }
    if (path_has_demo_ending(path) || compression_of(head) != COMPRESSION_NONE) {
        return FILE_DEMO;
    }
    if (demo_could_begin(head)) {
        return kind_of_json(head);
    }
    return memchr(head.data, '\0', head.size) != NULL ? FILE_BINARY : FILE_TEXT;
}

bool overwrite_check(const char *path, file_kind writing, reason *why)
{
    static const char *const names[] = {[FILE_TEXT] = "a report",
                                        [FILE_DEMO] = "a demo",
                                        [FILE_SNAPSHOT] = "a snapshot",
                                        [FILE_LEVEL] = "a level or other JSON document",
                                        [FILE_COOKED_LEVEL] = "a cooked level",
                                        [FILE_STORE] = "a store",
                                        [FILE_BUNDLE] = "a bundle",
                                        [FILE_BINARY] = "a binary file"};
    static const char *const store_logs[] = {"-wal", "-shm", NULL};
    struct stat status;
    if (strcmp(path, "-") == 0 || stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return true;
    }
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        return refuse(why, REASON_UNREADABLE, "cannot see what %s holds, so it is not replaced: %s",
                      path, strerror(errno));
    }
    char head[HEAD_SIZE];
    size_t size = fread(head, 1, sizeof head, file);
    fclose(file);
    file_kind present = size > 0 ? kind_of(path, (bytes){head, size}) : FILE_TEXT;
    if (path_ends_with_any(path, store_logs)) { /* even an empty one is in use */
        present = FILE_STORE;
    }
    if (present == FILE_TEXT || present == writing) {
        return true;
    }
    return refuse(
        why, REASON_UNREADABLE,
        "%s is %s, and would be overwritten with %s; name another file, or delete it first", path,
        names[present], names[writing]);
}

static bool have_same_keys(bytes object, bytes other)
{
    json_cursor left = json_enter(object);
    json_cursor right = json_enter(other);
    bytes key, other_key, value;
    size_t count = 0;
    for (; json_next_member(&left, &key, &value); count++) {
        if (!json_next_member(&right, &other_key, &value) || key.size != other_key.size ||
            memcmp(key.data, other_key.data, key.size) != 0) {
            return false;
        }
    }
    return count > 0 && !json_next_member(&right, &other_key, &value);
}

bool overwrite_check_snapshot(const char *path, bytes snapshot, reason *why)
{
    if (overwrite_check(path, FILE_SNAPSHOT, why)) {
        return true;
    }
    buffer text = {0};
    bytes present;
    reason ignored;
    bool is_earlier = file_read(path, demo_default_limits.expanded_size, &text, &ignored) &&
                      json_scan(buffer_bytes(&text), JSON_DEFAULT_DEPTH, &present, &ignored) &&
                      have_same_keys(present, snapshot);
    buffer_free(&text);
    return is_earlier;
}
