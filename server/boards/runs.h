/* Stored runs: adding one, giving it its verdict, and removing it. */
#ifndef SERVER_BOARDS_RUNS_H
#define SERVER_BOARDS_RUNS_H

#include "proto/demo/verdict.h"
#include "server/boards/tickets.h"
#include "server/store/ranking.h"

/* Its text lives as the transaction's rows do. */
typedef struct stored_run {
    int64_t id; /* counts up, and so decides ties */
    const char *board;
    const char *player;
    const char *demo_hash;
    int64_t received_at_ms;

    bool has_ticket;
    secret_hash ticket;
    uint32_t ticket_seed;
    int64_t ticket_issued_at_ms;

    const char *outcome; /* "pending", or the verdict's name */
    const char *verdict; /* JSON; NULL while pending */
    bool ranks;          /* it is its player's entry unless they have a better run, or are banned */
    place place;
    int64_t first_rank; /* the player's rank when the verdict was given, or 0 */
    bool first_best;    /* whether the run was their entry then */
} stored_run;

/* For "SELECT " RUN_COLUMNS " FROM runs", whose rows run_from_row reads. */
#define RUN_COLUMNS                                                                              \
    "id, board, player, demo_hash, received_at, ticket, ticket_seed, ticket_issued_at, outcome," \
    " verdict, place, first_rank, first_best"

/* Each returns false if there is no such run. `row` may be NULL. */
bool run_from_row(const sql_value *row, stored_run *out);
bool run_load(sql *db, int64_t id, stored_run *out);

bool run_was_refused_as(const stored_run *run, reason_code code);

/* The bytes that were submitted, or absent if they have expired. */
bytes run_load_demo(sql *db, int64_t id);

/* Stores a pending run, from the members of `added` up to its ticket's, and returns its id. */
int64_t run_add(sql *db, const stored_run *added, bytes upload);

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
