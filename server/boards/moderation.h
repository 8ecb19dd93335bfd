/* Which runs wait for a person, and what that person decides. A hint is not a verdict: a run that
 * is held or hidden stays `verified`, and only its standing changes. */
#ifndef SERVER_BOARDS_MODERATION_H
#define SERVER_BOARDS_MODERATION_H

#include "server/boards/copies.h"
#include "server/store/audit.h"

/* These numbers are stored. */
typedef enum hold_reason {
    HOLD_TOP,
    HOLD_SIMILAR,
    HOLD_HIDDEN_MATCH,
    HOLD_MODERATOR,
    HOLD_REASON_COUNT
} hold_reason;

extern const char *const hold_reason_names[HOLD_REASON_COUNT];

/* Indexes the inputs of a run that ranks, and notes in `review` which earlier run they resemble.
 * Returns whether they resemble a hidden run, or a banned player's. The player's own hidden runs
 * count only on a board that reviews similar runs. */
bool moderation_note_similar(sql *db, const board *settings, const stored_run *run,
                             const verdict *replayed, run_review *review);

/* Sets the standing in the decision about a run that ranks for the first time. */
void moderation_review(sql *db, const board *settings, const stored_run *run,
                       const copy_findings *copies, decision *decided);

/* Refuses with `conflict` unless the run ranks. It needs the scope STORE_EVERYTHING. */
bool moderation_set_standing(sql *db, const stored_run *run, run_standing standing,
                             const audit_author *author, reason *why);

#endif
