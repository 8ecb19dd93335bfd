/* One run of `verify`: each file is verified, or taken from a resumed report, then counted and
 * listed. */
#ifndef SERVER_TOOLS_ARCHIVE_BATCH_H
#define SERVER_TOOLS_ARCHIVE_BATCH_H

#include "server/tools/archive/earlier_report.h"
#include "server/tools/archive/report.h"
#include "server/tools/archive/summary.h"

#include <stdatomic.h>

/* How the archive differs from an earlier report. */
typedef struct change_counts {
    size_t files[CHANGE_COUNT];
    size_t not_looked_at;
} change_counts;

typedef struct verify_batch {
    /* The caller opens and closes these. Each report may be left as {0}. */
    demo_stream files;
    earlier_report resumed;
    earlier_report baseline;
    report output;

    verify_options options;
    const char *only_game; /* NULL for all */
    bool lists_skipped;
    bool explains;           /* searches for the edit behind each divergence */
    atomic_bool interrupted; /* once set, nothing more is listed */

    summary totals;
    change_counts since_resumed;
    change_counts since_baseline;
    exit_code worst;
    progress bar;
    reason trouble;
} verify_batch;

/* Returns false, with `trouble`, if a report could not be read or written. */
bool batch_run(verify_batch *batch);

void batch_print_summary(verify_batch *batch);

#endif
