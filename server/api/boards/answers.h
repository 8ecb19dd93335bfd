/* A stored run as the routes show it. */
#ifndef SERVER_API_BOARDS_ANSWERS_H
#define SERVER_API_BOARDS_ANSWERS_H

#include "server/api/exchange.h"
#include "server/boards/runs.h"

enum {
    RUN_LOCATION_SIZE = sizeof "/v1/runs/-9223372036854775808"
};

typedef enum run_view {
    VIEW_LISTED,   /* the verdict and the value */
    VIEW_PUBLIC,   /* with its player's rank as it is now */
    VIEW_OWN,      /* with that and the token */
    VIEW_SUBMITTED /* with the token, and the standing as it was then, so that it never changes */
} run_view;

/* Writes the run into the exchange's answer, as an object. */
void answer_write_run(exchange *call, const stored_run *run, run_view view);

/* Drafts the answer to a submission: 201, the status of a refusal, or 202 while it is pending. A
 * repeat of one that was answered, other than by `error`, gets 200. */
void answer_submission(exchange *call, int64_t id, bool is_repeat);

/* The 202 for a run that has no verdict yet, without a look at the store. */
void answer_pending(exchange *call, int64_t run);
void answer_write_pending(buffer *json, int64_t run, char location[RUN_LOCATION_SIZE]);

/* Loads the run in the path. Returns false once it has refused the request. */
bool answer_find_run(exchange *call, stored_run *run);

#endif
