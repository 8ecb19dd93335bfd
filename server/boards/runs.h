/* Giving a stored run its verdict, and removing it. */
#ifndef SERVER_BOARDS_RUNS_H
#define SERVER_BOARDS_RUNS_H

#include "proto/demo/verdict.h"
#include "server/boards/tickets.h"
#include "server/store/demos.h"
#include "server/store/runs.h"

bool run_ended_in_error(const stored_run *run);
bool run_was_refused_as(const stored_run *run, reason_code code);

/* The verdict's `asVersion`, which is empty unless `reverify` played it under another version. */
void run_read_version(const stored_run *run, char version[DEMO_NAME_SIZE]);

/* What a board makes of a replay. */
typedef struct decision {
    const char *verdict; /* JSON */
    run_fingerprints fingerprints;
    int64_t excused_ms;
    bool refunds; /* the fault is ours or the operator's, so the run is to cost nothing */
    bool ranks;
    place place;
    run_review review;
} decision;

/* Gives a run its verdict, or another one, with the entry and the event that follow from it. The
 * transaction's scope must cover its board, here and for run_remove; only for a first verdict may
 * it be shared. */
void run_decide(sql *db, const stored_run *run, const decision *decided);

/* Removes a run and its demo, and promotes its player's next best. Its ticket stays spent. */
void run_remove(sql *db, const stored_run *run);

/* An id is a string in JSON, since clients have no use for it as a number. */
void run_write_id(buffer *json, const char *key, int64_t id);

/* Copies the members of a compact object, such as a stored verdict, into an open one. */
void run_write_members_of(buffer *json, const char *object);

#endif
