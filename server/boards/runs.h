/* Giving a stored run its verdict, and removing it. */
#ifndef SERVER_BOARDS_RUNS_H
#define SERVER_BOARDS_RUNS_H

#include "proto/demo/verdict.h"
#include "server/boards/tickets.h"
#include "server/store/runs.h"

bool run_was_refused_as(const stored_run *run, reason_code code);

/* What a board makes of a replay. */
typedef struct decision {
    const char *verdict; /* JSON */
    const char *fingerprint;
    bool ranks;
    place place;
} decision;

/* Gives a run its verdict, or another one, with the entry and the event that follow from it. The
 * transaction's scope must cover its board, here and for run_remove. */
void run_decide(sql *db, const stored_run *run, const decision *decided);

/* Removes a run and its demo, and promotes its player's next best. Its ticket stays spent. */
void run_remove(sql *db, const stored_run *run);

/* An id is a string in JSON, since clients have no use for it as a number. */
void run_write_id(buffer *json, const char *key, int64_t id);

/* Copies the members of a compact object, such as a stored verdict, into an open one. */
void run_write_members_of(buffer *json, const char *object);

#endif
