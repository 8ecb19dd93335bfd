/* Whether a run's inputs resemble those of an earlier run, by another player, on the same level. */
#ifndef SERVER_BOARDS_RESEMBLANCE_H
#define SERVER_BOARDS_RESEMBLANCE_H

#include "server/store/runs.h"

typedef struct resemblance {
    int64_t run; /* the one that it resembles most, and of those the earliest; or 0 */
    double share;
    bool matches_hidden; /* it resembles another player's hidden run, or a banned player's */
    bool matches_own_hidden;
} resemblance;

/* Looks among the runs that were noted before, and notes this one for later runs to find. `sketch`
 * is its verdict's. What its player had played before the other run does not count. */
resemblance resemblance_note(sql *db, const stored_run *run, const char *game,
                             const char *level_hash, bytes sketch);

#endif
