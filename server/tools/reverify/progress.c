/* Whatever follows a file's last whole mark was cut short, and is done again. */
#include "server/tools/reverify/progress.h"

#include "proto/base/file.h"
#include "proto/json/read.h"
#include "proto/json/scan.h"
#include "proto/json/write.h"
#include "server/store/keys.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

bool progress_next_line(bytes *rest, bytes *line)
{
    const char *end = rest->size > 0 ? memchr(rest->data, '\n', rest->size) : NULL;
    if (end) {
        *line = (bytes){rest->data, (size_t)(end - rest->data)};
        *rest = (bytes){end + 1, rest->size - line->size - 1};
    }
    return end != NULL;
}

/* Runs are numbered alike in every store, so the heading names this one by its first signing key.
 */
static bool write_heading(const reverification *work, buffer *lines, reason *why)
{
    sql *db = store_read(work->store);
    const stored_key *first_key = signing_keys_list(db).keys;
    json_begin_object(lines, NULL);
    json_write_text(lines, "format", "runproof.reverify");
    json_write_text(lines, "store", first_key ? first_key->id : NULL);
    json_write_text(lines, "board", work->board);
    json_write_text(lines, "asVersion", work->as_version);
    json_end_object(lines);
    buffer_append_text(lines, "\n");
    return store_end(db, why) && (!lines->failed || refuse_out_of_memory(why));
}

static void write_mark(const reverification *work, buffer *lines)
{
    json_begin_object(lines, NULL);
    json_write_integer(lines, "through", work->through);
    json_write_integer(lines, "replayed", work->replayed);
    json_end_object(lines);
    buffer_append_text(lines, "\n");
}

/* Appends the lines of `rest` up to its last mark. */
static void keep_marked(bytes rest, reverification *work, buffer *lines)
{
    const char *kept = rest.data;
    bytes root;
    reason damage;
    for (bytes line; progress_next_line(&rest, &line) &&
                     json_scan(line, 2 * JSON_DEFAULT_DEPTH, &root, &damage);) {
        if (json_read_integer(json_member(root, "through"), 0, INT64_MAX, &work->through)) {
            json_read_integer(json_member(root, "replayed"), 0, INT64_MAX, &work->replayed);
            buffer_append(lines, kept, (size_t)(rest.data - kept));
            kept = rest.data;
        }
    }
}

/* `lines` holds the heading. */
static bool resume(const char *path, reverification *work, buffer *lines, reason *why)
{
    buffer earlier = {0};
    bool worked = access(path, F_OK) != 0 || file_read(path, SIZE_MAX / 2, &earlier, why);
    if (worked && earlier.size > 0) {
        worked =
            (earlier.size >= lines->size && memcmp(earlier.data, lines->data, lines->size) == 0) ||
            refuse(why, REASON_UNREADABLE,
                   "%s is not the progress of this store, --board and --as-version; name "
                   "another file",
                   path);
    }
    if (worked && earlier.size > 0) {
        keep_marked((bytes){earlier.data + lines->size, earlier.size - lines->size}, work, lines);
    }
    buffer_free(&earlier);
    return worked && (!lines->failed || refuse_out_of_memory(why)) &&
           file_write(path, buffer_bytes(lines), why);
}

static bool append_to_file(const char *path, bytes added, reason *why)
{
    FILE *file = fopen(path, "ae");
    bool was_written = file && fwrite(added.data, 1, added.size, file) == added.size;
    return (file && fclose(file) == 0 && was_written) ||
           refuse(why, REASON_UNREADABLE, "cannot write %s: %s", path, strerror(errno));
}

bool progress_run(const char *path, reverification *work, buffer *lines, reason *why)
{
    if (path && (!write_heading(work, lines, why) || !resume(path, work, lines, why))) {
        return false;
    }
    while (!work->is_done) {
        size_t saved = lines->size;
        if (!reverify_next(work, lines, why)) {
            return false;
        }
        write_mark(work, lines);
        if (lines->failed) {
            return refuse_out_of_memory(why);
        }
        if (path && !append_to_file(path, (bytes){lines->data + saved, lines->size - saved}, why)) {
            return false;
        }
    }
    return true;
}
