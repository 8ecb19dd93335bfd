/* Reads operands, folders, lists and standard input into one sorted list. */
#include "server/tools/archive/demo_paths.h"

#include "proto/base/file.h"
#include "proto/demo/demo.h"
#include "server/support/bundle.h"
#include "server/support/overwrite.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

const cli_option demo_paths_options[] = {
    {"files-from", "FILE", "take the paths that this file lists; - is standard input",
     .repeats = true},
    {"shard", "I/N", "take only part I of N, counting from 0"},
    {"list-skipped", NULL, "name each file that is passed over, with the reason"},
    {0}};

static void add_path(demo_paths *paths, const char *path, bool is_named)
{
    if (path_is_folder(path)) {
        paths->is_archive = true;
        path_list_walk(&paths->files, path, paths->omitted);
        return;
    }
    paths->is_archive |= bundle_has_ending(path);
    path_list_add(&paths->files, bytes_of(path));
    if (is_named) {
        path_list_add(&paths->named, bytes_of(path));
    }
}

/* A list has one path a line, or NULs between its paths. */
static void split_list(bytes text, path_list *listed)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    if (text.size == 0) {
        return;
    }
    const char *line_ends = memchr(text.data, '\0', text.size) != NULL ? "" : "\r\n";
    size_t at = strncmp(text.data, byte_order_mark, 3) == 0 ? 3 : 0;
    for (size_t size; at < text.size; at += size + 1) {
        size = strcspn(text.data + at, line_ends);
        if (size > 0) {
            path_list_add(listed, (bytes){text.data + at, size});
        }
    }
}

static void add_listed(demo_paths *paths, const path_list *listed)
{
    paths->is_archive = true;
    paths->files.text.failed |= path_list_failed(listed);
    for (size_t index = 0; index < path_list_count(listed); index++) {
        add_path(paths, path_list_at(listed, index), false);
    }
}

/* A list is text, and at least one of its paths exists or is named like a demo. */
static bool names_files(const path_list *listed)
{
    bool found = false;
    for (size_t index = 0; index < path_list_count(listed); index++) {
        const char *path = path_list_at(listed, index);
        if (!found && strpbrk(path, "\1\2\3\4\5\6\7\10\16\17\20\32") != NULL) {
            return false;
        }
        found = found || path_has_demo_ending(path) || bundle_has_ending(path) ||
                access(path, F_OK) == 0;
    }
    return found;
}

static bool read_piped(demo_paths *paths, size_t size_limit)
{
    reason *why = &paths->piped_refusal;
    if (!bundle_read_head(STDIN_FILENO, "standard input", &paths->piped, why)) {
        return false;
    }
    paths->piped_is_bundle = bundle_begins(buffer_bytes(&paths->piped));
    return !paths->piped_is_bundle &&
           bundle_read_rest(STDIN_FILENO, "standard input", size_limit, &paths->piped, why);
}

static void add_piped(demo_paths *paths, size_t size_limit)
{
    path_list listed = {0};
    if (read_piped(paths, size_limit) && !demo_could_begin(buffer_bytes(&paths->piped))) {
        split_list(buffer_bytes(&paths->piped), &listed);
    }
    if (names_files(&listed)) {
        add_listed(paths, &listed);
    } else {
        paths->is_archive |= paths->piped_is_bundle;
        path_list_add(&paths->files, bytes_of(STANDARD_INPUT));
        path_list_add(&paths->named, bytes_of(STANDARD_INPUT));
    }
    path_list_free(&listed);
}

static bool add_list(demo_paths *paths, const char *list_path, reason *why)
{
    buffer text = {0};
    path_list listed = {0};
    bool was_read = file_read(list_path, SIZE_MAX / 2, &text, why);
    if (was_read && text.size >= 2 &&
        (memcmp(text.data, "\xff\xfe", 2) == 0 || memcmp(text.data, "\xfe\xff", 2) == 0)) {
        was_read = refuse(why, REASON_MALFORMED, "%s is UTF-16; save it as UTF-8", list_path);
    }
    if (was_read) {
        split_list(buffer_bytes(&text), &listed);
        add_listed(paths, &listed);
    }
    path_list_free(&listed);
    buffer_free(&text);
    return was_read;
}

static bool read_shard(const char *text, demo_paths *paths, reason *why)
{
    static const char digits[] = "0123456789";
    paths->shard_count = 1;
    if (text == NULL) {
        return true;
    }
    size_t slash = strspn(text, digits);
    if (slash > 0 && text[slash] == '/' &&
        text[slash + 1 + strspn(text + slash + 1, digits)] == '\0') {
        paths->shard = strtoull(text, NULL, 10);
        paths->shard_count = strtoull(text + slash + 1, NULL, 10);
        if (paths->shard < paths->shard_count) {
            return true;
        }
    }
    return refuse(why, REASON_MALFORMED,
                  "--shard: expected I/N with I from 0 to N-1, such as 0/3, not \"%s\"", text);
}

static int count_standard_inputs(const cli_arguments *arguments)
{
    int count = 0;
    const char *path;
    for (int index = 0; (path = cli_operand(arguments, index)) != NULL; index++) {
        count += strcmp(path, STANDARD_INPUT) == 0;
    }
    for (int index = 0; (path = cli_text_at(arguments, "files-from", index)) != NULL; index++) {
        count += strcmp(path, STANDARD_INPUT) == 0;
    }
    return count;
}

static bool sort_all(demo_paths *paths, reason *why)
{
    path_list_sort(&paths->files);
    path_list_sort(&paths->named);
    bool failed = path_list_failed(&paths->files) || path_list_failed(&paths->named);
    for (int cause = 0; cause < WALK_OMISSION_COUNT; cause++) {
        path_list_sort(&paths->omitted[cause]);
        failed |= path_list_failed(&paths->omitted[cause]);
    }
    return !failed || refuse_out_of_memory(why);
}

bool demo_paths_gather(demo_paths *paths, const cli_arguments *arguments, size_t size_limit,
                       reason *why)
{
    if (cli_text(arguments, "files-from") == NULL && cli_operand_count(arguments) == 0) {
        return refuse(why, REASON_MALFORMED, "name a file, a folder, a bundle or -; see --help");
    }
    if (count_standard_inputs(arguments) > 1) {
        return refuse(why, REASON_MALFORMED, "- is given twice, but can be read only once");
    }
    if (!read_shard(cli_text(arguments, "shard"), paths, why)) {
        return false;
    }
    const char *path;
    for (int index = 0; (path = cli_operand(arguments, index)) != NULL; index++) {
        if (strcmp(path, STANDARD_INPUT) == 0) {
            add_piped(paths, size_limit);
        } else {
            add_path(paths, path, true);
        }
    }
    for (int index = 0; (path = cli_text_at(arguments, "files-from", index)) != NULL; index++) {
        if (!add_list(paths, path, why)) {
            return false;
        }
    }
    return sort_all(paths, why);
}

bool demo_paths_in_shard(const demo_paths *paths, const char *path)
{
    return XXH3_64bits(path, strlen(path)) % paths->shard_count == paths->shard;
}

void demo_paths_free(demo_paths *paths)
{
    path_list_free(&paths->files);
    path_list_free(&paths->named);
    for (int cause = 0; cause < WALK_OMISSION_COUNT; cause++) {
        path_list_free(&paths->omitted[cause]);
    }
    buffer_free(&paths->piped);
}
