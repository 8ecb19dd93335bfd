/* What a board asks of a run beyond its replay. The service and `reverify` both judge by this. */
#ifndef SERVER_BOARDS_RULES_H
#define SERVER_BOARDS_RULES_H

#include "server/boards/copies.h"

/* Applies the board's rules to the verdict of a run's replay, which becomes `rejected` if it breaks
 * one. Writes nothing to the store. The decision borrows from `replayed` and from `json`, which
 * starts as {0} and which the caller frees. */
decision rules_apply(sql *db, const board *settings, const stored_run *run, verdict *replayed,
                     buffer *json, copy_findings *copies);

/* Stores a decision with all that follows from it: the run's standing, entries, events, and the
 * refusal of later copies. The transaction's scope must cover the board. */
void rules_enforce(sql *db, const board *settings, const stored_run *run, decision *decided,
                   const copy_findings *copies);

/* Between sql_begin_prefetch and its end: asks for what deciding a new run will read. `settings`
 * and `run` are as they were when it was stored, and `on` its boards. */
void rules_prefetch(sql *db, const board *settings, const stored_run *run, const run_boards *on,
                    const verdict *replayed);

#endif
