/* What a board asks of a run beyond its replay. The service and `reverify` both judge by this. */
#ifndef SERVER_BOARDS_RULES_H
#define SERVER_BOARDS_RULES_H

#include "server/boards/runs.h"

/* Applies the board's rules to the verdict of a run's replay, which becomes `rejected` if it breaks
 * one. The decision borrows from `replayed` and from `json`, which starts as {0} and which the
 * caller frees. */
decision rules_apply(sql *db, const board *settings, const stored_run *run, verdict *replayed,
                     buffer *json);

/* Stores a decision with all that follows from it: entries, events, and the refusal of later
 * copies. The transaction's scope must cover the board. */
void rules_enforce(sql *db, const board *settings, const stored_run *run, const decision *decided);

#endif
