/* A report being written, an entry at a time. */
#ifndef SERVER_TOOLS_ARCHIVE_REPORT_H
#define SERVER_TOOLS_ARCHIVE_REPORT_H

#include "server/support/command.h"
#include "server/tools/archive/draft.h"
#include "server/tools/archive/formats.h"
#include "server/tools/archive/progress.h"

#include <stdio.h>

/* Starts as {0}, which takes entries and writes nothing. */
typedef struct report {
    const report_format *format;
    const char *name;
    FILE *out;
    draft pending; /* what `out` is, if it must not take the file's place before it is whole */
    FILE *held;    /* a temporary file, for a format that gives its counts first */
    progress *bar; /* one that shares its terminal, or NULL */
    listing_counts counts;
    buffer text;
    buffer scratch;
} report;

/* `path` is "-" for standard output. A file that is there stays until the report is whole. Call
 * report_close whatever the outcome. */
bool report_open(report *output, const char *path, const report_format *format, reason *why);

/* Has the bar step aside for each line, if the report goes to a terminal. */
void report_share_terminal(report *output, progress *bar);

/* The exit code of a run that had come to `so_far`, and now lists this. */
exit_code listing_exit_code(const listing *row, exit_code so_far);

/* The entry has left this process when this returns, unless the format holds it back. */
bool report_list(report *output, const listing *row, reason *why);

bool report_close(report *output, bool is_whole, reason *why);

#endif
