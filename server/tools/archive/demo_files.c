/* A damaged demo must never be passed over, so a file is only if its name and its content agree
 * that it is something else. */
#include "server/tools/archive/demo_files.h"

#include "proto/base/file.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    HEAD_SIZE = 1024,
    KEPT_ROOM = 1 << 20
};

static const char STANDARD_INPUT[] = "-";

static void add_path(demo_files *files, const char *path, bool named)
{
    if (path_is_folder(path)) {
        files->is_archive = true;
        path_list_add_tree(&files->paths, path);
        return;
    }
    path_list_add(&files->paths, bytes_of(path));
    if (named) {
        path_list_add(&files->named, bytes_of(path));
    }
}

/* Ends each path of a list with a NUL, in place. */
static void split_list(buffer *list)
{
    if (memchr(list->data, '\0', list->size) != NULL) {
        return;
    }
    for (size_t at = 0; at < list->size; at++) {
        if (list->data[at] == '\n' || list->data[at] == '\r') {
            list->data[at] = '\0';
        }
    }
}

static void add_listed(demo_files *files, buffer *list)
{
    static const char mark[] = "\xef\xbb\xbf";
    files->is_archive = true;
    if (list->size == 0) {
        return;
    }
    split_list(list);
    size_t at = strncmp(list->data, mark, strlen(mark)) == 0 ? strlen(mark) : 0;
    for (; at < list->size; at += strlen(list->data + at) + 1) {
        if (list->data[at] != '\0') {
            add_path(files, list->data + at, false);
        }
    }
}

static bool is_list_of_paths(const buffer *text)
{
    if (text->size == 0 || demo_could_begin(buffer_bytes(text))) {
        return false;
    }
    char first[FILENAME_MAX];
    snprintf(first, sizeof first, "%.*s", (int)strcspn(text->data, "\r\n"), text->data);
    return access(first, F_OK) == 0;
}

void demo_files_add(demo_files *files, const char *path, size_t size_limit)
{
    if (strcmp(path, STANDARD_INPUT) != 0) {
        add_path(files, path, true);
    } else if (file_read(path, size_limit, &files->piped, &files->piped_refusal) &&
               is_list_of_paths(&files->piped)) {
        add_listed(files, &files->piped);
        buffer_free(&files->piped);
    } else {
        path_list_add(&files->paths, bytes_of(path));
        path_list_add(&files->named, bytes_of(path));
    }
}

bool demo_files_add_list(demo_files *files, const char *list_path, reason *why)
{
    buffer list = {0};
    bool read = file_read(list_path, SIZE_MAX / 2, &list, why);
    if (read) {
        add_listed(files, &list);
    }
    buffer_free(&list);
    return read;
}

/* By its path alone, so a file's shard stays the same while others come and go. */
typedef struct shard {
    uint64_t index;
    uint64_t count;
} shard;

static bool is_in_shard(const char *path, const void *context)
{
    const shard *part = context;
    return XXH3_64bits(path, strlen(path)) % part->count == part->index;
}

bool demo_files_settle(demo_files *files, uint64_t index, uint64_t count, reason *why)
{
    path_list_keep(&files->paths, is_in_shard, &(shard){index, count});
    path_list_sort(&files->paths);
    path_list_sort(&files->named);
    return (!path_list_failed(&files->paths) && !path_list_failed(&files->named)) ||
           refuse_out_of_memory(why);
}

static bool ends_with_any(const char *path, const char *const *endings)
{
    while (*endings != NULL && !path_ends_with(path, *endings)) {
        endings++;
    }
    return *endings != NULL;
}

static bool must_be_judged(const demo_files *files, const char *path)
{
    static const char *const marks[] = {".demo.json",    ".demo.zst",      ".demo.gz", ".demo",
                                        ".demo.json.gz", ".demo.json.zst", ".f3drun",  NULL};
    size_t unused = 0;
    return ends_with_any(path, marks) || path_list_find(&files->named, path, &unused);
}

static bool is_worth_reading(const char *path)
{
    static const char *const reports[] = {".jsonl", ".ndjson", ".tar.gz", ".tar.zst", NULL};
    static const char *const usual[] = {".json", ".zst", ".gz", NULL};
    if (ends_with_any(path, reports) || ends_with_any(path, usual)) {
        return !ends_with_any(path, reports);
    }
    FILE *file = fopen(path, "re");
    if (file == NULL) {
        return true;
    }
    char head[HEAD_SIZE];
    size_t size = fread(head, 1, sizeof head, file);
    bool worth = ferror(file) || demo_could_begin((bytes){head, size});
    fclose(file);
    return worth;
}

bool demo_files_verify(const demo_files *files, size_t index, verifier *judge,
                       const verify_options *options, buffer *room, verdict *judged)
{
    const char *path = path_list_at(&files->paths, index);
    size_t limit = verifier_settings_of(judge)->limits.upload_size;
    bool must = must_be_judged(files, path);
    bool is_piped = strcmp(path, STANDARD_INPUT) == 0;
    *judged = (verdict){0};
    if (!must && !is_worth_reading(path)) {
        return false;
    }
    if (room->capacity > KEPT_ROOM) {
        buffer_free(room);
    }
    buffer_clear(room);
    if (is_piped && files->piped_refusal.code != REASON_NONE) {
        verdict_refuse(judged, &files->piped_refusal);
    } else if (is_piped || file_read(path, limit, room, &judged->reason)) {
        verify_demo(judge, buffer_bytes(is_piped ? &files->piped : room), options, judged);
    } else {
        verdict_refuse(judged, &judged->reason);
    }
    return must || !judged->foreign;
}

void demo_files_free(demo_files *files)
{
    path_list_free(&files->paths);
    path_list_free(&files->named);
    buffer_free(&files->piped);
}
