/* Replays stored runs, to find those whose verdict or value is not what it was. Changes nothing. */
#ifndef SERVER_TOOLS_REVERIFY_REPLAY_H
#define SERVER_TOOLS_REVERIFY_REPLAY_H

#include "server/boards/runs.h"
#include "server/store/store.h"
#include "server/verify/verifier.h"

typedef struct reverification {
    store *store;
    verifier *verifier;
    const char *board;      /* NULL for all */
    const char *as_version; /* NULL for the version that each run was last judged under */
    int64_t through;        /* the last run that was looked at */
    int64_t replayed;
    bool is_done;
} reverification;

/* Replays the next few runs on every processor, and appends a line of JSON to `findings` for each
 * that differs or could not be judged. */
bool reverify_next(reverification *work, buffer *findings, reason *why);

/* A line that reverify_next wrote. */
typedef struct finding {
    int64_t run;
    bytes verdict; /* JSON */
    bool is_error;
    char fingerprints[VERDICT_FINGERPRINTS][VERDICT_FINGERPRINT_SIZE];
    bool has_fingerprints; /* not in a progress file of release 1.0.0 */
    int64_t excused_ms;
    bool refunds;
    bool ranks;
    place place;
} finding;

/* Reads a scanned line. Returns false if it is not a finding. */
bool finding_read(bytes line, finding *out);

/* Whether a finding still says something else than the store does. */
bool finding_differs(const finding *found, const stored_run *run);

#endif
