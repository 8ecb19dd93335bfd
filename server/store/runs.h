/* The tables of runs and of their demos. */
#ifndef SERVER_STORE_RUNS_H
#define SERVER_STORE_RUNS_H

#include "server/store/ranking.h"
#include "server/store/secrets.h"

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

typedef struct run_list {
    stored_run *runs;
    size_t count;
} run_list;

typedef struct place_list {
    place *places; /* NULL if there are none */
    size_t count;
} place_list;

/* Each member may be NULL, for any. */
typedef struct run_filter {
    const char *board;
    const char *player;
    const char *outcome;
    const char *platform;
    const char *build_stamp;
} run_filter;

/* A verdict, and the parts of it that runs are looked up by. */
typedef struct stored_verdict {
    const char *json;
    const char *outcome;
    const char *platform;
    const char *build_stamp;
    const char *fingerprint;
    const place *place; /* NULL unless the run ranks */
} stored_verdict;

/* Stores a pending run, from the members of `added` up to its ticket's, and returns its id. */
int64_t runs_insert(sql *db, const stored_run *added, bytes upload);

void runs_set_verdict(sql *db, int64_t id, const stored_verdict *given);
void runs_set_first_rank(sql *db, int64_t id, int64_t rank, bool best);

/* Deletes a run with its demo and lease. */
void runs_delete(sql *db, int64_t id);

/* Returns false if there is no such run. */
bool runs_find(sql *db, int64_t id, stored_run *out);

/* Up to `limit` runs whose ids follow `after`, oldest first. */
run_list runs_list(sql *db, const run_filter *filter, int64_t after, int64_t limit);

/* Every time that the player sent this demo to the board, oldest first. */
run_list runs_with_demo(sql *db, const char *board_name, const char *player, const char *demo_hash);
run_list runs_with_ticket(sql *db, const secret_hash *ticket_hash);

/* Whether another player has a ranked run with that fingerprint and an id below `before`. */
bool runs_have_original(sql *db, const stored_run *run, const char *fingerprint, int64_t before);

/* The places of the player's runs that rank, best first. */
place_list runs_best_places(sql *db, const char *board_name, const char *player, size_t limit);

/* Whether the board has a run that ranks or is pending. */
bool runs_hold_board(sql *db, const char *board_name);

/* The bytes that were submitted, or absent if they have expired. */
bytes demos_find(sql *db, int64_t run);

/* The runs that have been unranked since before that moment, and still have their demos. */
id_list demos_expired(sql *db, int64_t before_ms, int64_t limit);

/* Deletes a demo, unless its run has come to rank meanwhile. */
void demos_expire(sql *db, int64_t run);

#endif
