/* A JSON Lines report from an earlier run, to resume from or to compare with. It stays on disk, and
 * a small record of each entry is held. */
#ifndef SERVER_TOOLS_ARCHIVE_EARLIER_REPORT_H
#define SERVER_TOOLS_ARCHIVE_EARLIER_REPORT_H

#include "server/tools/archive/entry.h"
#include "server/tools/archive/path_key.h"

#include <stdio.h>

/* What this run has learnt of an entry's file. */
typedef enum record_state {
    RECORD_UNKNOWN,
    RECORD_PRESENT, /* it is there, but has not been verified in this run */
    RECORD_GONE,
    RECORD_MATCHED,
    RECORD_OUTDATED /* this run has another entry in its place */
} record_state;

typedef struct entry_record {
    content_id content;
    uint64_t path_key;
    off_t offset;
    uint32_t level;        /* from level_key */
    uint32_t movers_tried; /* in the first of each content: how many of them cannot have moved */
    uint8_t state;
    bool is_reusable;
} entry_record;

/* A short form of a `levelHash`, by which to tell one level from another. */
uint32_t level_key(const char *level_hash);

/* Starts as {0}, which is no report, or with the two choices set. */
typedef struct earlier_report {
    bool retries;    /* only a verdict that passed is reusable */
    bool needs_edit; /* a `diverged` is reusable only if it was explained */

    const char *path;
    FILE *file;
    char as_version[DEMO_NAME_SIZE];
    bool has_replays; /* and so `as_version`, even if empty, says how it was made */
    size_t count;
    entry_record *records; /* in the order of the file */
    path_resolver resolver;
    char *line;
    size_t line_capacity;

    /* For report_match.h. */
    entry_record **by_path;
    entry_record **by_content;
    buffer known_bundles;
} earlier_report;

/* Reads the report through. With `to_extend` it is made if it is missing, loses a last line that
 * was cut short, and takes more entries. Close it whatever the outcome. */
bool earlier_report_open(earlier_report *report, const char *path, bool to_extend, reason *why);

/* The entry is valid until the next call on this report. */
bool earlier_report_read(earlier_report *report, const entry_record *record, entry *out,
                         reason *why);

bool earlier_report_extend(earlier_report *report, bytes line, reason *why);

/* Replaces the file with one that lacks the outdated entries. Only closing may follow. */
bool earlier_report_drop_outdated(earlier_report *report, reason *why);

void earlier_report_close(earlier_report *report);

#endif
