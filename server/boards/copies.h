/* Who is a copy. Of two players' runs with the same play and result on one board, or in one series,
 * the one that was stored first is the original. A run that is refused or hidden, or a banned
 * player's, is nobody's original. */
#ifndef SERVER_BOARDS_COPIES_H
#define SERVER_BOARDS_COPIES_H

#include "server/boards/runs.h"

#define COPY_MESSAGE "another player has this run on the board already"

/* What the verifier found, borrowed from the verdict. */
run_fingerprints copies_fingerprints(const verdict *replayed);

/* A run that has not ended, and that only adds steps to a stored run with the same result, is the
 * same play, and takes that run's fingerprint. */
void copies_see_through_padding(sql *db, verdict *replayed);

typedef struct copy_findings {
    bool has_original;
    bool lost_original;  /* it was refused as a copy, and the original was then removed or erased */
    bool matches_hidden; /* another player's hidden run, or a banned player's, on any board */
    bool was_hidden;     /* its own player has sent it before, and that run is hidden */
    run_list later;      /* its copies that were stored after it, and have places */
} copy_findings;

/* `result` is the run's, as JSON. */
copy_findings copies_find(sql *db, const board *settings, const stored_run *run,
                          const run_fingerprints *fingerprints, bytes result);

/* Refuses the later copies of a run that ranks. The transaction's scope must cover its board. */
void copies_refuse_later(sql *db, const stored_run *original, const copy_findings *found);

#endif
