/* A JSON Lines report from an earlier run, to resume from or to compare with. It stays on disk; all
 * that is held is where each file's entry begins. */
#ifndef SERVER_TOOLS_ARCHIVE_EARLIER_REPORT_H
#define SERVER_TOOLS_ARCHIVE_EARLIER_REPORT_H

#include "server/support/path_list.h"
#include "server/tools/archive/entry.h"

#include <stdio.h>

typedef struct earlier_report {
    const char *path;
    FILE *file;       /* NULL if there is no such report */
    off_t *places;    /* for each path, one past its entry's offset, or 0 */
    size_t strangers; /* entries of files that are not among the paths */
    char as_version[DEMO_NAME_SIZE];
    bool has_replays; /* and so `as_version`, even if empty, says how it was made */
    char *line;
    size_t line_capacity;
} earlier_report;

/* Reads the report through, against sorted `paths`. With `to_extend` it is made if it is missing,
 * loses a last line that was cut short, and takes more entries. Close it whatever the outcome. */
bool earlier_report_open(earlier_report *report, const char *path, const path_list *paths,
                         bool to_extend, reason *why);

/* Safe from any thread. */
bool earlier_report_has(const earlier_report *report, size_t index);

/* The entry of a path that it has, valid until the next call. */
bool earlier_report_read(earlier_report *report, size_t index, entry *out, reason *why);

bool earlier_report_extend(earlier_report *report, bytes line, reason *why);
void earlier_report_close(earlier_report *report);

#endif
