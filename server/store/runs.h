/* The table of runs. */
#ifndef SERVER_STORE_RUNS_H
#define SERVER_STORE_RUNS_H

#include "server/store/ranking.h"
#include "server/store/secrets.h"

enum {
    THOUSANDTHS = 1000,
    RUN_MOST_BOARDS = 4 /* one for each period of a series */
};

/* What a run is known by when it is copied. Each may be NULL for unknown, or empty for none. */
typedef struct run_fingerprints {
    const char *inputs;
    const char *effects;
    const char *old; /* as release 1.0.0 made it; stored only with the runs that it judged */
} run_fingerprints;

/* Whether a run that ranks counts for its player's entry. In the order of standing_names. */
typedef enum run_standing {
    STANDING_RANKED,
    STANDING_HELD,
    STANDING_HIDDEN,
    STANDING_COUNT
} run_standing;

extern const char *const standing_names[STANDING_COUNT];

/* What moderation knows of a run. It outlasts a new verdict. */
typedef struct run_review {
    run_standing standing;
    unsigned held_for;   /* a bit for each hold_reason */
    const char *note;    /* may be NULL */
    int64_t similar_run; /* 0 for none */
    int64_t similar_thousandths;
} run_review;

/* Its text lives as the transaction's rows do. */
typedef struct stored_run {
    int64_t id;         /* counts up, and so decides ties */
    const char *board;  /* in a series, that of the longest period */
    const char *series; /* or NULL */
    const char *player;
    const char *name; /* of the player's account, or NULL */
    const char *demo_hash;
    int64_t received_at_ms;
    bool vouched; /* a key sent it, or asked for its ticket */

    bool has_ticket;
    secret_hash ticket;
    uint32_t ticket_seed;
    int64_t ticket_issued_at_ms;
    int64_t deadline_ms; /* a close or an expiry that only excused time lets it meet; else 0 */

    const char *outcome; /* "pending", or the verdict's name */
    const char *verdict; /* JSON; NULL while pending */
    run_fingerprints fingerprints;
    int64_t excused_ms;
    bool refunded;  /* it was not judged on its merits, and has cost its player nothing */
    bool lost_rank; /* it ranked until `reverify` changed its verdict */
    bool ranks;     /* it keeps the board's rules, and so has a place */
    bool is_listed; /* only from runs_alike: its player has an entry, and so is not banned */
    run_review review;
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

/* The boards that a run is on, its own first, and how it stood on each when it got its verdict. */
typedef struct run_boards {
    size_t count;
    struct run_board {
        const char *name;
        int64_t first_rank;
        bool first_best;
    } boards[RUN_MOST_BOARDS];
} run_boards;

/* Each text may be NULL, for any. */
typedef struct run_filter {
    const char *board;
    const char *player;
    const char *outcome;
    const char *platform;
    const char *build_stamp;
    const char *standing;
    bool newest_first;
} run_filter;

/* A verdict, and what follows from it. */
typedef struct stored_verdict {
    const char *json;
    const char *outcome;
    const char *platform;
    const char *build_stamp;
    run_fingerprints fingerprints;
    int64_t excused_ms;
    bool refunded;
    bool lost_rank;     /* then its demo does not expire, so that the change can be undone */
    const place *place; /* NULL unless the run ranks */
    const run_boards *boards;
    /* For each of its boards: what the run offers there, or all zeros if it does not count. Its
     * first rank is worked out as it is stored, so the offers are accepted afterwards. */
    const ranking_offer *offers;
    const run_review *review;
} stored_verdict;

/* The id for a new run. runs_insert calls it; others only to prefetch. */
int64_t runs_take_id(sql *db);

/* Stores a pending run, from the members of `added` before `outcome`, and returns its id. */
int64_t runs_insert(sql *db, const stored_run *added, const run_boards *on);

void runs_set_verdict(sql *db, const stored_run *run, const stored_verdict *given);
void runs_set_fingerprints(sql *db, int64_t id, const run_fingerprints *fingerprints);

/* Changes all but the standing and its reasons. */
void runs_set_review(sql *db, int64_t id, const run_review *review);

/* Makes a run that does not rank pending again. */
void runs_reopen(sql *db, int64_t id);

/* Deletes a run with all that belongs to it, but for its entries. */
void runs_delete(sql *db, int64_t id);

/* Returns false if there is no such run. */
bool runs_find(sql *db, int64_t id, stored_run *out);
run_boards runs_boards(sql *db, const stored_run *run);

/* Up to `limit` runs that follow the one numbered `after`, or from the start if that is 0. */
run_list runs_list(sql *db, const run_filter *filter, int64_t after, int64_t limit);

/* Every time that the player sent this demo to the board, oldest first. */
run_list runs_with_demo(sql *db, const char *board_name, const char *player, const char *demo_hash);

/* The runs with places that share a fingerprint: up to `limit` of other players' for each, on any
 * board, and, whatever their fingerprints, the hidden ones of this run's player. */
run_list runs_alike(sql *db, const stored_run *run, const run_fingerprints *fingerprints,
                    int64_t limit);

/* Of a JSON list of fingerprints of effects, the one of the first run with a place, or NULL. */
const char *runs_first_with_effects(sql *db, const buffer *fingerprints);

/* The first run after `after` that ranks and has only its old fingerprint, or 0. */
int64_t runs_next_to_fingerprint(sql *db, int64_t after);

/* The places of the player's runs that count for their entry, best first. */
place_list runs_best_places(sql *db, const char *board_name, const char *player, size_t limit);

/* Whether the board has a run that ranks or is pending. */
bool runs_hold_board(sql *db, const char *board_name);

/* What is shown beside an entry. */
typedef struct entry_details {
    int64_t received_at_ms;
    const char *name; /* its player's account's, or NULL */
} entry_details;

/* One for each entry of the page, in order. NULL if the page is empty or the store failed. */
const entry_details *runs_entry_details(sql *db, const ranking_page *page);

#endif
