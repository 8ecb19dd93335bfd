/* Taking a run in: where it goes, whether it is in time, and what it costs. What is refused here is
 * not stored and spends nothing. */
#ifndef SERVER_BOARDS_SUBMISSION_H
#define SERVER_BOARDS_SUBMISSION_H

#include "server/boards/runs.h"
#include "server/verify/verifier.h"

/* Where a ticket or a run is sent: to a board, or else to a level of a series. */
typedef struct destination {
    const char *board;
    const char *series;
    const char *level;
    const char *level_hash; /* NULL to go by `level` */
} destination;

/* The board that stores a run which begins at that moment. That of a series may be new. */
bool destination_find(sql *db, verifier *catalog, const destination *to, int64_t moment_ms,
                      board *out, reason *why);

typedef struct submission {
    destination to;
    const char *player;
    const char *ticket_text; /* NULL if a backend vouches for the player */
    const char *demo_hash;
    bytes upload;
    int64_t arrived_ms; /* by the store's clock, before any wait of ours */
    int64_t grace_ms;

    /* What submission_check finds. */
    board board;
    ticket ticket;
    bool vouched;
    int64_t deadline_ms;
    stored_run earlier; /* its id is 0 unless this run is stored already */
    bool is_repeat;     /* the earlier run's answer is this one's */
} submission;

/* Between sql_begin_prefetch and its end: asks for what the next two will read. */
void submission_prefetch(sql *db, const submission *sent, bool vouched);

/* Decides, without writing, whether the run is taken. The transaction's scope must cover the
 * player. */
bool submission_check(sql *db, verifier *catalog, submission *sent, reason *why);

/* Spends the ticket or the attempt of a run that is no repeat, and stores it as pending. Returns
 * its id, or 0 if the player has no attempt left. The caller gives it a lease. */
int64_t submission_store(sql *db, submission *sent, reason *why);

/* Gives back what a run has cost: the ticket of one that ended in `error`, else the attempt. */
void submission_refund(sql *db, const stored_run *run, bool is_error);

/* Whether a refunded run may be judged again: its ticket has not gone to another run since. */
bool submission_can_reopen(sql *db, const stored_run *run);

/* Takes a refund back. Refuses with `board_closed` if the attempt was used since. */
bool submission_charge_again(sql *db, const board *settings, const stored_run *run, reason *why);

#endif
