/* Who is a copy. Of two players' runs with the same play and result, the one that was stored first
 * is the original. A run that does not rank, or a banned player's, is nobody's original. */
#ifndef SERVER_BOARDS_COPIES_H
#define SERVER_BOARDS_COPIES_H

#include "server/boards/runs.h"

#define COPY_MESSAGE "another player has this run on the board already"

/* What the verifier found, borrowed from the verdict. */
run_fingerprints copies_fingerprints(const verdict *replayed);

/* Whether another player's run is the original of this one. `result` is the run's, as JSON. */
bool copies_have_original(sql *db, const stored_run *run, const run_fingerprints *fingerprints,
                          bytes result);

/* Whether the run was refused as a copy, and its original has since been removed or erased. */
bool copies_lost_original(sql *db, const stored_run *run, const run_fingerprints *fingerprints);

/* Refuses the copies of a run that ranks which were stored after it, but were judged before it was
 * known. The transaction's scope must cover the run's board. */
void copies_refuse_later(sql *db, const stored_run *original, const run_fingerprints *fingerprints);

#endif
