/* The forms that a report takes. */
#ifndef SERVER_TOOLS_ARCHIVE_FORMATS_H
#define SERVER_TOOLS_ARCHIVE_FORMATS_H

#include "server/tools/archive/entry.h"

/* An entry as it is listed. */
typedef struct listing {
    entry item;
    bool has_baseline;     /* a baseline is in use */
    const entry *baseline; /* what that says of the file; NULL if it is new */
    file_change change;    /* since the baseline. A file that is gone has no verdict in `item` */
    bool is_finding;       /* it fails a regression suite */
    bool in_full;          /* there are few files, so a person wants the details */
} listing;

typedef struct listing_counts {
    size_t listed;
    size_t failures;
    size_t errors;
    bool is_incomplete; /* the run did not reach the end of the archive */
} listing_counts;

/* Each function appends whole lines. `begin` and `end` may be NULL. */
typedef struct report_format {
    const char *name;
    const char *ending; /* of a file's name */
    bool counts_first;  /* `begin` needs the final counts, so the rest has to be held back */
    void (*begin)(buffer *out, const listing_counts *counts);
    void (*list)(buffer *out, const listing *row, buffer *scratch);
    const char *end;
    bool is_resumable;
} report_format;

/* "text", "json", "csv" or "junit"; NULL if it is none of them. */
const report_format *report_format_named(const char *name);

/* By the ending of `path`; JSON Lines if that says nothing. */
const report_format *report_format_for(const char *path);

#endif
