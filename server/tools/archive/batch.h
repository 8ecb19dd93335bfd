/* One run of `verify`: each file is judged, or taken from a resumed report, then counted and
 * listed. */
#ifndef SERVER_TOOLS_ARCHIVE_BATCH_H
#define SERVER_TOOLS_ARCHIVE_BATCH_H

#include "server/support/command.h"
#include "server/tools/archive/demo_files.h"
#include "server/tools/archive/earlier_report.h"
#include "server/tools/archive/progress.h"
#include "server/tools/archive/report.h"
#include "server/tools/archive/summary.h"

#include <stdatomic.h>

typedef struct batch {
    /* The caller opens and closes these. Each report may be left as {0}. */
    verifier *judge;
    verify_options options;
    demo_files files;
    earlier_report resumed;
    earlier_report baseline;
    report sheet;
    atomic_bool interrupted; /* once set, nothing more is listed */

    size_t next_index;
    summary totals;
    size_t differing;  /* from the baseline */
    size_t unheard_of; /* in the baseline */
    exit_code worst;
    progress bar;
    reason trouble;
} batch;

/* Returns false, with `trouble`, if a report could not be read or written. */
bool batch_run(batch *run);

void batch_print_summary(batch *run);

#endif
