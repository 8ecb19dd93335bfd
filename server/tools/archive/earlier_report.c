/* Entries may come in any order, so the reports of several shards can be joined with cat. */
#include "server/tools/archive/earlier_report.h"

#include "proto/json/read.h"
#include "proto/json/scan.h"
#include "server/tools/archive/draft.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    ENTRY_DEPTH = 256
};

static bool refuse_access(const earlier_report *report, const char *verb, reason *why)
{
    return refuse(why, REASON_UNREADABLE, "cannot %s %s: %s", verb, report->path, strerror(errno));
}

/* A flaw's message begins with a line and a column, as the scan's do. */
static bool parse(bytes line, entry *out, reason *flaw)
{
    bytes root;
    return json_scan(line, ENTRY_DEPTH, &root, flaw) &&
           (entry_read(root, out) || entry_is_gone(out) ||
            refuse(flaw, REASON_MALFORMED, "1:1: no file and verdict"));
}

/* A kill can leave half an entry at the end. Anything else is not ours to cut off. */
static bool is_cut_entry(bytes line)
{
    size_t shared = line.size < strlen(ENTRY_OPENING) ? line.size : strlen(ENTRY_OPENING);
    return strcspn(line.data, "\r\n") == line.size && memcmp(line.data, ENTRY_OPENING, shared) == 0;
}

/* Finding a file malformed takes no replay, and whether it is listed depends on its name. */
static bool is_reusable(const earlier_report *report, const entry *item)
{
    if (entry_passed(item)) {
        return true;
    }
    if (report->retries) {
        return false;
    }
    if (item->kind == VERDICT_DIVERGED) {
        return !report->needs_edit || item->member[ENTRY_EDIT].data != NULL;
    }
    return !json_string_is(json_member(item->member[ENTRY_REASON], "code"),
                           reason_name(REASON_MALFORMED));
}

uint32_t level_key(const char *level_hash)
{
    return (uint32_t)XXH3_64bits(level_hash, strlen(level_hash));
}

static void add_record(earlier_report *report, const entry *item, off_t offset, buffer *records)
{
    if (entry_is_gone(item)) {
        return;
    }
    buffer path = {0};
    if (entry_read_path(item, &path)) {
        entry_record record = {entry_content(item), path_key(&report->resolver, path.data), offset};
        char level_hash[DEMO_NAME_SIZE] = "";
        json_read_text(item->member[ENTRY_LEVEL_HASH], level_hash, sizeof level_hash);
        record.level = level_key(level_hash);
        record.is_reusable = content_is_known(record.content) && is_reusable(report, item);
        buffer_append(records, &record, sizeof record);
    }
    records->failed |= path.failed;
    buffer_free(&path);
    if (json_is_set(item->member[ENTRY_RESULT])) {
        report->has_replays = true;
        json_read_text(item->member[ENTRY_AS_VERSION], report->as_version,
                       sizeof report->as_version);
    }
}

static bool read_records(earlier_report *report, bool to_extend, buffer *records, reason *why)
{
    off_t offset = 0;
    size_t number = 1;
    for (ssize_t size; (size = getline(&report->line, &report->line_capacity, report->file)) > 0;
         offset += size, number++) {
        bytes line = {report->line, (size_t)size};
        entry item;
        reason flaw;
        if (parse(line, &item, &flaw)) {
            add_record(report, &item, offset, records);
            if (to_extend && line.data[size - 1] != '\n') {
                return earlier_report_extend(report, bytes_of(""), why);
            }
        } else if (is_cut_entry(line)) {
            return !to_extend || ftruncate(fileno(report->file), offset) == 0 ||
                   refuse_access(report, "write", why);
        } else if (strspn(line.data, " \t\r\n") < line.size) {
            return refuse(why, flaw.code,
                          "%s:%zu%s; expected one verdict a line, from `runproof verify --json`",
                          report->path, number, flaw.message + strspn(flaw.message, "0123456789"));
        }
    }
    return feof(report->file) || refuse_access(report, "read", why);
}

/* Entries are read again by their offsets, which a pipe does not have. Closes `pipe`. */
static FILE *copy_to_disk(FILE *pipe)
{
    FILE *copy = tmpfile();
    char chunk[BUFSIZ];
    for (size_t size; copy != NULL && (size = fread(chunk, 1, sizeof chunk, pipe)) > 0;) {
        fwrite(chunk, 1, size, copy);
    }
    if (copy != NULL && (ferror(pipe) || ferror(copy))) {
        fclose(copy);
        copy = NULL;
    }
    fclose(pipe);
    return copy;
}

bool earlier_report_open(earlier_report *report, const char *path, bool to_extend, reason *why)
{
    report->path = path;
    report->file = fopen(path, to_extend ? "a+e" : "re");
    if (report->file != NULL && !to_extend && ftello(report->file) < 0) {
        report->file = copy_to_disk(report->file);
    }
    if (report->file == NULL || fseeko(report->file, 0, SEEK_SET) != 0) {
        return refuse_access(report, "read", why);
    }
    if (to_extend && flock(fileno(report->file), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        return refuse(why, REASON_BUSY, "%s is being extended by another runproof", path);
    }
    buffer records = {0};
    bool was_read = read_records(report, to_extend, &records, why);
    report->records = (entry_record *)(void *)records.data;
    report->count = records.size / sizeof *report->records;
    return was_read && (!records.failed || refuse_out_of_memory(why));
}

bool earlier_report_read(earlier_report *report, const entry_record *record, entry *out,
                         reason *why)
{
    ssize_t size = fseeko(report->file, record->offset, SEEK_SET) == 0
                       ? getline(&report->line, &report->line_capacity, report->file)
                       : -1;
    return (size > 0 && parse((bytes){report->line, (size_t)size}, out, why)) ||
           refuse(why, REASON_UNREADABLE, "%s changed while it was being read", report->path);
}

bool earlier_report_extend(earlier_report *report, bytes line, reason *why)
{
    return (fseeko(report->file, 0, SEEK_END) == 0 &&
            fwrite(line.data, 1, line.size, report->file) == line.size &&
            putc('\n', report->file) != EOF && fflush(report->file) == 0) ||
           refuse_access(report, "write", why);
}

static bool copy_current(earlier_report *report, FILE *copy)
{
    size_t next = 0;
    off_t offset = 0;
    rewind(report->file);
    for (ssize_t size; (size = getline(&report->line, &report->line_capacity, report->file)) > 0;
         offset += size) {
        bool has_record = next < report->count && report->records[next].offset == offset;
        if (!has_record || report->records[next++].state != RECORD_OUTDATED) {
            fwrite(report->line, 1, (size_t)size, copy);
        }
    }
    return feof(report->file);
}

bool earlier_report_drop_outdated(earlier_report *report, reason *why)
{
    size_t first = 0;
    while (first < report->count && report->records[first].state != RECORD_OUTDATED) {
        first++;
    }
    draft copy;
    if (first == report->count || !draft_open(&copy, report->path, why)) {
        return first == report->count;
    }
    bool is_whole = copy_current(report, copy.file) || refuse_access(report, "read", why);
    return draft_close(&copy, is_whole, why) && is_whole;
}

void earlier_report_close(earlier_report *report)
{
    if (report->file != NULL) {
        fclose(report->file);
    }
    free(report->records);
    free(report->by_path);
    free(report->by_content);
    buffer_free(&report->known_bundles);
    path_resolver_free(&report->resolver);
    free(report->line);
}
