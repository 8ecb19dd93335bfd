/* One run of `seal`: each native replay is played, and written as a demo with the digests that its
 * runner gave. */
#ifndef SERVER_TOOLS_ARCHIVE_SEAL_H
#define SERVER_TOOLS_ARCHIVE_SEAL_H

#include "server/tools/archive/report.h"
#include "server/tools/archive/summary.h"

typedef struct seal_batch {
    /* The caller opens and closes these. */
    demo_stream files;
    report output;

    const cli_arguments *arguments; /* whose operands are left off the demos' names */
    const char *folder;
    verify_options options;
    bool lists_skipped;

    summary totals;
    size_t sealed;
    exit_code worst;
    progress bar;
    reason trouble;
} seal_batch;

/* Returns false, with `trouble`, if a demo or the report could not be written. */
bool seal_run(seal_batch *batch);

#endif
