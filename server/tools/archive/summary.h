/* The counts that end a run over an archive, in memory that does not grow with it. */
#ifndef SERVER_TOOLS_ARCHIVE_SUMMARY_H
#define SERVER_TOOLS_ARCHIVE_SUMMARY_H

#include "server/tools/archive/demo_stream.h"
#include "server/tools/archive/entry.h"
#include "server/tools/archive/progress.h"

enum {
    SUMMARY_NAMES = 256, /* counted apart in each group; the rest are counted together */
    SUMMARY_NAME_SIZE = 96
};

typedef struct summary_count {
    char name[SUMMARY_NAME_SIZE];
    size_t demos;
    size_t unverified;
} summary_count;

typedef struct summary_group {
    size_t size;
    summary_count others;
    summary_count counts[SUMMARY_NAMES];
} summary_group;

/* Starts as {0}. */
typedef struct summary {
    size_t demos;
    size_t kinds[VERDICT_KIND_COUNT];
    size_t skipped[SKIP_CAUSE_COUNT];
    size_t warned;
    size_t edited; /* with an edit that was recovered */
    size_t resumed;
    size_t changed; /* under another version */
    summary_group reasons;
    summary_group edits;
    summary_group levels;
    summary_group platforms;
} summary;

void summary_add(summary *totals, const entry *item);

/* Counts a file that is passed over, and with `is_listed` names it on stderr. */
void summary_add_skipped(summary *totals, const demo_file *file, bool is_listed, progress *bar);

/* Prints the line about skipped files on stderr, if there were any. */
void summary_print_skipped(const summary *totals);

/* Prints all of it on stderr. */
void summary_print(summary *totals, double seconds);

#endif
