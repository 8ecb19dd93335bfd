/* A stored run, a board and a list as the routes show them. */
#ifndef SERVER_API_BOARDS_ANSWERS_H
#define SERVER_API_BOARDS_ANSWERS_H

#include "server/api/exchange.h"
#include "server/boards/runs.h"
#include "server/store/audit.h"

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

/* Adds Location to either of those answers, if its status calls for one. */
void answer_locate(exchange *call, int64_t run);

/* Loads the run in the path. Returns false once it has refused the request. */
bool answer_find_run(exchange *call, stored_run *run);

/* Whether the caller has a key, or the run's ticket or account. */
bool answer_is_own(const exchange *call, const stored_run *run);

/* Refuses one who has not, with 401 or 403, and returns false. */
bool answer_refuse_stranger(exchange *call);

/* As answer_find_run, for a run that must be the caller's own. */
bool answer_find_own_run(exchange *call, stored_run *run);

/* Writes a board's settings and size, or a series' settings, as this caller may see them. */
void answer_write_board(exchange *call, const board *settings);

/* Reads `cursor` and `limit` for a list that is in the order of boards' names. */
bool answer_read_name_paging(exchange *call, const char **after, int64_t *limit);

/* Drafts {KEY: [...], "next"} from the first `limit` names. One more name shows that there is a
 * next. */
typedef void list_item_writer(exchange *call, const char *name);
void answer_write_list(exchange *call, const char *key, text_list names, int64_t limit,
                       list_item_writer *write_item);

/* `cursor`, `limit` and `order`, for a list that is in the order of its items' numbers. */
typedef struct id_paging {
    int64_t after;
    int64_t limit;
    bool newest_first;
} id_paging;

bool answer_read_id_paging(exchange *call, id_paging *paging);

/* Closes such a list and its answer. `last` is the last item's number if more follow, else 0. */
void answer_end_id_page(exchange *call, int64_t last);

/* The caller, as the audit trail names them. A transaction must be open. */
audit_author answer_author(exchange *call);

#endif
